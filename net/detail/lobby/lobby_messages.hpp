#pragma once

#include <lockstow/net/detail/delivery/courier.hpp>
#include <lockstow/net/detail/messages.hpp>
#include <lockstow/net/lobby.hpp>

#include <deque>

// What a lobby's host and its guests say to each other. The host's machine is also a guest of its own lobby.

namespace lockstow::net::lobby {

using MatchId = std::uint32_t;

/// A packet's first byte. A session's own packets start with none of these.
enum class Tag : std::uint8_t { to_host = 0x70, to_guest, match };

/// What stands before each packet of a match.
inline constexpr std::size_t match_prefix_size = sizeof(Tag) + sizeof(MatchId);

/// Its index, its first two fields and `Dismissed` stay as they are in every version of the protocol.
struct Join {
    std::uint32_t protocol = protocol_version;
    std::uint64_t visit = 0;  ///< tells this stay in the lobby from the same peer's earlier ones
    std::string name;
    std::uint8_t seats = 0;
    Hash content = 0;  ///< of what the guest has

    LOCKSTOW_SERIALIZE(protocol, visit, name, seats, content)
};

/// What a guest wants changed about itself.
struct Wish {
    std::optional<Mask> seats;
    std::optional<Bytes> choice;
    std::optional<bool> ready;
    std::uint32_t proposal = 0;  ///< the one that `ready` answers

    LOCKSTOW_SERIALIZE(seats, choice, ready, proposal)
};

/// The game's own message. `peer` is the receiver, if there is only one, on the way to the host, and then the sender.
struct Said {
    PeerId peer;
    Bytes bytes;

    LOCKSTOW_SERIALIZE(peer, bytes)
};

struct Pong {
    std::int64_t clock = 0;

    LOCKSTOW_SERIALIZE(clock)
};

/// The sender is no longer in that match.
struct MatchLeft {
    MatchId match = 0;

    LOCKSTOW_SERIALIZE(match)
};

struct Goodbye {
    std::uint64_t visit = 0;

    LOCKSTOW_SERIALIZE(visit)
};

struct Dismissed {
    std::uint64_t visit = 0;
    bool refused = false;  ///< or else cut off
    std::string reason;

    LOCKSTOW_SERIALIZE(visit, refused, reason)
};

/// All that follows is for this visit.
struct Admitted {
    std::uint64_t visit = 0;

    LOCKSTOW_SERIALIZE(visit)
};

struct SentSetup {
    MatchSetup setup;
    bool same_content = false;  ///< it is left out, being what the guest came with or was last sent

    LOCKSTOW_SERIALIZE(setup, same_content)
};

struct MatchStarted {
    MatchId match = 0;
    std::uint32_t number = 0;
    std::vector<PeerId> seat_owners;
    SentSetup sent;

    LOCKSTOW_SERIALIZE(match, number, seat_owners, sent)
};

struct Entry {
    PeerId peer;
    std::string name;
    Mask seats = 0;
    bool ready = false;
    Bytes choice;

    LOCKSTOW_SERIALIZE(peer, name, seats, ready, choice)
};

struct PeerList {
    std::uint32_t proposal = 0;  ///< goes up whenever all must say again that they are ready
    std::vector<Entry> entries;

    LOCKSTOW_SERIALIZE(proposal, entries)
};

/// Unreliable, like its `Pong`.
struct Ping {
    std::int64_t clock = 0;
    std::vector<std::pair<PeerId, std::uint32_t>> round_trips;  ///< in microseconds

    LOCKSTOW_SERIALIZE(clock, round_trips)
};

struct SeatsRefused {
    Mask seats = 0;

    LOCKSTOW_SERIALIZE(seats)
};

using ToHost = std::variant<Join, Wish, Said, Pong, MatchLeft, Goodbye>;
using ToGuest =
    std::variant<Dismissed, SentSetup, MatchStarted, Admitted, PeerList, Said, Ping, SeatsRefused, MatchLeft>;

/// These take a packet without its tag, and give nothing if it is malformed or over a limit. A `Join` in another
/// version of the protocol comes back with only its first two fields.
std::optional<ToHost> read_for_host(ByteSpan bytes);
std::optional<ToGuest> read_for_guest(ByteSpan bytes);

Status check_size(const std::string& what, std::size_t size, std::size_t most);
Status check_setup(const MatchSetup& setup);

/// Sends messages through the transport, or keeps them if they are for this machine.
struct Outbox {
    Outbox(Transport& carrier, Time patience)
        : transport(carrier),
          courier(carrier, stats, patience, [&carrier](PeerId peer) { return peer == carrier.host(); }) {}

    Transport& transport;
    SessionStats stats;
    Courier courier;
    std::deque<Bytes> to_self;

    void to_host(const ToHost& message);
    void to_guest(PeerId guest, const ToGuest& message);
};

/// Allows a burst, and then so many a second.
class RateLimit {
public:
    RateLimit(std::int64_t burst, std::int64_t a_second) : cost_(1'000'000 / a_second), credit_(burst * cost_) {}

    bool allows(Time now) {
        const Time paid_until = std::max(paid_until_, now) + cost_;
        if (paid_until > now + credit_) return false;
        paid_until_ = paid_until;
        return true;
    }

private:
    Time cost_;
    Time credit_;
    Time paid_until_{};
};

}  // namespace lockstow::net::lobby
