#pragma once

#include <cstdint>
#include <cstdlib>
#include <string>

namespace lockstow::test {

inline std::uint64_t from_environment(const char* name, std::uint64_t otherwise) {
    const char* const text = std::getenv(name);
    return text != nullptr ? std::stoull(text) : otherwise;
}

}  // namespace lockstow::test
