#pragma once

#include "target.hpp"

#include <lockstow/sim/rules/world.hpp>

namespace lockstow::fuzz {

/// Content that uses every rule.
const ContentPtr& rich_content();
/// A world of two players, with cheats, some way into random play.
std::unique_ptr<World> busy_world(const ContentPtr& content, std::uint32_t actors, std::uint64_t seed);
/// One such world with the rich content, the same each time.
std::unique_ptr<World> sample_world();
/// Ends `frames` frames, each with a random command of each player.
void play_randomly(World& world, std::uint32_t frames);
/// The invariants hold, and a fresh world that loads a snapshot is the same.
void require_sound(const World& world);

}  // namespace lockstow::fuzz
