#pragma once

#include <lockstow/net/enet/enet_transport.hpp>

#include <functional>

namespace lockstow {

namespace net {
class Network;
}

/// What a meeting server allows. An address is an IPv4 address, whatever the port. None may be zero.
struct MeetingLimits {
    std::uint32_t matches = 2000;
    std::uint32_t peers = 20'000;
    std::uint32_t peers_in_a_match = 128;
    /// A match counts against the address that opened it.
    std::uint32_t matches_for_an_address = 64;
    std::uint32_t peers_at_an_address = 256;
    /// What the peers at one address may send in a second. A packet counts as 200 bytes at least.
    std::uint32_t bytes_a_second = 2'000'000;
    /// How often in a second one address may try to enter a match.
    std::uint32_t entries_a_second = 100;
};

struct MeetingCounters {
    std::uint64_t matches = 0;  ///< open now
    std::uint64_t peers = 0;    ///< in them now
    std::uint64_t matches_opened = 0;
    std::uint64_t packets_received = 0;
    std::uint64_t packets_forwarded = 0;
    std::uint64_t bytes_forwarded = 0;
    std::uint64_t refusals = 0;           ///< of peers that asked to enter
    std::uint64_t packets_over_rate = 0;  ///< dropped for a limit
    std::uint64_t packets_invalid = 0;    ///< malformed, forged, from a stranger, or for a peer that is not there
};

struct MeetingSettings {
    /// The local IPv4 address, or "0.0.0.0" for all.
    std::string bind = "127.0.0.1";
    std::uint16_t port = 0;  ///< 0 for any that is free
    /// With a secret, only a host that has it can open a match. Its guests need only the invitation.
    std::optional<MatchKey> secret;
    MeetingLimits limits;
    /// Called from `serve` with a line when a match opens and when it closes. No line has an address or a key.
    std::function<void(const std::string&)> log;
    /// For Lockstow's own tests. Null is the system's network.
    net::Network* network = nullptr;
};

/// Introduces the peers of any number of matches to each other, and forwards the packets of those that cannot reach
/// each other. It knows no game, has no match's key, and keeps nothing on disk. Use it from one thread at a time.
class MeetingServer {
public:
    /// Opens the socket. Peers are answered only during `serve`.
    static Result<std::unique_ptr<MeetingServer>> listen(const MeetingSettings& settings = {});
    /// Logs the matches that are still open. Their peers open them again on the next server at this address.
    ~MeetingServer();

    /// Waits up to `time` for packets, and handles those that have come, up to a few hundred. Call it in a loop.
    void serve(std::chrono::milliseconds time);

    /// The local port, which is fixed for the server's life.
    [[nodiscard]] std::uint16_t port() const;
    /// A copy of the figures so far.
    [[nodiscard]] MeetingCounters counters() const;

private:
    struct State;

    explicit MeetingServer(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

}  // namespace lockstow
