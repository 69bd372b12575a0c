#include <lockstow/bench/play.hpp>
#include <lockstow/scenario/detail/random_player.hpp>

namespace lockstow::bench {

std::string_view bench_content() {
    return R"(
[item]
blade = { tags = ["slot.weapon"], weight = 1.5, size = [1, 3], rotatable = true, traits = { edge = 100 }, equip = { role = "weapon", places = ["right"], draw_frames = 10, stow_frames = 6, abilities = ["cut"], stats = { damage = 7 } } }
dagger = { tags = ["slot.weapon", "slot.offhand"], size = [1, 2], rotatable = true, equip = { role = "weapon", places = ["right"], alt_places = ["left"], draw_frames = 6, stow_frames = 4 } }
pike = { tags = ["slot.weapon"], weight = 4, size = [1, 4], rotatable = true, traits = { edge = [60, 90] }, equip = { role = "weapon", places = ["right", "left"], draw_frames = 20, stow_frames = 14 } }
buckler = { tags = ["slot.offhand"], weight = 2, size = [2, 2], equip = { role = "held", places = ["left"], draw_frames = 9, stow_frames = 5, stats = { armour = 3 } } }
lantern = { tags = ["slot.tool"], equip = { role = "held", places = ["right"], draw_frames = 7, stow_frames = 3 } }
amulet = { tags = ["slot.worn"], equip = { places = ["neck"], stats = { armour = 1 } } }
helm = { tags = ["slot.head"], size = [2, 2], equip = { slots = ["head"], stats = { armour = 2 } } }
grenade = { tags = ["slot.thrown"], max_stack = 6, equip = { slots = ["bar"] } }
tonic = { tags = ["slot.consumable"], max_stack = 5, belt_limit = 1, consumed_on_use = 1, prefer = ["pouch"] }
root = { tags = ["slot.consumable"], max_stack = 10, consumed_on_use = 1 }
salve = { tags = ["slot.consumable"], max_stack = 4, max_total = 12, consumed_on_use = 1 }
bolt = { tags = ["ammo"], max_stack = 20, weight = 0.05, prefer = ["pouch"] }
ore = { max_stack = 50, weight = 0.5 }

[container]
pack = { capacity = 28, priority = 50 }
pouch = { capacity = 3, priority = 10, max_weight = 6 }
locker = { capacity = 6, accessible = false }
crate = { layout = "grid", size = [10, 7], priority = 50 }
body = { layout = "slots", equips = true, priority = -10, accepts = ["slot"], slots = ["off", { name = "main", accepts = ["slot.weapon"] }, { name = "head", accepts = ["slot.head"] }] }
bar = { layout = "slots", hotbar = true, auto_select = true, priority = -20, accepts = ["slot.weapon", "slot.thrown"], slots = ["bar.a", "bar.b", "bar.c", "bar.d"] }

[belt]
row = { slots = ["", "", "", ""], auto_populate = true, replacement = "nearest" }
cross = { slots = ["slot.weapon", "slot.consumable", "slot.offhand", "slot.consumable"], max_copies = 1, auto_populate = true }

[config]
light = { belt_takes_space = false }
wide = { belt_slots = ["", "", "", "", "", ""] }

[style]
unarmed = { tags = ["state.belt_blocked"] }

[recipe]
brew = { takes = { root = 2 }, makes = { tonic = 1 } }

[spawner]
rack = { item = "dagger", cooldown_frames = 120 }

[actor]
fighter = { containers = ["pack", "body", "locker"], belt = "row", starting_items = ["blade"] }
gunner = { containers = ["pack", "pouch", "bar"], belt = "row" }
porter = { containers = ["crate", "body"], belt = "cross" }
scout = { containers = ["pack", "pouch", "body"], belt = "cross", starting_items = ["dagger", "tonic*3"] }
)";
}

Play::Play(const Size& size, std::uint64_t seed)
    : size_(size), setup_{size.players, seed, std::string(bench_content()), RulesGame::random_play_settings(0)} {
    const std::unique_ptr<RulesGame> game = new_game();
    Random random = Random::stream(seed, "bench");
    std::vector<std::size_t> ends{0};
    const auto input_at = [&](std::size_t index) {
        return Input{true, bytes_.span().subspan(ends[index], ends[index + 1] - ends[index])};
    };
    std::vector<Input> seats(size.players);
    for (Frame frame; frame.value < size.frames; ++frame) {
        for (std::uint8_t seat = 0; seat < size.players; ++seat) {
            game->random_input(Player{seat}, random, size.commands_per_frame / size.players, bytes_);
            ends.push_back(bytes_.size());
        }
        for (std::size_t seat = 0; seat < seats.size(); ++seat)
            seats[seat] = input_at(ends.size() - 1 - seats.size() + seat);
        last_hash_ = game->advance({seats});
        for (const std::uint8_t outcome : game->store().logs_of(frame).outcomes.span()) {
            ++commands_;
            refused_ += *outcome_from_byte(outcome) ? 0U : 1U;
        }
    }
    for (std::size_t index = 0; index + 1 < ends.size(); ++index) inputs_.push_back(input_at(index));
    for (const ActorId actor : game->world().actors()) stacks_per_actor_ += game->world().stack_count(actor);
    stacks_per_actor_ /= std::max(game->world().actor_count(), 1U);
}

std::unique_ptr<RulesGame> Play::new_game() const {
    std::unique_ptr<RulesGame> game = *make_game<RulesGame>(setup_);
    Random random = Random::stream(setup_.seed, "bench actors");
    spawn_for_random_play(game->world(), size_.actors, random);
    game->store().start();
    return game;
}

double Play::percent_succeeded() const {
    return 100.0 * static_cast<double>(commands_ - refused_) /
           static_cast<double>(std::max<std::uint64_t>(commands_, 1));
}

}  // namespace lockstow::bench
