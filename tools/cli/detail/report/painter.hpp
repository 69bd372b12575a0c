#pragma once

#include <lockstow/cli/detail/report/timeline.hpp>
#include <lockstow/cli/verb.hpp>

namespace lockstow::cli::report {

/// What a `Painter` is made from. All of it outlives the painter, except `recorded`.
struct PainterSetup {
    const Call& call;
    const Replay& replay;
    Frame from;                  ///< the first frame on the page
    const StateImage* recorded;  ///< the recording's state before that frame, if it is known
    Timeline& out;
    std::string& remark;  ///< for the page's reader, where there is no painter and one would be expected
};

/// Adds a picture of the game to a timeline, beside the fields that every game has.
class Painter {
public:
    virtual ~Painter() = default;

    /// Draws the next frame. `recorded` is the recording's own state after it, if that is known.
    /// `commands` is the frame's command log, if this build's game has just given it.
    virtual Status play(const RecordedFrame& frame, std::optional<ByteSpan> commands, const StateImage* recorded) = 0;
    /// Whether the picture, as last drawn, is that of the recording.
    [[nodiscard]] virtual bool faithful() const = 0;
};

}  // namespace lockstow::cli::report
