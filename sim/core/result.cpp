#include <lockstow/sim/core/result.hpp>

#include <cstdio>
#include <cstdlib>

namespace lockstow {

void assertion_failed(const char* condition, const char* file, int line) {
    static_cast<void>(std::fprintf(stderr, "lockstow: %s:%d: assertion failed: %s\n", file, line, condition));
    std::abort();
}

}  // namespace lockstow
