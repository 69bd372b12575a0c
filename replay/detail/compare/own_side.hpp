#pragma once

#include <lockstow/replay/playback.hpp>

namespace lockstow::detail {

// What `record_own_side` tells `compare_with_side` in a side's metadata.
inline constexpr const char* side_note_prefix = "note ";
inline constexpr const char* side_layout_only = "layout proved";
inline constexpr const char* side_unproved = "unproved";

/// How far past a divergence to look for the states agreeing again.
inline constexpr std::uint32_t healing_frames = 600;

inline std::string healing_note(Frame frame) {
    return "The states agree again at frame " + std::to_string(frame.value) + ".";
}

/// Plays from the start up to and including `frame`, and notes the causes of that frame's writes to objects too.
Result<Playback> play_through(const Replay& replay, const Engine& engine, const PlayOptions& options, Frame frame);

/// The first keyframe after `frame` that the recording's own frames led to, with no resynchronisation between.
std::optional<FrameCount> keyframe_after(const Replay& replay, Frame frame);

}  // namespace lockstow::detail
