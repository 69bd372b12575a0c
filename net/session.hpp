#pragma once

#include <lockstow/net/notices.hpp>
#include <lockstow/net/settings.hpp>
#include <lockstow/replay/files.hpp>
#include <lockstow/sim/core/event_feed.hpp>

namespace lockstow {

namespace net {
struct SessionImpl;
struct SetupQueryImpl;
}  // namespace net

enum class SessionState : std::uint8_t {
    joining,   ///< asking for a place, waiting for the match to start, or catching up with it
    playing,   ///< as a player or the host
    watching,  ///< as a spectator
    finished,  ///< the match has ended, and every player has vouched for its last frame
    desynced,  ///< stopped by a desync
    cut_off,
    refused,  ///< by the host, or for settings out of range
    left,
};
constexpr std::array<std::string_view, 8> enum_names(SessionState /*tag*/) {
    return {"joining", "playing", "watching", "finished", "desynced", "cut off", "refused", "left"};
}

/// Counts since the session was made.
struct SessionStats {
    std::uint32_t delay_frames = 0;    ///< the input delay now in force
    std::uint32_t spectators = 0;      ///< on the host: all who are admitted and have no seat yet
    std::uint64_t stalled_frames = 0;  ///< frames' worth of time lost waiting for others
    std::uint64_t rollbacks = 0;
    std::uint64_t rolled_back_frames = 0;
    std::uint64_t packets_sent = 0;
    std::uint64_t bytes_sent = 0;
    std::uint64_t packets_rejected = 0;  ///< malformed or oversized
};

/// The connection to one other peer, as measured lately.
struct LinkStats {
    PeerId peer;
    std::chrono::microseconds ping{};  ///< the round trip, without the waits for an update
    std::chrono::microseconds jitter{};
    std::uint32_t loss_percent = 0;
    Fixed frames_ahead;    ///< of that peer; negative when behind
    bool relayed = false;  ///< its packets go through the host
};

/// How far a long message, such as a snapshot, has come.
struct Download {
    std::uint64_t received_bytes = 0;
    std::uint64_t total_bytes = 0;
};

/// What a session's recording holds besides the match.
struct RecordOptions {
    /// Keeps every write with its cause, so that `bisect` needs no build of the game. It is slow and allocates.
    bool changes = false;
    std::map<std::string, std::string> metadata;  ///< the game's own, such as the map and the players' names
};

/// One peer of a match, in lockstep or with rollback. It runs the game, and owns no socket, thread or clock.
///
///     Session session(game, setup, transport);
///     while (session.active()) {
///         session.hold(0, bytes_of(read_pad()));
///         session.press(0, bytes_of(newly_pressed()));
///         session.update(now());
///         draw(game, session.frame_fraction());
///     }
class Session {
public:
    /// Hosts a match if the transport's host is itself, and joins one otherwise. `game` was made from `setup`, and its
    /// state as it is now is the starting state. It and the transport must outlive the session, and serve no other
    /// meanwhile. Settings out of range leave it `refused`, and `reason` says which.
    Session(Game& game, MatchSetup setup, Transport& transport, SessionSettings settings = {});
    Session(Session&& other) noexcept;
    Session& operator=(Session&& other) noexcept;
    /// Without `leave`, the others see a peer that has crashed, and the recording is marked incomplete.
    ~Session();

    /// Takes in packets, rolls back if it must, runs the frames that are due, and sends. Call it at least once a
    /// frame. `now` is from any steady clock. An exception from the game's `step` passes through, with that frame
    /// undone. The next update runs the frame again, and gives the notices and events of both.
    void update(std::chrono::microseconds now);
    /// Joins, drops and desyncs from the latest `update`. Read them after each one: they are valid until the next.
    [[nodiscard]] std::span<const Notice> notices() const;
    /// The game's events that the latest `update` predicted, confirmed or cancelled. Valid until the next one.
    [[nodiscard]] std::span<const FrameEvent> events() const;

    // Input. `local` counts this machine's players from 0.

    /// For `InputStyle::held`: the input for every frame from now on. Call it before `update`; the bytes are copied.
    /// False if it is too long or there is no such local player.
    bool hold(std::size_t local, ByteSpan input);
    /// For `InputStyle::held`: the bits of the input that are buttons and have gone down. Each is set in a frame even
    /// if `hold` has released it by then, and presses of one button get a frame each, with a release between. A button
    /// that has stayed down in `hold` since its last press is passed over, so the buttons that are down will do too.
    /// Call it beside `hold`; it is false in the same cases.
    bool press(std::size_t local, ByteSpan buttons);
    /// For `InputStyle::commands`: adds a command, and gives the frame that will apply it on every peer. Call it
    /// between updates; the bytes are copied. It fails without a seat, when the match is known to end before that
    /// frame, and when too much is waiting to be sent.
    Result<Frame> submit(std::size_t local, ByteSpan command);
    /// This machine's seats; empty until it has them. Valid until the next `update` or `rejoin`.
    [[nodiscard]] std::span<const Player> players() const;
    /// A copy of the commands that could still be lost. To survive a crash, store it after `submit` and before the next
    /// `update`, and give it back in `SessionSettings::sent_commands`.
    [[nodiscard]] Bytes sent_commands() const;

    // Where things stand. Ask at any time between updates; the answers hold until the next `update` or control call.

    /// Whether it is joining, playing or watching, or else how it ended.
    [[nodiscard]] SessionState state() const;
    /// Whether it is joining, playing or watching. Keep calling `update` while it is.
    [[nodiscard]] bool active() const { return state() <= SessionState::watching; }
    /// What `step` gave to `Game::end_match`, once the state is `finished`. It is the same on every peer. A match that
    /// ran to its `end_frame` has no winners.
    [[nodiscard]] std::optional<MatchResult> result() const;
    /// Why it was refused or cut off, for people; otherwise empty. Valid until the next `update` or control call.
    [[nodiscard]] const std::string& reason() const;
    /// The kind of that reason, for a program to act on.
    [[nodiscard]] ErrorCode reason_code() const;
    /// The next frame to run. The game's state is that of the one before, which may be predicted.
    [[nodiscard]] Frame frame() const;
    /// From 0 to 1: how far to draw from the state before the last frame towards the state after it. It is 1 while
    /// the match stands still, and on a display that refreshes once a frame.
    [[nodiscard]] Fixed frame_fraction() const;
    /// How long after the latest `update` the next frame is due, for a loop that sleeps.
    [[nodiscard]] std::chrono::microseconds until_next_frame() const;
    /// With `one_frame_per_update`: how much longer than a frame the game should take before the next `update`, to stay
    /// level with the others and at the match's speed. It is negative to hurry, and otherwise always 0.
    [[nodiscard]] std::chrono::microseconds slowdown() const;
    /// Frames before this one are final: every player has vouched for them.
    [[nodiscard]] Frame confirmed_frame() const;
    /// The hash of the state after the last final frame.
    [[nodiscard]] Hash confirmed_hash() const;
    /// The peer that hosts the match now; none until this peer has been admitted.
    [[nodiscard]] PeerId host() const;
    /// Whether the players have agreed on a pause. The last frames before it may still be to run.
    [[nodiscard]] bool paused() const;
    /// Whether this match went on from a `fork`.
    [[nodiscard]] bool forked() const;
    /// The reference lives as long as the session, and each `update` changes what it shows.
    [[nodiscard]] const SessionStats& stats() const;
    /// A new list of the links to each other player and the host; for a spectator, to the host.
    [[nodiscard]] std::vector<LinkStats> links() const;
    /// For a progress bar, while the match's state is on its way here: on joining, rejoining or resynchronising.
    [[nodiscard]] std::optional<Download> download() const;
    /// The bytes of long messages that have yet to reach other peers. `leave` hands them to the transport all at once,
    /// so if it queues little, go on calling `update` until this is 0.
    [[nodiscard]] std::uint64_t bytes_to_upload() const;

    // Control. Call these between updates, never from `step` or `on_confirmed`.

    /// Records each frame whose inputs are all known, from the next update, or from admission, until `leave` or another
    /// `record`. If a write fails, a `RecordingFailed` notice says so, and play goes on.
    void record(std::unique_ptr<Sink> sink, RecordOptions options = {});
    /// The same through a `file_sink`, which is made only once a frame is confirmed.
    Status record(const std::string& path, RecordOptions options = {});
    /// Puts a mark in the recording, on the frame that ran last. It is written when that frame is confirmed.
    void mark(std::string_view text);
    /// Hands the recording's sink every confirmed frame and every mark now, as before an app is suspended. A mark whose
    /// frame is not confirmed goes on the last that is. The error is the recording's.
    Status flush_recording();
    /// Changes `SessionSettings::delay_frames`, up to `max_delay_frames`, for this peer only.
    void set_delay(std::optional<std::uint32_t> frames);
    /// With rollback and no fixed delay: the next `update` takes the delay that the last seconds call for, and holds
    /// it. Call it where a change does no harm, as between rounds.
    void measure_delay_again();
    /// Asks for a pause or its end, as a player or the host. `Paused` or `Resumed` follows when all have agreed.
    /// False if this peer is not playing, or the `MatchPolicy` does not let it, as when its `pause_seconds` are used
    /// up.
    bool set_paused(bool paused);
    /// Asks for a speed from `min_speed_percent` to `max_speed_percent`, likewise. `SpeedChanged` follows.
    bool set_speed(std::uint32_t percent);
    /// On the host: sends a player or a spectator away, and frees their seats, also those kept for a player who is
    /// gone. The peer cannot `rejoin`, but may ask again with a new session.
    void drop(PeerId peer);
    /// On the host: the same, and the peer is refused for the rest of the match, by later hosts too.
    void bar(PeerId peer);
    /// With `MatchPolicy::roster_from_server`, tell every peer who may play or host. Those not listed are dropped, and
    /// nobody gets a seat before they are listed.
    void set_roster(std::vector<PeerId> peers);
    /// When cut off: asks to come back, to the same seats, and keeps asking for 15 times `drop_after`. If all were cut
    /// off, it resumes the match once enough of them have called this and can reach each other.
    void rejoin();
    /// When cut off as a player or host: plays on, with those who were cut off together and also fork.
    void fork();
    /// Call it last, however the match ended. It tells the others, so that nobody waits, and finishes the recording.
    /// Submitted commands still reach them. A new session on the same transport then waits for a rematch. The error is
    /// the recording's.
    Status leave();

private:
    friend class LobbyMatch;

    std::shared_ptr<Transport> kept_transport_;  ///< a lobby's match lasts as long as its session
    std::unique_ptr<net::SessionImpl> impl_;
};

/// Asks a host for its setup, for a game that learns the players, seed and settings only from there. Poll it before
/// making the game and the session.
class SetupQuery {
public:
    /// The transport must outlive the query, and no session may read from it meanwhile. `patience` is the silence after
    /// which it gives up. A long gap between two polls does not count.
    explicit SetupQuery(Transport& transport, std::chrono::milliseconds patience = std::chrono::seconds(10));

    /// Call it every frame or so, with the time from any steady clock. It gives nothing until there is an answer or an
    /// error. The setup is a copy, and comes without its content.
    std::optional<Result<MatchSetup>> poll(std::chrono::microseconds now);

private:
    std::shared_ptr<net::SetupQueryImpl> impl_;
};

}  // namespace lockstow
