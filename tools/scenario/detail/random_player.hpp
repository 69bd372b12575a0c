#pragma once

#include <lockstow/sim/rules/world.hpp>

namespace lockstow {

inline constexpr std::uint32_t random_play_stacks = 20;

/// The kinds and items that random play opens with.
struct SpawnList {
    std::vector<KindId> kinds;
    std::vector<std::pair<ItemId, std::uint32_t>> items;  ///< each with the most that one gift holds

    LOCKSTOW_SERIALIZE(kinds, items)

    /// All of the content's, or of more than 64 an even sample, so that a spawn list fits in a handshake.
    static SpawnList of(const Content& content);
};

/// Spawns actors of each of the spawn list's kinds in turn, shared out among the players and spread over the plane in
/// pairs, and gives each `random_play_stacks` stacks, or as many as fit.
void spawn_for_random_play(World& world, std::uint32_t actors, Random& random, const SpawnList& spawn_list);
inline void spawn_for_random_play(World& world, std::uint32_t actors, Random& random) {
    spawn_for_random_play(world, actors, random, SpawnList::of(world.content()));
}

/// Whether the content has holders, shops, loot or rules about who may take what. Only then does random play reach into
/// other actors' containers, trade, and make transactions.
bool has_dealings(const Content& content);

/// A command for one of a player's actors, which most likely succeeds. It includes authority commands if
/// the world allows cheats, and keeps the numbers of actors and stacks about level. Nothing changes.
std::optional<Command> random_command(World& world, Player player, Random& random);

}  // namespace lockstow
