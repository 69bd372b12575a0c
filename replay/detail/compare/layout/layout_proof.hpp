#pragma once

#include <lockstow/replay/detail/compare/layout/state_follower.hpp>

namespace lockstow::detail {

enum class LayoutVerdict : std::uint8_t {
    proved,    ///< on every frame, the new state holds the whole old one
    differs,   ///< an old value is another in the new state
    unproved,  ///< some old values were not found, and may have changed
};

struct LayoutFinding {
    LayoutVerdict verdict = LayoutVerdict::proved;
    /// The first state that does not agree. Nothing if all do, as far as they can be compared.
    std::optional<FrameCount> first_bad;
    std::vector<std::string> notes;  ///< whole sentences
};

/// Two runs of one match, whose hashes differ.
struct LayoutQuestion {
    const Replay& old_side;
    /// Opens the new side just before a frame. Its state must be known on every frame.
    std::function<Result<StateFollower>(Frame)> open_new_side;
    Frame first;                   ///< the first frame that both have
    Frame from;                    ///< the hashes agree before this frame, unless it is `first`
    const Store* build = nullptr;  ///< a store of this build, if there is one, for the defaults of its tables
};

/// Finds out whether a change of layout is all that makes the hashes differ. On each frame it puts the new state into
/// the old layout, by one mapping for the whole match, and checks that against the recorded hash. So the old side needs
/// no change track. Inputs, events and commands are for the caller to compare.
Result<LayoutFinding> compare_layouts(const LayoutQuestion& question);

}  // namespace lockstow::detail
