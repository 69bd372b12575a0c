#pragma once

#include <lockstow/net/detail/delivery/stream_packets.hpp>
#include <lockstow/net/notices.hpp>
#include <lockstow/net/settings.hpp>

namespace lockstow::net {

/// The number of a roster. Each agreed change adds one.
using View = std::uint32_t;

/// A set of seats, or of positions in `Roster::members`.
using Mask = std::uint32_t;

constexpr Mask bit(std::size_t position) { return Mask{1} << position; }

/// A peer that votes: a player's machine or the host.
struct Member {
    PeerId peer;
    std::uint64_t incarnation = 0;  ///< tells this stay in the match from the same peer's earlier ones
    View since = 0;

    LOCKSTOW_SERIALIZE(peer, incarnation, since)
    bool operator==(const Member&) const = default;
};

struct Seat {
    PeerId owner;  ///< the present one, or else the last
    bool occupied = false;
    bool reserved = false;  ///< for its owner to come back to
    Frame from;
    Frame until;  ///< once vacant, the first frame without its owner
    LeaveReason vacated = LeaveReason::lost;
    // What is held against the owner. It stays when they go and come back.
    std::uint64_t paused_milliseconds = 0;
    bool was_too_slow = false;

    LOCKSTOW_SERIALIZE(owner, occupied, reserved, from, until, vacated, paused_milliseconds, was_too_slow)
};

/// A peer that the host has sent away. It cannot `rejoin`.
struct Ban {
    PeerId peer;
    bool barred = false;  ///< nor come with a new session

    LOCKSTOW_SERIALIZE(peer, barred)
};

enum class Phase : std::uint8_t { lobby, running, desync_search, stopped };
constexpr std::array<std::string_view, 4> enum_names(Phase /*tag*/) {
    return {"lobby", "running", "desync search", "stopped"};
}

/// All that the peers agree on besides inputs.
struct Roster {
    View view = 0;
    View epoch = 0;               ///< the view of the last resynchronisation
    std::vector<Member> members;  ///< the host, then its successors in order
    std::vector<Seat> seats;
    MatchPolicy policy;
    Phase phase = Phase::lobby;
    bool paused = false;
    bool forked = false;
    std::optional<Frame> stop;  ///< the frame that waits, while paused or in any phase but running
    std::optional<Frame> end;
    std::uint32_t speed_percent = 100;
    Frame speed_from;
    PeerId paused_by;  ///< who asked for the last pause, or for its end
    PeerId speed_by;
    std::vector<Ban> bans;

    LOCKSTOW_SERIALIZE(view, epoch, members, seats, policy, phase, paused, forked, stop, end, speed_percent, speed_from,
                       paused_by, speed_by, bans)

    [[nodiscard]] PeerId host() const { return members.empty() ? PeerId{} : members.front().peer; }
    [[nodiscard]] const Member* member(PeerId peer) const;
    [[nodiscard]] std::vector<Player> seats_of(PeerId peer) const;
    /// Frees the peer's seats, once it is no member, and remembers the ban.
    void ban(const Ban& added);
    /// Gives a seat to a member from frame `from` on.
    void seat(Player player, PeerId peer, Frame from);
    /// Whether a roster from another machine is safe to use.
    [[nodiscard]] bool well_formed(std::uint8_t players) const;
};

}  // namespace lockstow::net
