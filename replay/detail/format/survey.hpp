#pragma once

#include <lockstow/replay/detail/format/index.hpp>

// A survey reads every chunk of a replay, and goes on past damage. Each head has a checksum of its own, so the next
// sound one can be found by trying every byte. Nothing in a chunk says which recording it is from, so the survey stops
// at any sign of another: a second header, or frames that go back in time.

namespace lockstow::detail {

/// Consecutive frames that can all be read.
struct SoundRun {
    FrameSpan frames;
    bool has_changes = false;
    bool follows = false;  ///< nothing that bears on the state is lost between the run before, or the start, and this
};

struct Survey {
    std::vector<Error> faults;  ///< empty for a sound file, even one that is cut short
    Holes holes;
    std::vector<SoundRun> runs;
    std::vector<Keyframe> keyframes;
    std::vector<SeekPoint> seek_points;
    std::vector<Mark> marks;
    Ending ending;
    Frame known_end;  ///< the file held frames up to here
    bool may_hold_more = false;
    bool complete = false;

    /// `replay` has its header, and its index if the file has one. An error is from the system.
    static Result<Survey> of(const OpenReplay& replay);
};

/// Replaces the index of a damaged `replay` with one of the frames that have what a reader `needs`. `factory`, which
/// may be empty, can stand in for a lost starting state.
Status keep_what_is_sound(OpenReplay& replay, Survey survey, Needs needs, const GameFactory& factory);

}  // namespace lockstow::detail
