#include "duel.hpp"

#include <lockstow/sim/core/cereal_object.hpp>
#include <lockstow/sim/core/wire.hpp>

#include <cereal/types/array.hpp>

#include <algorithm>

namespace duel {

namespace {

constexpr Fixed walk_speed = Fixed::from_ratio(1, 10);
constexpr Fixed jump_speed = Fixed::from_ratio(3, 10);
constexpr Fixed gravity = Fixed::from_ratio(1, 50);
constexpr Fixed knockback = Fixed::from_ratio(1, 4);
constexpr Fixed friction = Fixed::from_ratio(4, 5);
constexpr Fixed body_height = Fixed::from_ratio(3, 2);
constexpr Fixed fist_reach = Fixed::from_int(1);
constexpr Fixed potion_health = Fixed::from_int(25);
constexpr std::int64_t fist_damage = 4;
constexpr std::int64_t fist_windup_frames = 4;
constexpr std::uint8_t recovery_frames = 10;
constexpr std::uint8_t stun_frames = 12;
constexpr std::uint8_t break_frames = 50;
constexpr std::array<Player, 2> both{Player{0}, Player{1}};

/// Content can give a stat any value.
std::uint8_t within_limits(std::int64_t value) {
    return static_cast<std::uint8_t>(std::clamp<std::int64_t>(value, 1, 100));
}

}  // namespace

Result<std::unique_ptr<Duel>> Duel::create(const MatchSetup& setup) {
    if (setup.players != 2) return Error{"a duel has 2 players"};
    Result<ContentPtr> content = Content::parse(setup.content);
    if (!content) return content.error();
    const std::optional<Terms> terms = decoded<Terms>(setup.settings);
    if (!setup.settings.empty() && (!terms || terms->rounds_to_win == 0 || terms->health == 0)) {
        return Error{"a duel's settings are its rounds to win and its health, each at least 1"};
    }
    auto game = std::make_unique<Duel>(std::move(*content), setup, terms);
    if (game->world().actor_count() != 2) return Error{"a duel needs an [actor.fighter] whose starting items fit"};
    return game;
}

Duel::Duel(ContentPtr content, const MatchSetup& setup, std::optional<Terms> terms)
    : WorldGame(std::move(content), {setup.players, setup.seed}), terms_(terms) {
    attach_object(store(), "match", match_);
    if (terms_) attach_object(store(), "break_frames", break_frames_);
    for (const Player player : both) {
        const Spawn spawn{
            .kind = id_of<KindId>("fighter"), .player = player, .name = player.value == 0 ? "red" : "blue"};
        match_.fighters[player.value].actor = world().apply(spawn).actor;
    }
    begin_round();
}

GameInfo Duel::info() const { return {.id = "lockstow.duel", .content_hash = content_hash()}; }

void Duel::step(const Inputs& inputs) {
    world().advance();
    if (terms_ && inputs[both[0]].present != inputs[both[1]].present) {
        return end_match(MatchResult::won_by(inputs[both[0]].present ? both[0] : both[1]));
    }
    if (in_break()) return wait_out_break();
    std::array<Pad, max_players> pads{};  // A player who has dropped holds nothing.
    for (const auto& [player, pad] : inputs.as<Pad>()) pads[player.value] = pad;
    for (const Player player : both) control(player, pads[player.value]);
    drink_potions();
    move();
    land_blows();
    judge();
}

void Duel::begin_round() {
    ++match_.round;
    if (terms_) break_frames_ = break_frames;
    for (const Player player : both) {
        Fighter& fighter = match_.fighters[player.value];
        const Vec2 corner{Fixed::from_int(player.value == 0 ? -3 : 3), {}};
        fighter = {.actor = fighter.actor, .position = corner, .buttons = fighter.buttons, .wins = fighter.wins};
        fighter.health = most_health();
        world().apply(Interrupt{fighter.actor});
        world().apply(Give{.actor = fighter.actor, .item = potion_, .count = 2, .partial = true});
    }
}

void Duel::control(Player player, Pad pad) {
    const Savepoint label(store(), "controls");
    Fighter& fighter = match_.fighters[player.value];
    const Pad before{std::exchange(fighter.buttons, pad.buttons)};
    const auto pressed = [&](Button button) { return pad.holds(button) && !before.holds(button); };

    // The rules refuse these during an attack or a stun, because each is announced with `Busy`.
    if (pressed(Button::belt_0)) world().apply(player, Press{fighter.actor, Slot{0}});
    if (pressed(Button::belt_1)) world().apply(player, Press{fighter.actor, Slot{1}});
    if (pressed(Button::belt_2)) world().apply(player, Press{fighter.actor, Slot{2}});

    if (fighter.stuck_for > 0 && --fighter.stuck_for > 0) {
        fighter.velocity.x *= friction;
        return;
    }
    const std::optional<ActorView> actor = world().actor(fighter.actor);
    const bool hands_free = actor && !actor->step;
    const bool grounded = fighter.position.y == Fixed{};
    fighter.guarding = pad.holds(Button::guard) && grounded && hands_free;
    const int direction = (pad.holds(Button::right) ? 1 : 0) - (pad.holds(Button::left) ? 1 : 0);
    fighter.velocity.x = fighter.guarding ? Fixed{} : walk_speed * direction;
    if (fighter.guarding) return;

    if (pressed(Button::jump) && grounded) fighter.velocity.y = jump_speed;
    if (pressed(Button::attack) && hands_free) {
        fighter.strikes_in = within_limits(fist_windup_frames + world().stat(fighter.actor, "windup").round());
        fighter.stuck_for = static_cast<std::uint8_t>(fighter.strikes_in + recovery_frames);
        world().apply(Busy{fighter.actor, fighter.stuck_for});
    }
}

// The rules say that a potion was used, and take it from the belt. What it does is for the game to say.
void Duel::drink_potions() {
    const Savepoint label(store(), "potions");
    for (const Event& event : world().events()) {
        if (event.kind != EventKind::used || event.item != potion_) continue;
        for (Fighter& fighter : match_.fighters) {
            if (fighter.actor == event.actor) fighter.health = std::min(most_health(), fighter.health + potion_health);
        }
    }
}

void Duel::move() {
    const Savepoint label(store(), "movement");
    for (Fighter& fighter : match_.fighters) {
        fighter.position += fighter.velocity;
        fighter.position.x = std::clamp(fighter.position.x, -wall, wall);
        fighter.position.y = std::max(fighter.position.y, Fixed{});
        fighter.velocity.y = fighter.position.y > Fixed{} ? fighter.velocity.y - gravity : Fixed{};
    }
}

Fixed Duel::reach(const Fighter& fighter) const { return fist_reach + world().stat(fighter.actor, "reach"); }

void Duel::land_blows() {
    const Savepoint label(store(), "blows");
    // Both blows are decided before either lands, so that neither seat wins a tie.
    const Vec2 apart = match_.fighters[1].position - match_.fighters[0].position;
    std::array<bool, 2> lands{};
    for (const Player player : both) {
        Fighter& fighter = match_.fighters[player.value];
        lands[player.value] = fighter.strikes_in > 0 && --fighter.strikes_in == 0 && abs(apart.x) <= reach(fighter) &&
                              abs(apart.y) < body_height;
    }
    for (const Player player : both) {
        const Fighter& attacker = match_.fighters[1U - player.value];
        Fighter& victim = match_.fighters[player.value];
        if (!lands[1U - player.value]) continue;
        const std::int64_t force = fist_damage + world().stat(attacker.actor, "damage").round();
        const std::uint8_t damage = within_limits(victim.guarding ? force / 4 : force);
        victim.health -= Fixed::from_int(damage);
        store().emit(Struck{player, damage});
        if (victim.guarding) continue;

        victim.velocity.x = victim.position.x < attacker.position.x ? -knockback : knockback;
        victim.strikes_in = 0;
        victim.stuck_for = stun_frames;
        world().apply(Interrupt{victim.actor});
        world().apply(Busy{victim.actor, stun_frames});
    }
}

void Duel::judge() {
    const Savepoint label(store(), "referee");
    bool over = false;
    for (const Player player : both) {
        if (match_.fighters[player.value].health > Fixed{}) continue;
        store().emit(KnockedOut{player});
        ++match_.fighters[1U - player.value].wins;
        over = true;
    }
    if (!over) return;
    if (!terms_) return begin_round();
    break_frames_ = break_frames;
}

void Duel::wait_out_break() {
    for (Fighter& fighter : match_.fighters) fighter.velocity.x *= friction;
    move();
    const Savepoint label(store(), "referee");
    if (--break_frames_ > 0) return;
    const auto& [red, blue] = match_.fighters;
    if (red.health > Fixed{} && blue.health > Fixed{}) return;
    if (std::max(red.wins, blue.wins) < terms_->rounds_to_win) return begin_round();
    end_match(red.wins == blue.wins ? MatchResult{} : MatchResult::won_by(red.wins > blue.wins ? both[0] : both[1]));
}

}  // namespace duel
