#include "worlds.hpp"

#include <lockstow/scenario/detail/random_player.hpp>
#include <lockstow/sim/rules/text/command_text.hpp>

namespace lockstow::fuzz {

const ContentPtr& rich_content() {
    static const ContentPtr content =
        must(Content::read(in_source("tests/fuzz/content.toml").string()), "the content is good");
    return content;
}

std::unique_ptr<World> busy_world(const ContentPtr& content, std::uint32_t actors, std::uint64_t seed) {
    auto world = std::make_unique<World>(content, WorldSettings{2, seed, true});
    Random random = Random::stream(seed, "crowd");
    if (!content->spec().actors.empty()) spawn_for_random_play(*world, actors, random);
    play_randomly(*world, 20);
    return world;
}

namespace {

/// Random play takes long to come to a trade, an opened container or a full bag, so these are set up by hand.
std::unique_ptr<World> dealing_world() {
    auto world = busy_world(rich_content(), 3, 1);
    for (const std::string line :
         {"spawn hero adventurer player 0", "spawn smith merchant player 1", "hero give elixir*2", "hero use elixir",
          "hero give ruby to satchel in bag", "smith open hero bank", "smith offer bottle*2 to hero",
          "hero offer gold*3 to smith", "smith accept hero", "lay bag at 0 0", "hero use tonic"}) {
        require(static_cast<bool>(world->apply(must(parse_command(*world, line), line))), line);
    }
    world->end_frame();
    return world;
}

}  // namespace

std::unique_ptr<World> sample_world() {
    static const Bytes snapshot = dealing_world()->store().save();
    auto world = std::make_unique<World>(rich_content());
    must(world->restore(snapshot), "the sample is restored");
    return world;
}

void play_randomly(World& world, std::uint32_t frames) {
    Random random = Random::stream(world.hash(), "play");
    for (; frames > 0; --frames) {
        for (Player player{0}; player.value < world.settings().players; ++player.value) {
            if (const auto command = random_command(world, player, random)) world.apply(player, *command);
        }
        world.end_frame();
    }
}

void require_sound(const World& world) {
    must(world.check_invariants(), "the invariants hold");
    if (world.frame() > max_frames_run) return;
    const Bytes snapshot = world.store().save();
    World twin(world.shared_content());
    must(twin.load(snapshot), "a world's snapshot loads");
    require(twin.hash() == world.hash() && twin.store().save() == snapshot, "a loaded world is the saved one");
}

}  // namespace lockstow::fuzz
