#pragma once

#include <lockstow/replay/playback.hpp>

namespace lockstow {

struct Verdict {
    std::uint32_t frames = 0;  ///< that agreed
    std::optional<Frame> first_bad_frame;
    std::string finding;  ///< what differed there

    [[nodiscard]] bool ok() const { return !first_bad_frame; }
};

/// Simulates a replay again, and compares every frame's hash. A replay that is damaged, or is of another game or
/// rules version, is an error. With `Track::commands`, it compares outcomes and the rules' own hash.
Result<Verdict> verify(const Replay& replay, const Engine& engine, const PlayOptions& options = {},
                       const ProgressCallback& progress = {});

}  // namespace lockstow
