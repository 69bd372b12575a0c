#pragma once

#include <lockstow/sim/rules/world.hpp>

namespace lockstow {

inline constexpr std::uint32_t random_play_stacks = 20;

/// Spawns actors of every kind in turn, shared out among the players and spread over the plane in pairs, and gives
/// each `random_play_stacks` stacks, or as many as fit.
void spawn_for_random_play(World& world, std::uint32_t actors, Random& random);

/// A command of any verb for one of a player's actors, which most likely succeeds. It includes authority commands if
/// the world allows cheats, and keeps the numbers of actors and stacks about level. Nothing changes.
std::optional<Command> random_command(World& world, Player player, Random& random);

}  // namespace lockstow
