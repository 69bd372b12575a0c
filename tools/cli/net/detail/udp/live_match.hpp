#pragma once

#include <lockstow/cli/net/detail/shared.hpp>
#include <lockstow/cli/net/detail/udp/seat_file.hpp>
#include <lockstow/net/enet/enet_transport.hpp>

namespace lockstow::cli::net {

std::chrono::microseconds steady_now();

/// Prints a line at once. With `--json` it goes to standard error.
void announce(const Call& call, const std::string& line);

/// All that `host` or `join` has prepared.
struct LiveMatch {
    MatchSetup setup;
    std::unique_ptr<Game> game;
    std::unique_ptr<EnetTransport> transport;
    SessionSettings settings;
    std::optional<SeatFile> seat;
    std::string hosting;     ///< a host's first line
    std::string invitation;  ///< its line for standard error, if it has a meeting server
    bool has_server = false;

    /// Plays until the match ends, or the user does.
    Result<Report> play(const Call& call);
};

}  // namespace lockstow::cli::net
