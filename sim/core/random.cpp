#include <lockstow/sim/core/random.hpp>

#include <xxhash.h>

namespace lockstow {

Random Random::stream(std::uint64_t seed, std::string_view name) {
    return {.key = mix(Random{.key = seed}.next() ^ XXH3_64bits(name.data(), name.size()))};
}

}  // namespace lockstow
