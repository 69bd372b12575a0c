#pragma once

#include <lockstow/net/transport.hpp>
#include <lockstow/sim/core/game.hpp>

#include <chrono>

namespace lockstow {

/// The most bytes in one player's input for one frame.
inline constexpr std::size_t max_input_size = 8192;
/// The limit for each of the input delay, the prediction window and runahead.
inline constexpr std::uint32_t max_delay_frames = 60;
inline constexpr std::uint32_t min_speed_percent = 10;
inline constexpr std::uint32_t max_speed_percent = 800;

enum class Links : std::uint8_t {
    direct,  ///< players send to each other, and through the host only while a direct link fails
    relay,   ///< everything goes through the host, and the match cannot outlive it
};
constexpr std::array<std::string_view, 2> enum_names(Links /*tag*/) { return {"direct", "relay"}; }

/// After the notice of a desync the match stops, or the peers that differ load the majority's state, else the host's.
enum class OnDesync : std::uint8_t { stop, resynchronise };
constexpr std::array<std::string_view, 2> enum_names(OnDesync /*tag*/) { return {"stop", "resynchronise"}; }

/// Who may do a thing. `host` is whoever hosts at the time, and `players` includes the host.
enum class Allowed : std::uint8_t { no_one, host, players };
constexpr std::array<std::string_view, 3> enum_names(Allowed /*tag*/) { return {"no one", "host", "players"}; }

/// What the first host decides for the whole match.
struct MatchPolicy {
    Links links = Links::direct;
    OnDesync on_desync = OnDesync::stop;
    /// Nobody votes or times out: `Session::set_roster` says who plays.
    bool roster_from_server = false;
    std::uint16_t max_spectators = 64;
    /// The host holds all that it sends to spectators back for this long, so that they cannot help a player. Up to 600.
    std::uint16_t spectator_delay_seconds = 0;
    /// Who may pause, and end anyone's pause.
    Allowed may_pause = Allowed::players;
    Allowed may_change_speed = Allowed::host;
    /// The time that each guest's pauses and low speeds may cost the match, in all. The host has no limit.
    std::uint32_t pause_seconds = 120;
    /// A guest that holds the match below this share of its speed for `slow_seconds` is dropped, and the second time
    /// barred. Up to 90; with 0 nobody is.
    std::uint8_t slow_percent = 50;
    std::uint16_t slow_seconds = 10;

    LOCKSTOW_SERIALIZE(links, on_desync, roster_from_server, max_spectators, may_pause, may_change_speed, pause_seconds,
                       slow_percent, slow_seconds, spectator_delay_seconds)
};

/// A final frame. `inputs` is a view, valid only during the call that it is passed to.
struct ConfirmedFrame {
    Frame frame;
    Inputs inputs;
    Hash hash = 0;  ///< of the state after it
};

/// One peer's choices. A session copies them when it is made.
struct SessionSettings {
    /// Seats on this machine. With none, a host is headless and anyone else is a spectator.
    std::uint8_t local_players = 1;
    /// How far the game may run on predicted input. 0 is lockstep. Peers need not agree.
    std::uint32_t prediction_frames = 8;
    /// Frames from a local input to the frame it is for. Without a value it is measured: all the time in
    /// lockstep, and with rollback at the start, when a player comes, and on `Session::measure_delay_again`.
    std::optional<std::uint32_t> delay_frames;
    /// Runs this many predicted frames further ahead, up to the delay, so that local input shows that much sooner.
    std::uint32_t runahead_frames = 0;
    /// How far the game may run past the last frame that every player has vouched for, from 64 to 4096. The store
    /// keeps at most as much history. Peers must agree.
    std::uint32_t history_frames = 128;
    /// A peer that is silent for this long is dropped.
    std::chrono::milliseconds drop_after{5000};
    /// No frame from this one on is run. The host's value applies to everyone.
    std::optional<Frame> end_frame;
    /// Where desync reports go. Empty for none.
    std::string report_folder = ".";
    /// After a restart, the last `Session::sent_commands()`, to be told which of them were lost.
    Bytes sent_commands;
    /// Called from `update` for each frame once every player has vouched for it, in order. The game's state may be
    /// further on. It must not call the session.
    std::function<void(const ConfirmedFrame&)> on_confirmed;
    /// Each `update` runs one frame, unless the match is stalled or paused, and the game keeps the time: see
    /// `Session::slowdown`.
    bool one_frame_per_update = false;

    // Only the values set on the first host apply.

    MatchPolicy policy;
    /// The match starts once this many seats are taken. Without a value, all of them.
    std::optional<std::uint8_t> players_to_start;
    /// For each seat, the peer that it is kept for, or none if anyone may take it. The host must be named for
    /// `local_players` of them. Empty gives the seats out in order of arrival.
    std::vector<PeerId> seat_owners;
};

}  // namespace lockstow
