#include <lockstow/sim/core/result.hpp>

#include <atomic>
#include <cstdio>
#include <cstdlib>

namespace lockstow {

namespace {

// One for the process, as the abort is. No result depends on it.
std::atomic<AssertionHandler> assertion_handler = nullptr;

}  // namespace

AssertionHandler set_assertion_handler(AssertionHandler handler) { return assertion_handler.exchange(handler); }

void assertion_failed(const char* message, const char* file, int line) {
    if (const AssertionHandler handler = assertion_handler.load()) {
        handler({message, file, line});
    } else {
        static_cast<void>(std::fprintf(stderr, "lockstow: %s:%d: assertion failed: %s\n", file, line, message));
    }
    std::abort();
}

}  // namespace lockstow
