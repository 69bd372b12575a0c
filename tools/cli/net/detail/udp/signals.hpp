#pragma once

#include <array>
#include <csignal>

namespace lockstow::cli::net {

/// While it lives, Ctrl-C and the like ask for a proper end, and a closed pipe fails a write and not the program. A
/// hang-up that was being ignored, as under `nohup`, still is.
class Interruptions {
public:
    Interruptions();
    ~Interruptions();
    Interruptions(const Interruptions&) = delete;
    Interruptions& operator=(const Interruptions&) = delete;

    [[nodiscard]] bool asked_to_stop() const;

private:
    static constexpr std::array signals{SIGINT, SIGTERM, SIGHUP, SIGPIPE};

    std::array<void (*)(int), signals.size()> before_{};
};

/// Call it before the last report of a verb that ran for long. If nobody reads standard output or standard error any
/// more, the rest goes nowhere, and the exit status stays the verb's own.
void drop_unread_output();

}  // namespace lockstow::cli::net
