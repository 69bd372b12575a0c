#include <lockstow/cli/net/detail/udp/signals.hpp>

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <iostream>

namespace lockstow::cli::net {

namespace {

volatile std::sig_atomic_t interrupted = 0;

void note_interruption(int /*signal*/) { interrupted = 1; }

}  // namespace

Interruptions::Interruptions() {
    interrupted = 0;
    for (std::size_t i = 0; i < signals.size(); ++i) {
        before_[i] = std::signal(signals[i], SIG_IGN);
        const bool stays_ignored = signals[i] == SIGPIPE || (signals[i] == SIGHUP && before_[i] == SIG_IGN);
        if (!stays_ignored) std::signal(signals[i], note_interruption);
    }
}

Interruptions::~Interruptions() {
    for (std::size_t i = 0; i < signals.size(); ++i) std::signal(signals[i], before_[i]);
}

bool Interruptions::asked_to_stop() const { return interrupted != 0; }

void drop_unread_output() {
    for (const int output : {STDOUT_FILENO, STDERR_FILENO}) {
        pollfd state{output, POLLOUT, 0};
        if (poll(&state, 1, 0) != 1 || (state.revents & (POLLERR | POLLHUP)) == 0) continue;
        const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
        if (nowhere < 0) continue;
        dup2(nowhere, output);
        close(nowhere);
        (output == STDOUT_FILENO ? std::cout : std::cerr).clear();
    }
}

}  // namespace lockstow::cli::net
