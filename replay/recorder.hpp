#pragma once

#include <lockstow/replay/files.hpp>
#include <lockstow/replay/tracks.hpp>

namespace lockstow {

/// How much a recorder without a file keeps.
struct RecentLimits {
    std::uint32_t seconds = 300;                     ///< at least this much play, if it fits
    std::size_t max_bytes = std::size_t{64} << 20U;  ///< may be passed by a few snapshots and seconds
};

/// Records the frames of a store, in order, once they are final. It hands its sink a chunk for each second of play,
/// and without the change track it does not allocate in a steady frame.
///
/// No call fails in the game's face: after an error, such as a full disk, recording stops and `status` says why.
class Recorder {
public:
    /// Starts from the store's state as it is now, between frames. If that was written to since the last frame, this
    /// calls `Store::start`. The store must outlive the recorder.
    Recorder(std::unique_ptr<Sink> sink, ReplayHeader header, Store& store);
    /// Keeps only the last minutes, in memory, for `dump`.
    Recorder(RecentLimits limits, ReplayHeader header, Store& store);
    Recorder(Recorder&& other) noexcept;
    Recorder& operator=(Recorder&& other) noexcept;
    /// Writes what is left. Without `finish`, the replay is marked incomplete.
    ~Recorder();

    /// Records `frame`, which is `next_frame()` and is still in the store's history. Call it between frames. The store
    /// may have run ahead on predictions.
    void record(Frame frame, const Inputs& inputs);
    /// Records the frame that the store has just ended.
    void record(const Inputs& inputs);
    /// Call this right after the store has loaded a snapshot, as in a resynchronisation. The replay loads it too, and
    /// goes on from its frame. If that frame is behind `next_frame()`, the frames up to there are not recorded twice.
    void resync();
    /// Points at the last frame recorded.
    void mark(std::string_view text);

    /// A replay holds the first result that a frame gave to `Game::end_match`. Call this after that frame to replace
    /// it: with nothing if it is in dispute, or with one that came from elsewhere.
    void set_result(std::optional<MatchResult> result);

    /// Hands the sink all frames so far. Call it when the game pauses.
    void flush();
    /// Ends the replay as complete, and closes the sink.
    Status finish();
    /// Writes what a recorder with `RecentLimits` holds as a complete replay. Recording goes on.
    Status dump(Sink& sink);

    /// The frame that `record` expects next.
    [[nodiscard]] Frame next_frame() const;
    /// The first error, after which nothing more is recorded. It is cheap enough to check on every frame.
    [[nodiscard]] const Status& status() const;

private:
    friend class RollbackRecorder;
    struct State;

    std::unique_ptr<State> state_;
};

/// A recorder for a store inside someone else's rollback, which saves and restores the state by itself. It holds
/// frames back until they are confirmed.
class RollbackRecorder {
public:
    /// Takes over a recorder that has no frames yet.
    explicit RollbackRecorder(Recorder recorder) : recorder_(std::move(recorder)) {}

    /// Holds the frame that the store has just ended. Running a held frame again drops it and all after it.
    void record(const Inputs& inputs);
    /// Drops `frame` and all after it, which must not be confirmed.
    void rewind(Frame frame);
    /// Records the held frames up to and including `frame`.
    void confirm(Frame frame);

    /// For `mark`, `flush`, `finish`, `dump` and `status`.
    Recorder* operator->() { return &recorder_; }

private:
    struct Held {
        ByteWriter bytes;
        FrameChanges changes;
        std::optional<MatchResult> result;
    };

    Recorder recorder_;
    std::vector<Held> held_;  ///< the first `held_count_` are in use; the rest keep their memory
    std::size_t held_count_ = 0;
};

/// A short, complete replay with the change track, such as one side of a desync: `frames` follow on from `start`.
/// For this machine's side, pass `store.image(first)` and `StoredFrame::of` each frame. For a side whose outcomes and
/// events are unknown, clear `header.has_outcomes`.
Result<Bytes> write_excerpt(ReplayHeader header, const StateImage& start, std::span<const StoredFrame> frames);

}  // namespace lockstow
