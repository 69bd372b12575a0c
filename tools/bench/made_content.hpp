#pragma once

#include <cstdint>
#include <string>

namespace lockstow::bench {

/// TOML for `items` definitions drawn from the seed, and kinds of actor with room for well over `stacks` stacks.
std::string made_content(std::uint32_t items, std::uint32_t stacks, std::uint64_t seed);

}  // namespace lockstow::bench
