#pragma once

#include <lockstow/cli/detail/rules/command_track.hpp>
#include <lockstow/cli/verb.hpp>

namespace lockstow::cli::rules {

/// A stretch of a recording.
struct Stretch {
    CommandTrack track;
    Frame end;  ///< one past its last frame
};

/// What a stretch does where a damaged recording has lost frames.
enum class Losses : std::uint8_t { stop_at, pass_over };

/// The recording that `REPLAY` names, from `--from` to the frame that `last_option` names. `content_option` is the
/// option that names other content.
Result<Stretch> open_stretch(const Call& call, std::string_view last_option, std::string_view content_option,
                             Losses losses = Losses::stop_at);
/// The recording and any content that the call names.
std::vector<std::string> input_files(const Call& call);

}  // namespace lockstow::cli::rules
