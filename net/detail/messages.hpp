#pragma once

#include <lockstow/net/detail/delivery/shared_bytes.hpp>
#include <lockstow/net/detail/desync/evidence.hpp>
#include <lockstow/net/detail/inputs/input_log.hpp>
#include <lockstow/net/detail/membership/roster.hpp>

// Everything that peers say to each other but for the three kinds of packet that flow on every frame, which have
// their own forms. docs/protocol.md tells how they fit together.

namespace lockstow::net {

inline constexpr std::uint32_t protocol_version = 3;

// A packet's first byte is the index of a `Message`, one of these, or one in delivery/stream_packets.hpp.
inline constexpr std::uint8_t feed_tag = 0x7E;
inline constexpr std::uint8_t relay_tag = 0x7F;
inline constexpr std::uint8_t frame_tag = 0x80;  ///< and all above

/// Tells a match from every other, even one with the same setup and peers. 0 is none.
using MatchId = std::uint64_t;

/// From 1 to 1,000 frames a second.
constexpr bool is_playable(FrameRate rate) {
    return rate.seconds != 0 && rate.frames >= rate.seconds && rate.frames <= std::uint64_t{1000} * rate.seconds;
}

/// What must be the same on two peers.
struct Terms {
    std::string game;
    std::uint32_t rules_version = 0;
    FrameRate frame_rate;
    bool held_input = false;
    Hash content = 0;
    Hash settings = 0;
    std::uint8_t players = 0;
    std::uint64_t seed = 0;
    std::uint32_t history_frames = 0;
    /// `Store::required_build` and `GameInfo::build`, if the state is for one build. Otherwise builds may differ.
    std::optional<std::string> build;

    LOCKSTOW_SERIALIZE(game, rules_version, frame_rate, held_input, content, settings, players, seed, history_frames,
                       build)
};

/// Asks for a place. Its index, its first field and `Refused` stay as they are in every version of the protocol.
struct Hello {
    std::uint32_t protocol = protocol_version;
    Terms terms;
    std::uint64_t incarnation = 0;
    std::uint8_t seats = 0;
    Frame frame;  ///< how far it has come by itself, which may save a snapshot
    Hash running_hash = 0;
    MatchId match = 0;       ///< the one that it has been in, and wants to come back to
    MatchId past_match = 0;  ///< one that it is done with

    LOCKSTOW_SERIALIZE(protocol, terms, incarnation, seats, frame, running_hash, match, past_match)

    [[nodiscard]] bool is_for(MatchId one) const { return past_match != one && (match == 0 || match == one); }
};

/// Answers a `Hello` that is not meant for the sender's match.
struct OtherMatch {
    std::uint64_t incarnation = 0;

    LOCKSTOW_SERIALIZE(incarnation)
};

/// Answers a `Hello` that has reached a member who is not the host.
struct HostIs {
    std::uint64_t incarnation = 0;
    PeerId host;

    LOCKSTOW_SERIALIZE(incarnation, host)
};

struct Refused {
    std::string reason;

    LOCKSTOW_SERIALIZE(reason)
};

struct AskSetup {
    std::uint32_t protocol = protocol_version;
    MatchId past_match = 0;

    LOCKSTOW_SERIALIZE(protocol, past_match)
};

struct TellSetup {
    MatchSetup setup;

    LOCKSTOW_SERIALIZE(setup)
};

/// Starts an observer's feed at `frame`.
struct Welcome {
    std::uint64_t incarnation = 0;
    Roster roster;
    Frame frame;
    Hash running_hash = 0;
    SharedBytes snapshot;          ///< compressed; empty if the observer has that state already
    std::vector<InputRun> before;  ///< the frame before, which later inputs are coded against
    MatchId match = 0;
    std::optional<StoredResult> result;  ///< if the frame before ended the match

    LOCKSTOW_SERIALIZE(incarnation, roster, frame, running_hash, snapshot, before, match, result)
};

/// Two clocks in milliseconds, from which the receiver gets the round trip.
struct Echo {
    std::uint16_t sent = 0;
    std::uint16_t returned = 0;  ///< the receiver's last `sent` plus the time it was held; 0 for none

    LOCKSTOW_SERIALIZE(sent, returned)
};

/// Goes both ways between an observer and the host, unreliably.
struct Heartbeat {
    std::uint64_t incarnation = 0;
    std::uint8_t sequence = 0;
    Echo echo;
    std::uint32_t welcomes = 0;  ///< how many the observer has taken in on this incarnation
    Frame frame;                 ///< how far the observer has run

    LOCKSTOW_SERIALIZE(incarnation, sequence, echo, welcomes, frame)
};

/// How often a member has regrouped. It tells what a leader says now from what it said before it was cut off.
using Attempt = std::uint32_t;

struct Prepare {
    View view = 0;
    Mask excluded = 0;
    std::uint32_t margin_frames = 0;
    Attempt attempt = 0;

    LOCKSTOW_SERIALIZE(view, excluded, margin_frames, attempt)
};

/// Until the next view, the sender takes nothing from the excluded, runs no frame from `fence` on, and counts no more
/// frames as vouched for.
struct Promise {
    View view = 0;
    Mask excluded = 0;
    Frame fence;
    Frame vouched;
    std::vector<InputRun> tails;  ///< what it holds from the excluded
    Attempt attempt = 0;          ///< the leader's

    LOCKSTOW_SERIALIZE(view, excluded, fence, vouched, tails, attempt)
};

/// Peers that ran a frame alike.
struct Side {
    std::vector<PeerId> peers;
    Bytes evidence;  ///< a compressed `FrameEvidence`

    LOCKSTOW_SERIALIZE(peers, evidence)
};

struct DesyncVerdict {
    Frame frame;
    std::vector<Side> sides;  ///< the first is the one that stands
    bool majority = false;
    Hash running_hash = 0;               ///< that side's, at the frame where all have stopped
    SharedBytes snapshot;                ///< likewise, compressed; empty if the match stops
    Frame snapshot_frame;                ///< that frame, or an earlier one if the match has ended there for that side
    std::optional<StoredResult> result;  ///< how it has ended

    LOCKSTOW_SERIALIZE(frame, sides, majority, running_hash, snapshot, snapshot_frame, result)
};

struct Commit {
    Roster roster;
    Frame base;                    ///< every member has confirmed the same frames up to here
    std::vector<InputRun> inputs;  ///< from there on, for every seat
    std::optional<DesyncVerdict> verdict;

    LOCKSTOW_SERIALIZE(roster, base, inputs, verdict)
};

/// The receiver is out of the match.
struct Dismiss {
    std::uint64_t incarnation = 0;
    bool with_leader = false;  ///< so is the sender, for want of votes
    LeaveReason reason = LeaveReason::lost;
    Attempt attempt = 0;

    LOCKSTOW_SERIALIZE(incarnation, with_leader, reason, attempt)
};

/// From a member that was cut off and looks for the others, and in answer to one. It is sent unreliably.
struct Regroup {
    std::uint64_t incarnation = 0;
    View view = 0;
    Attempt attempt = 0;
    bool playing = false;          ///< the sender is back in the match, or never left it
    bool counts_receiver = false;  ///< it has not excluded the receiver

    LOCKSTOW_SERIALIZE(incarnation, view, attempt, playing, counts_receiver)
};

struct Leave {
    std::uint64_t incarnation = 0;
    Frame vouched;

    LOCKSTOW_SERIALIZE(incarnation, vouched)
};

/// What a member wants the host to change.
struct Request {
    std::optional<bool> paused;
    std::optional<std::uint32_t> speed_percent;
    bool desync_search = false;

    LOCKSTOW_SERIALIZE(paused, speed_percent, desync_search)
};

/// The running hash after each frame from the view's base to its stop. Past the match's end, the last is repeated.
struct HashHistory {
    View view = 0;
    std::vector<Hash> running_hashes;

    LOCKSTOW_SERIALIZE(view, running_hashes)
};

struct EvidenceRequest {
    View view = 0;
    Frame frame;
    bool with_snapshot = false;

    LOCKSTOW_SERIALIZE(view, frame, with_snapshot)
};

struct Evidence {
    View view = 0;
    Bytes frame;  ///< a compressed `FrameEvidence`; empty if it is no longer held
    SharedBytes snapshot;
    Frame snapshot_frame;
    std::optional<StoredResult> result;  ///< if the snapshot is of a match that has ended

    LOCKSTOW_SERIALIZE(view, frame, snapshot, snapshot_frame, result)
};

using Message = std::variant<Hello, Refused, AskSetup, TellSetup, Welcome, Heartbeat, Prepare, Promise, Commit, Dismiss,
                             Leave, Request, HashHistory, EvidenceRequest, Evidence, OtherMatch, Regroup, HostIs>;

void write_message(ByteWriter& out, const Message& message);
/// The same, but a long snapshot is left out, and given back.
SharedPart write_without_snapshot(ByteWriter& out, const Message& message);
/// A greeting in another version of the protocol comes back with only its version filled in.
std::optional<Message> read_message(ByteSpan bytes);

Status compare_protocols(std::uint32_t theirs);

/// What a peer is told that was dropped for that reason.
const char* dismissal_text(LeaveReason reason);

/// Names the first thing that differs.
Status compare_terms(const Terms& host, const Terms& joiner);

/// One who was in the match asks to come back for this many times `drop_after`. By default that outlasts an outage of a
/// minute.
inline constexpr int rejoin_patience = 15;

inline constexpr std::size_t max_snapshot_size = std::size_t{512} << 20U;
/// Leaves room for the rest of the message.
inline constexpr std::size_t max_compressed_snapshot_size = max_message_size - (std::size_t{1} << 20U);

}  // namespace lockstow::net
