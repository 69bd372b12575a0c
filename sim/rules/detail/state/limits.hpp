#pragma once

#include <cstdint>

/// Content past one of these limits is an error, and a command that would pass one is refused.
namespace lockstow::limits {

inline constexpr std::uint32_t stacks_per_actor = 4096;
inline constexpr std::uint32_t containers_per_actor = 64;
inline constexpr std::uint32_t containers_per_item = 16;
/// Those of all of an actor's holders together.
inline constexpr std::uint32_t held_containers_per_actor = 4096;
/// The most holders that lie around one stack.
inline constexpr std::uint32_t depth = 8;
/// What is open for one actor: a container, or all of another actor, is one opening.
inline constexpr std::uint32_t openings_per_actor = 256;
/// A world holds this many openings for each actor that its limits allow.
inline constexpr std::uint32_t mean_openings = 4;
/// Of a list, and of a container with slots.
inline constexpr std::uint32_t capacity = 4096;
/// Of a grid, and of an item in one.
inline constexpr std::uint32_t grid_side = 255;
inline constexpr std::uint32_t belt_slots = 64;
/// For `max_stack`, `max_total` and every other count in content.
inline constexpr std::uint32_t count = 1'000'000'000;
/// In thousandths, for an item's weight and a container's cap.
inline constexpr std::uint64_t weight = 1'000'000'000;
/// For every duration, in content or in a command.
inline constexpr std::uint32_t frames = 100'000'000;
/// Different places in all of the content.
inline constexpr std::uint32_t places = 64;
inline constexpr std::uint32_t places_per_item = 8;
inline constexpr std::uint32_t traits_per_stack = 64;
inline constexpr std::uint32_t base_stats_per_actor = 256;
/// In an item's `data`, and in its `display`.
inline constexpr std::uint32_t values_per_item = 256;
inline constexpr std::uint32_t trades_per_actor = 64;
/// Counting all of the actor's trades.
inline constexpr std::uint32_t offers_per_actor = 256;
inline constexpr std::uint32_t loot_entries = 4096;
inline constexpr std::uint32_t loot_weight = 1'000'000;
/// The most rolls that one loot table can come to, counting those of the tables that it contains.
inline constexpr std::uint32_t loot_rolls = 4096;
/// Loot tables within each other, counting the outermost.
inline constexpr std::uint32_t loot_depth = 16;
/// The files of one content, with all that it includes.
inline constexpr std::uint32_t content_files = 4096;
/// Counting each part of a tag: `state.stunned` is two.
inline constexpr std::uint32_t tag_parts_per_actor = 1024;
inline constexpr std::uint32_t tag_bytes = 256;
inline constexpr std::uint32_t actor_name_bytes = 48;
/// The key router's tables in content, and the entries in each of their lists.
inline constexpr std::uint32_t contexts = 256;
inline constexpr std::uint32_t layers = 1024;
inline constexpr std::uint32_t widgets = 1024;
inline constexpr std::uint32_t bindings = 256;

}  // namespace lockstow::limits
