#pragma once

#include <lockstow/cli/detail/report/state_writer.hpp>
#include <lockstow/replay/playback.hpp>

namespace lockstow::cli::report {

/// Follows a recording's state frame by frame, and writes its fields, inputs and the game's own events to a timeline.
/// The state comes from the change track; else from this build's game, while that gives the recorded hashes; else from
/// keyframes alone.
class StateWalk {
public:
    StateWalk(const Replay& replay, const Engine& engine, Timeline& out);

    /// Stands before frame `from`, and writes the whole state.
    Status start(Frame from);
    /// Says that a `Painter` lists this recording's commands.
    void leave_commands_to_painter() { painted_ = true; }
    /// Takes the next frame that is before `end`. Null if there is none, and after an error.
    const RecordedFrame* step(Frame end);
    [[nodiscard]] const Status& status() const { return status_; }

    /// The recorded state, or null where it is not known.
    [[nodiscard]] const StateImage* state() const { return unknown_because_.empty() ? &state_ : nullptr; }
    [[nodiscard]] const std::string& unknown_because() const { return unknown_because_; }
    /// The last frame's command log, if this build's game ran that frame and the recording holds only its inputs.
    [[nodiscard]] std::optional<ByteSpan> commands() const { return commands_; }
    [[nodiscard]] Hash hash() const { return state_.hash; }

private:
    Status load(ByteSpan snapshot);
    Status load(const Keyframe& keyframe);
    Status follow(const RecordedFrame& frame);
    Status apply(const FrameChanges& changes);
    void write_inputs(const RecordedFrame& frame);
    void write_events(ByteSpan events);

    const Replay& replay_;
    Timeline& out_;
    std::shared_ptr<const Naming> naming_;
    std::unique_ptr<Game> game_;  ///< null for another game's recording
    std::optional<FrameReader> reader_;
    StateImage state_;
    StateWriter writer_{state_, *naming_, out_};
    std::optional<ByteSpan> commands_;
    std::string unknown_because_;
    std::array<std::string, max_players> last_inputs_;
    bool writing_ = false;
    bool painted_ = false;
    Status status_;
};

}  // namespace lockstow::cli::report
