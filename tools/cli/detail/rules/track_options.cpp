#include <lockstow/cli/detail/rules/track_options.hpp>
#include <lockstow/cli/detail/verbs/verbs.hpp>

#include <fmt/format.h>

namespace lockstow::cli::rules {

Result<Stretch> open_stretch(const Call& call, std::string_view last_option, std::string_view content_option,
                             Losses losses) {
    const Result<Replay> replay = verbs::open_replay(call, call.text("REPLAY"));
    if (!replay) return replay.error();
    Frame from = call.has("--from") ? Frame{call.number<std::uint32_t>("--from")} : replay->first_frame();
    Frame end = replay->end_frame();
    if (call.has(last_option)) {
        const Frame last{call.number<std::uint32_t>(last_option)};
        if (last < from)
            return Error{fmt::format("{} {} is before frame {}", last_option, last.value, from.value),
                         ErrorCode::bad_argument};
        end = std::min(end, last + 1);
    }
    if (const Damage* const damage = replay->damage()) {
        const Frame asked = from;
        if (const auto lost = damage->loss_at(from)) from = lost->end;
        if (from >= end && from != asked) return replay->missing(asked);
        for (const FrameSpan& lost : damage->lost) {
            if (lost.first > from && (losses == Losses::stop_at || lost.end >= end)) end = std::min(end, lost.first);
        }
    }
    std::optional<std::string> content;
    if (call.has(content_option)) content = call.text(content_option);
    Result<CommandTrack> track = CommandTrack::open(*replay, call.program().engine, from, content);
    if (!track) return track.error();
    return Stretch{std::move(*track), end};
}

std::vector<std::string> input_files(const Call& call) {
    std::vector<std::string> files = call.texts("--content");
    files.push_back(call.text("REPLAY"));
    return files;
}

}  // namespace lockstow::cli::rules
