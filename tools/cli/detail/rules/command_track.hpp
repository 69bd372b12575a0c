#pragma once

#include <lockstow/replay/playback.hpp>
#include <lockstow/scenario/detail/scenario.hpp>

namespace lockstow::cli::rules {

/// Plays what passed the rules' gate in any game's recording on a stepper, without the game.
class CommandTrack {
public:
    /// Stands before frame `from`, or at the start. `content_path` names content to use in place of the recording's.
    static Result<CommandTrack> open(const Replay& replay, const Engine& engine, std::optional<Frame> from = {},
                                     const std::optional<std::string>& content_path = {});

    [[nodiscard]] const Replay& replay() const { return replay_; }
    [[nodiscard]] scenario::Stepper& stepper() const { return *stepper_; }
    /// What makes a stepper that stands where this one does now.
    [[nodiscard]] scenario::StepperSetup setup_here() const;

    enum class Resync : std::uint8_t { follow, refuse };
    /// Runs the frames before `end`.
    Status play(Frame end, Resync resync, const ProgressCallback& progress = {});
    /// Runs the next frame from its command log, for a caller that has just had the game make that.
    Status play_next(const RecordedFrame& frame, ByteSpan commands) {
        return play_frame(frame, commands, Resync::follow);
    }

    /// The first frame played whose hash is not the recorded one.
    [[nodiscard]] std::optional<Frame> divergence() const { return divergence_; }
    /// A line that tells of the divergence, if there is one.
    [[nodiscard]] std::string divergence_note() const;
    /// The recording's hash of the rules, as of the last frame played.
    [[nodiscard]] Hash recorded_hash() const { return recorded_hash_; }

private:
    CommandTrack(const Replay& replay, ContentPtr content) : replay_(replay), content_(std::move(content)) {}

    Status start(const Engine& engine, const Keyframe& keyframe);
    Status play_frame(const RecordedFrame& frame, ByteSpan commands, Resync resync);

    Replay replay_;
    ContentPtr content_;
    std::string saved_with_;  ///< the recording's content, if `content_` is another
    std::unique_ptr<scenario::Stepper> stepper_;
    std::optional<FrameReader> reader_;
    std::optional<Playback> decoder_;  ///< in place of the reader, where only the game can turn inputs into commands
    std::optional<Frame> divergence_;
    Hash recorded_hash_ = 0;
};

/// For a scenario's `start` statement.
Result<scenario::StartState> read_start(const Engine& engine, const std::string& path, std::optional<Frame> frame);

}  // namespace lockstow::cli::rules
