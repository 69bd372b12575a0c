#include "skirmish.hpp"

#include <lockstow/sim/core/fixed_math.hpp>
#include <lockstow/sim/core/wire.hpp>

#include <algorithm>

namespace skirmish {

namespace {

/// A unit steers and strikes once in this many frames, and a share of the units does so in each.
constexpr std::uint32_t turn_frames = 16;
constexpr Fixed speed = Fixed::from_ratio(1, 4);
constexpr Fixed squad_spread = Fixed::from_int(6);
constexpr Fixed base_distance = Fixed::from_int(30);
constexpr Fixed map_edge = Fixed::from_int(map_radius);
constexpr std::int64_t base_damage = 20;
constexpr std::int64_t cell_size = 2;
constexpr std::int64_t cells_across = 2 * map_radius / cell_size + 1;
constexpr std::uint32_t no_unit = UINT32_MAX;

Vec2 on_map(Vec2 point) { return {std::clamp(point.x, -map_edge, map_edge), std::clamp(point.y, -map_edge, map_edge)}; }

std::size_t cell_of(Vec2 point) {
    const auto index = [](Fixed along) { return (along.floor() + map_radius) / cell_size; };
    return static_cast<std::size_t>(index(point.y) * cells_across + index(point.x));
}

Vec2 somewhere_near(Vec2 point, Random& random) {
    const Fixed x = random.between(-squad_spread, squad_spread);
    const Fixed y = random.between(-squad_spread, squad_spread);
    return on_map(point + Vec2{x, y});
}

}  // namespace

Bytes Skirmish::random_play_settings(std::uint32_t units) { return encoded(units); }

Result<std::unique_ptr<Skirmish>> Skirmish::create(const MatchSetup& setup) {
    const auto units = setup.settings.empty() ? default_units : decoded<std::uint32_t>(setup.settings).value_or(0);
    if (units < setup.players || units > max_units) {
        return Error{"a skirmish has from one unit for each player to " + std::to_string(max_units) + " in all"};
    }
    Result<ContentPtr> content = Content::parse(setup.content);
    if (!content) return content.error();
    auto game = std::make_unique<Skirmish>(std::move(*content), setup, units);
    if (game->world().actor_count() == 0) return Error{"a skirmish needs an [actor.hero] whose starting items fit"};
    return game;
}

Skirmish::Skirmish(ContentPtr content, const MatchSetup& setup, std::uint32_t units)
    : WorldGame(std::move(content), {setup.players, setup.seed}), players_(setup.players) {
    wander_.edit() = Random::stream(setup.seed, "wander");
    for (std::uint8_t seat = 0; seat < players_; ++seat) {
        const Fixed angle = two_pi * seat / players_;
        Army army{.base = Vec2{cos(angle), sin(angle)} * base_distance};
        // The squads hold a line from the base to the market.
        for (std::uint8_t squad = 0; squad < squads_each; ++squad) {
            army.goals[squad] = army.base * Fixed::from_ratio(squads_each - squad, squads_each);
        }
        const std::string name = "hero" + std::to_string(seat);
        army.hero = world().apply(Spawn{id_of<KindId>("hero"), Player{seat}, army.base, seat, name}).actor;
        armies_.insert(Player{seat}, army);
        for (const auto& spawner : world().content().spec().spawners) {
            world().apply(Place{id_of<SpawnerKindId>(spawner.first), army.base});
        }
    }
    motion_.resize(units);
    const std::span<Motion> motion = motion_.edit();
    for (std::uint32_t id = 0; id < units; ++id) {
        const Player owner{static_cast<std::uint8_t>(id % players_)};
        const auto squad = static_cast<std::uint8_t>(id < players_ ? 0 : 1 + id / players_ % (squads_each - 1U));
        units_.insert(id, {.owner = owner, .squad = squad});
        const Vec2 goal = armies_[owner].goals[squad];
        motion[id].position = id < players_ ? goal : somewhere_near(goal, wander_.edit());
    }
}

GameInfo Skirmish::info() const {
    return {.id = "lockstow.skirmish",
            .rules_version = 2,
            .input_style = InputStyle::commands,
            .content_hash = content_hash()};
}

void Skirmish::step(const Inputs& inputs) {
    world().advance();
    // Going first wins a race for loot, so it passes from seat to seat.
    for (std::uint32_t turn = 0; turn < players_; ++turn) {
        const Player player{static_cast<std::uint8_t>((store().frame().value + turn) % players_)};
        if (!inputs[player].present) continue;
        Order order;
        for (ByteReader in(inputs[player].bytes); read_order(in, order);) {
            std::visit([&](const auto& typed) { obey(player, typed); }, order);
        }
    }
    move();
    fight();
}

void Skirmish::obey(Player player, const Command& command) { world().apply(player, command); }

// The game's own orders are transactions, so `lockstow trace` shows each one, and why it was refused.

void Skirmish::obey(Player player, const March& march) {
    world().transact({"march", player}, [&](Transaction& order) {
        if (march.squad >= squads_each) return order.refuse(Refusal::unknown_name);
        armies_.edit(player).goals[march.squad] = on_map(march.goal);
    });
}

void Skirmish::obey(Player player, const Buy& buy) {
    const ActorId hero = armies_[player].hero;
    world().transact({"buy", player, hero}, [&](Transaction& deal) {
        if (length(motion_[player.value].position) > market_range) return deal.refuse(Refusal::out_of_range);
        const ItemSpec* const ware = world().content().item(buy.item);
        if (ware == nullptr || !ware->traits.contains("price")) return deal.refuse(Refusal::not_sold);
        const auto price = std::clamp<std::int64_t>(ware->traits.at("price").value.ceil(), 1, 999);

        // If the item does not fit, the coins come back.
        deal.apply(Pay{hero, coin_, static_cast<std::uint32_t>(price)});
        deal.apply(Give{hero, buy.item});
    });
}

void Skirmish::move() {
    const Savepoint label(store(), "movement");
    const std::span<Motion> motion = motion_.edit();
    Random& random = wander_.edit();
    for (std::uint32_t id = store().frame().value % turn_frames; id < motion.size(); id += turn_frames) {
        const Unit& unit = units_[id];
        const Vec2 goal = armies_[unit.owner].goals[unit.squad];
        const Vec2 way = (id < players_ ? goal : somewhere_near(goal, random)) - motion[id].position;
        motion[id].velocity = normalized(way) * std::min(speed, length(way) / turn_frames);
    }
    for (Motion& one : motion) one.position = on_map(one.position + one.velocity);

    // The rules measure the range of a pickup or a trade from here.
    for (std::uint8_t seat = 0; seat < players_; ++seat) {
        const Motion& hero = motion_[seat];
        if (hero.velocity != Vec2{}) world().apply(Teleport{armies_[Player{seat}].hero, hero.position});
    }
}

void Skirmish::fight() {
    const Savepoint label(store(), "combat");
    const std::span<const Motion> motion = motion_.rows();
    first_in_cell_.assign(cells_across * cells_across, no_unit);
    next_in_cell_.resize(motion.size());
    for (std::uint32_t id = 0; id < motion.size(); ++id) {
        next_in_cell_[id] = std::exchange(first_in_cell_[cell_of(motion[id].position)], id);
    }

    std::vector<std::uint32_t> fallen;
    for (std::uint32_t id = store().frame().value % turn_frames; id < motion.size(); id += turn_frames) {
        const Player owner = units_[id].owner;
        for (auto other = first_in_cell_[cell_of(motion[id].position)]; other != no_unit;
             other = next_in_cell_[other]) {
            if (units_[other].owner == owner || units_[other].health <= 0) continue;
            strike(id, other);
            if (units_[other].health <= 0) fallen.push_back(other);
            break;
        }
    }
    // The fallen start again from their base. A hero's purse stays on the field.
    for (const std::uint32_t id : fallen) {
        const Army& army = armies_[units_[id].owner];
        if (id < players_) {
            world().apply(Drop{army.hero, coin_});
            world().apply(Teleport{army.hero, army.base});
        }
        units_.edit(id).health = full_health;
        motion_.edit()[id] = {army.base, {}};
    }
}

void Skirmish::strike(std::uint32_t attacker, std::uint32_t victim) {
    const std::int64_t force = base_damage + (stat(attacker, "damage") - stat(victim, "armour")).round();
    Unit& struck = units_.edit(victim);
    struck.health = static_cast<std::int16_t>(struck.health - std::clamp<std::int64_t>(force, 1, full_health));
    if (struck.health > 0) return;
    const Player winner = units_[attacker].owner;
    ++armies_.edit(winner).kills;
    if (attacker < players_) world().apply(Give{armies_[winner].hero, coin_});
}

Fixed Skirmish::stat(std::uint32_t unit, std::string_view name) const {
    return unit < players_ ? world().stat(armies_[units_[unit].owner].hero, name) : Fixed{};
}

// A snapshot may come from another machine, so this checks all that a step takes for granted.
Status Skirmish::validate() {
    if (motion_.size() < players_) return Error{"a hero is missing"};
    for (std::uint8_t seat = 0; seat < players_; ++seat) {
        const Army* const army = armies_.find(Player{seat});
        if (army == nullptr || army->base != on_map(army->base)) return Error{"an army is missing or off the map"};
    }
    for (std::uint32_t id = 0; id < motion_.size(); ++id) {
        const Unit* const unit = units_.find(id);
        if (unit == nullptr || unit->owner.value != id % players_ || unit->squad >= squads_each || unit->health <= 0) {
            return Error{"unit " + std::to_string(id) + " is missing or out of range"};
        }
    }
    return {};
}

}  // namespace skirmish
