#pragma once

#include <cstdint>
#include <string>

namespace lockstow::bench {

/// Whether the content has bags, chests, shops, loot and requirements, which other content does not pay for.
enum class Dealings : std::uint8_t { without, with };

/// TOML for `items` definitions drawn from the seed, and kinds of actor with room for well over `stacks` stacks.
std::string made_content(std::uint32_t items, std::uint32_t stacks, std::uint64_t seed, Dealings dealings);

}  // namespace lockstow::bench
