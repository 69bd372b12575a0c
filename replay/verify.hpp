#pragma once

#include <lockstow/replay/playback.hpp>

namespace lockstow {

/// What playing a replay again found.
struct Verdict {
    std::uint64_t frames = 0;  ///< that agreed
    std::optional<Frame> first_bad_frame;
    std::string finding;  ///< what differed there

    [[nodiscard]] bool ok() const { return !first_bad_frame; }
};

/// Simulates a replay again, and compares every frame's hash. A replay that is damaged, or is of another game or
/// rules version, is an error. With `Track::commands`, it compares outcomes, events and the rules' own hash.
/// The name is in parentheses because Unreal has a macro `verify`.
Result<Verdict>(verify)(const Replay& replay, const Engine& engine, const PlayOptions& options = {},
                        const ProgressCallback& progress = {});

/// Runs a replay from any version under today's rules, and finds the first outcome or event that changed. Hashes may
/// differ; if they do and nothing else does, `finding` says so.
Result<Verdict> resimulate(const Replay& replay, const Engine& engine, const PlayOptions& options = {},
                           const ProgressCallback& progress = {});

}  // namespace lockstow
