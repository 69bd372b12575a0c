#pragma once

#include <lockstow/replay/playback.hpp>

namespace lockstow::detail {

enum class CompareLogs : std::uint8_t { no, yes };

/// Splits a replay at keyframes into as many parts as `options.jobs`, and plays them side by side. True if every frame
/// gave what was recorded, and each part ended in the state from which the next began.
///
/// False says nothing: the replay may be too short to split, or the game may keep state that a keyframe lacks. The
/// caller then plays it straight through, so a finding is the one that a single job gives. True is a little weaker than
/// a straight run: each load rebuilds indexes and caches, and so mends any that had gone stale.
bool agrees_in_parts(const Replay& replay, const Engine& engine, const PlayOptions& options, CompareLogs compare,
                     const ProgressCallback& progress);

}  // namespace lockstow::detail
