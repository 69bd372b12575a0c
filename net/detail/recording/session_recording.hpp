#pragma once

#include <lockstow/net/session.hpp>
#include <lockstow/replay/recorder.hpp>

namespace lockstow::net {

/// A session's recording, from the call that asks for it to its end. Without one, its calls do nothing.
class SessionRecording {
public:
    SessionRecording() = default;
    SessionRecording(const SessionRecording&) = delete;
    SessionRecording& operator=(const SessionRecording&) = delete;

    /// Asks for a recording, which `start` begins.
    void request(std::unique_ptr<Sink> sink, RecordOptions options);
    /// The same for a file, which is left alone until a frame is recorded. For a peer that is refused, or a host whom
    /// nobody joins, that is never.
    Status request(const std::string& path, RecordOptions options);
    [[nodiscard]] bool requested() const { return sink_ != nullptr; }
    /// Finishes any earlier recording, and begins the requested one. The game must be in its confirmed state.
    void start(Game& game, const MatchSetup& setup);

    void record(Frame frame, const Inputs& inputs);
    /// Call it after the store has loaded a snapshot.
    void resync();
    /// Marks the frame before `next`, once that is recorded.
    void mark(Frame next, std::string_view text);
    /// Hands the sink the frames so far.
    void flush_frames();
    /// The same, and marks that still wait go on the last of those frames.
    Status flush();
    /// `result` is the one that all have vouched for, if any.
    Status finish(const std::optional<MatchResult>& result);

    /// The error that stopped a recording, once.
    std::optional<RecordingFailed> take_failure();

private:
    Status finish_recorder(const std::optional<MatchResult>& result);
    void write_marks(Frame until);
    void note_failure(const Status& status);

    std::unique_ptr<Sink> sink_;
    RecordOptions options_;
    bool has_frames_ = false;
    std::optional<Recorder> recorder_;
    std::vector<std::pair<Frame, std::string>> waiting_marks_;
    bool failed_ = false;
    std::optional<RecordingFailed> untold_;
};

}  // namespace lockstow::net
