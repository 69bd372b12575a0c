#pragma once

#include <lockstow/scenario/detail/random_player.hpp>
#include <lockstow/sim/rules/text/command_text.hpp>

#include <boost/test/unit_test.hpp>

namespace lockstow::test {

/// A content file of the scenarios, with some TOML merged into it.
inline ContentPtr edited_content(const std::string& file, std::string_view edits) {
    const auto plain = Content::read(LOCKSTOW_SOURCE_DIR "/tests/scenarios/" + file);
    const std::string toml = (*plain)->to_toml();
    const auto content = Content::check(std::array{ContentText{toml, file}, ContentText{edits, "edits"}}).result();
    BOOST_REQUIRE_MESSAGE(content, content.error().message);
    return *content;
}

inline ContentPtr armoury(std::string_view edits = "") { return edited_content("armoury.toml", edits); }

/// Runs lines of commands, each in a frame of its own, and gives the last one's outcome. The others must succeed.
inline std::string play(World& world, std::initializer_list<std::string_view> lines) {
    std::string outcome = "ok";
    for (const std::string_view line : lines) {
        BOOST_REQUIRE_EQUAL(outcome, "ok");
        const auto command = parse_command(world, line);
        BOOST_REQUIRE_MESSAGE(command, command.error().message);
        outcome = print_outcome(world.apply(*command));
        world.end_frame();
        const Status sound = world.check_invariants();
        BOOST_REQUIRE_MESSAGE(sound, line << ": " << (sound ? "" : sound.error().message));
    }
    return outcome;
}

inline void settle(World& world) {
    while (!world.settled()) world.end_frame();
}

/// Such as `pack[0]=sword/1+ pack[1]=potion*2`, with /N for a belt slot and + for a stack in hand.
inline std::string belongings(const World& world, ActorId actor) {
    std::string text;
    for (const StackView& stack : world.stacks(actor)) {
        text.append(text.empty() ? "" : " ").append(world.content().name(stack.container));
        if (stack.address) text += "[" + std::to_string(stack.address->x) + "]";
        text.append("=").append(world.content().name(stack.item));
        if (stack.count > 1) text += "*" + std::to_string(stack.count);
        if (stack.slot) text += "/" + std::to_string(stack.slot->value);
        if (stack.drawn) text += "+";
    }
    return text;
}

/// One frame of random play, which depends on the seed, the frame and the state alone.
inline Hash random_frame(World& world, std::uint64_t seed) {
    Random random = Random::stream(seed, std::to_string(world.frame().value));
    for (std::uint8_t player = 0; player < world.settings().players; ++player) {
        if (const auto command = random_command(world, Player{player}, random)) world.apply(Player{player}, *command);
    }
    return world.end_frame();
}

inline std::unique_ptr<World> crowded_world(const ContentPtr& content, std::uint64_t seed,
                                            const WorldLimits& limits = {}) {
    auto world = std::make_unique<World>(content, WorldSettings{2, seed, true, limits});
    Random random = Random::stream(seed, "crowd");
    spawn_for_random_play(*world, 12, random);
    world->end_frame();
    return world;
}

inline constexpr ActorId first_actor{1};
inline constexpr ActorId second_actor{2};

}  // namespace lockstow::test
