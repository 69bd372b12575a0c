#pragma once

#include <lockstow/sim/core/result.hpp>

#include <functional>
#include <stdexcept>

namespace lockstow::test {

/// The message of the assertion that `call` fails, if it fails one.
inline std::string assertion_in(const std::function<void()>& call) {
    const AssertionHandler earlier =
        set_assertion_handler([](const FailedAssertion& failed) { throw std::logic_error(failed.message); });
    std::string message;
    try {
        call();
    } catch (const std::logic_error& error) {
        message = error.what();
    }
    set_assertion_handler(earlier);
    return message;
}

}  // namespace lockstow::test
