#pragma once

#include <lockstow/net/detail/messages.hpp>

namespace lockstow::net {

/// Why a member is on its way out of the roster.
enum class Exit : std::uint8_t {
    none,
    silent,     ///< it may be alive and voting elsewhere
    restarted,  ///< it has given up its vote, and wants its seats back
    left,       ///< it has given up both
    dropped,    ///< the host has sent it away
    too_slow,   ///< the host has found it too slow
};

constexpr LeaveReason reason_for(Exit exit) {
    if (exit == Exit::left) return LeaveReason::left;
    if (exit == Exit::dropped) return LeaveReason::sent_away;
    return exit == Exit::too_slow ? LeaveReason::too_slow : LeaveReason::lost;
}

/// What an `Agreement` knows of another member.
struct Voter {
    /// What it has said as a leader. That waits until this member follows it.
    struct Orders {
        std::optional<Commit> commit;
        std::optional<Prepare> prepare;
        std::optional<Dismiss> dismissal;
    };

    Member member;
    std::size_t rank = 0;  ///< its position in the roster
    Exit exit = Exit::none;
    bool excluded = false;
    View view = 0;  ///< the latest that it has been heard in
    Time heard{};
    Attempt attempt = 0;  ///< its latest

    Orders orders;
    std::optional<Promise> promise;  ///< to this member, without its inputs
    /// The leaders that this member has promised to take nothing from it, each with its attempt.
    std::map<PeerId, Attempt> promised_away;
    std::optional<Time> answered;  ///< since this member began to regroup
    bool playing = false;          ///< as of that answer
};

/// Whether `self` and the other members, less those whose ranks are `absent`, may decide the next roster.
bool has_quorum(const Roster& roster, PeerId self, std::span<const Voter> others, Mask absent);

}  // namespace lockstow::net
