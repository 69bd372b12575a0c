#pragma once

#include <lockstow/net/transport.hpp>
#include <lockstow/replay/tracks.hpp>
#include <lockstow/sim/core/wire.hpp>

namespace lockstow {

/// `frame` is the first with the player present.
struct PlayerJoined {
    Player player;
    PeerId peer;
    Frame frame;
};

enum class LeaveReason : std::uint8_t {
    lost,       ///< it fell silent or restarted, and its seat is kept
    left,       ///< it called `leave`
    sent_away,  ///< by the host's `drop` or `bar`
    too_slow,   ///< see `MatchPolicy::slow_percent`
};
constexpr std::array<std::string_view, 4> enum_names(LeaveReason /*tag*/) {
    return {"lost", "left", "sent away", "too slow"};
}

/// `frame` is the first with the player absent.
struct PlayerLeft {
    Player player;
    Frame frame;
    PeerId peer;
    LeaveReason reason = LeaveReason::lost;
};

/// The host has left or been dropped, and `host` has taken over.
struct HostChanged {
    PeerId host;
};

/// Every peer stops before `frame`.
struct Paused {
    Frame frame;
    PeerId peer;  ///< who asked
};

/// The pause is over, and `frame` is the next to run.
struct Resumed {
    Frame frame;
    PeerId peer;  ///< who asked; none if the time for the pause ran out
};

/// Frames from `frame` on run at `percent` of the game's rate.
struct SpeedChanged {
    Frame frame;
    std::uint32_t percent = 100;
    PeerId peer;  ///< who asked; none if the time for a low speed ran out
};

/// A player's machine has gone quiet, and will be dropped unless `LinkRestored` follows.
struct LinkInterrupted {
    PeerId peer;
};

/// A machine that had gone quiet is heard again.
struct LinkRestored {
    PeerId peer;
};

/// The game's state was replaced by another peer's, and `frame` is the next to run. No events lead up to it.
struct StateLoaded {
    Frame frame;
};

/// A command that this peer submitted.
struct SentCommand {
    Player player;
    Frame frame;  ///< as `Session::submit` returned it
    Bytes bytes;  ///< one command if the game has `split_input`, else all for that frame

    LOCKSTOW_SERIALIZE(player, frame, bytes)
};

/// On coming back to a match, or when it finishes: what this peer had submitted that the others never applied.
struct CommandsLost {
    std::vector<SentCommand> commands;
};

enum class DesyncKind : std::uint8_t {
    state,   ///< the same inputs gave different states
    inputs,  ///< the peers ran the frame with different inputs
};

/// What a peer got when it ran the bad frame again, from the same state and inputs.
enum class Rerun : std::uint8_t { not_run, same_result, other_result };
constexpr std::array<std::string_view, 3> enum_names(Rerun /*tag*/) {
    return {"not run", "same result", "other result"};
}

/// What one side of a desync says of itself.
struct DesyncSide {
    Rerun rerun = Rerun::not_run;
    std::string build;      ///< its `GameInfo::build`
    std::string toolchain;  ///< its compiler, platform and options

    LOCKSTOW_SERIALIZE(rerun, build, toolchain)
};

/// What running the bad frame again has shown.
enum class DesyncFinding : std::uint8_t {
    unknown,           ///< the inputs differ, or a side did not run it again
    outside_store,     ///< a side got another result, so the frame depends on state outside the store
    different_builds,  ///< each side got its own result again, and they run different builds
    machine_or_peer,   ///< each side got its own result again, and their builds are not known to differ
};
constexpr std::array<std::string_view, 4> enum_names(DesyncFinding /*tag*/) {
    return {"unknown", "outside the store", "different builds", "machine or peer"};
}

/// The first frame on which two peers differ. Side `a` is this peer's and `b` the other's; a spectator that had not
/// reached the frame gets the side that stands as `a`.
struct Desync {
    Frame frame;
    DesyncKind kind = DesyncKind::state;
    /// Bytes of an attached object that differ but have no name are given by their offsets, with values in hex.
    std::vector<FieldDifference> fields;
    /// The command or system that last wrote the first of those fields, or the player whose input differs. Empty if
    /// it cannot be known.
    std::string cause;
    /// Those who differ from a majority, if there is one.
    std::vector<PeerId> odd_peers;
    /// Two short replays, `a` then `b`, for `bisect` and `report`.
    std::vector<std::string> report_files;
    /// Why fields or files are missing, if they are.
    std::string problem;
    DesyncFinding finding = DesyncFinding::unknown;
    /// The finding in words, with what to look for. It may be empty if that is `unknown`.
    std::string explanation;
    std::array<DesyncSide, 2> sides;  ///< `a`, then `b`
};

/// This peer is out of the match, and may `rejoin` or `fork`.
struct CutOff {
    std::string reason;                   ///< for people
    ErrorCode code = ErrorCode::network;  ///< as `Session::reason_code` gives it
};

/// The recording has stopped, as on a full disk, and holds what was written before. Play goes on, and
/// `Session::record` can begin another.
struct RecordingFailed {
    std::string reason;  ///< for people
    ErrorCode code = ErrorCode::io;
};

/// A player's input is not the size of the type that the game reads it as, so `Inputs::as` gives nothing pressed. The
/// usual cause is a `hold` of another type. Every peer is told, once for each player.
struct WrongInputSize {
    Player player;
    Frame frame;
    std::size_t size = 0;
    std::size_t expected = 0;
};

/// Something that happened in a session. A notice owns what it holds, so a copy can be kept. An `AuditFault` comes
/// once, for the first write here that bypassed its table. Hashes and rollbacks miss such a write.
using Notice =
    std::variant<PlayerJoined, PlayerLeft, HostChanged, Paused, Resumed, SpeedChanged, LinkInterrupted, LinkRestored,
                 StateLoaded, CommandsLost, CutOff, Desync, AuditFault, RecordingFailed, WrongInputSize>;

/// In words, for a log. Only a desync takes more than one line.
std::string to_string(const Notice& notice);

/// `text` with its control characters replaced, for text from another machine that is bound for a terminal.
std::string printable(std::string_view text);

}  // namespace lockstow
