#pragma once

#include <lockstow/replay/playback.hpp>

namespace lockstow::detail {

/// Keeps an image of one side's state up to date, frame by frame.
class StateFollower {
public:
    /// The recorded state, from just before `from`. Without a change track it is known only at keyframes.
    static Result<StateFollower> of_recording(const Replay& replay, Frame from);
    /// The state that this build makes of a recording's inputs, from just before `from`.
    static Result<StateFollower> of_build(const Replay& replay, const Engine& engine, const PlayOptions& options,
                                          Frame from);

    /// Moves past the next frame, and gives it as it was recorded. Null at the end and after an error.
    const RecordedFrame* next();
    [[nodiscard]] const Status& status() const { return status_; }

    /// Null where the state is not known. Valid until `next`.
    [[nodiscard]] const StateImage* state() const { return state_ ? &*state_ : nullptr; }
    /// What led to `state` from the one before. Null if it was replaced as a whole. Valid until `next`.
    [[nodiscard]] const FrameChanges* changes() const { return changes_ ? &*changes_ : nullptr; }

private:
    explicit StateFollower(Replay replay) : replay_(std::move(replay)) {}

    Status follow_recording(const RecordedFrame& frame);
    Status follow_build(const RecordedFrame& frame);
    Status apply(FrameChanges changes);
    Status read_whole_state(FrameCount frames_run);

    Replay replay_;
    std::optional<FrameReader> reader_;
    std::optional<Playback> playback_;
    std::optional<StateImage> state_;
    std::optional<FrameChanges> changes_;
    Status status_;
};

}  // namespace lockstow::detail
