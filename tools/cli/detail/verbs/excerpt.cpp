#include <lockstow/cli/detail/verbs/verbs.hpp>
#include <lockstow/replay/recorder.hpp>

#include <fmt/format.h>

namespace lockstow::cli::verbs {

namespace {

Result<Report> run_excerpt(const Call& call) {
    const std::string& output = call.text("--output");
    if (Status safe = check_not_an_input(output, call.texts("REPLAY")); !safe) return safe.error();
    const Result<Replay> replay = open_replay(call, call.text("REPLAY"));
    if (!replay) return replay.error();
    const Frame from = std::max(Frame{call.number<std::uint32_t>("--from")}, replay->first_frame());
    const Frame end = call.has("--to") ? Frame{call.number<std::uint32_t>("--to") + 1} : replay->end_frame();
    if (const auto lost = replay->damage() != nullptr ? replay->damage()->loss_at(from) : std::nullopt;
        lost && (end <= lost->end || from >= replay->end_frame())) {
        return replay->missing(from);
    }
    if (from >= std::min(end, replay->end_frame()))
        return Error{"it has no frames in that range", ErrorCode::not_found}.in(replay->name());
    Result<Playback> playback = Playback::open(*replay, call.program().engine);
    if (!playback) return playback.error();
    auto sink = atomic_file_sink(output);
    if (!sink) return sink.error();

    ReplayHeader header = replay->header();
    header.has_changes = true;
    header.has_outcomes = true;
    std::optional<Recorder> recorder;
    std::uint64_t frames = 0;
    auto mark = replay->marks().begin();
    const ProgressCallback progress = call.progress("recording");
    // From the start rather than from a keyframe, so that a game that is not whole after a load shows what it did.
    for (const RecordedFrame* frame = playback->peek(); frame != nullptr && frame->frame < end;
         frame = playback->peek()) {
        if (recorder && !frame->resync.empty()) recorder->resync();
        if (!recorder && frame->frame >= from) recorder.emplace(std::move(*sink), header, playback->game().store());
        playback->run();
        if (!playback->agrees_with(*frame)) {
            return Error{fmt::format("{}: this build does not give the recorded state at frame {}; `bisect` says why",
                                     replay->name(), frame->frame.value),
                         ErrorCode::mismatch};
        }
        progress(frame->frame.value, end.value);
        if (!recorder) continue;
        recorder->record(frame->inputs);
        for (; mark != replay->marks().end() && mark->frame <= frame->frame; ++mark) {
            if (mark->frame == frame->frame) recorder->mark(mark->text);
        }
        ++frames;
    }
    if (!playback->status()) return playback->status().error();
    if (!recorder) return Error{"it has no frames in that range", ErrorCode::not_found}.in(replay->name());
    recorder->set_result(recorder->next_frame() == replay->end_frame() ? replay->result() : std::nullopt);
    if (Status finished = recorder->finish(); !finished) return finished.error();
    Report report{Exit::ok, fmt::format("{}: {}, with changes\n", output, counted(frames, "frame")),
                  Json::object().set("frames", frames)};
    return noting_incomplete(std::move(report), {*replay}, Exit::ok);
}

}  // namespace

Verb excerpt() {
    return {"excerpt",
            "Record some frames of a recording again, with the change track; salvage a damaged one",
            "excerpt match.lsr --from 1200 --to 1260 -o moment.lsr",
            {replay_argument("REPLAY").required(), frame_option("--from", "The first frame").by_default("0"),
             frame_option("--to", "The last frame; by default, the recording's"),
             Option::text("-o,--output", "FILE", "The recording to write").required()},
            run_excerpt};
}

}  // namespace lockstow::cli::verbs
