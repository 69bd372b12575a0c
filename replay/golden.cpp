#include <lockstow/replay/golden.hpp>
#include <lockstow/replay/recorder.hpp>

namespace lockstow {

namespace {

Status record_again(const std::string& path, const Engine& engine, Bytes& bytes) {
    const Result<Replay> replay = Replay::open(path);
    if (!replay) return replay.error();
    Result<Playback> playback = Playback::open(*replay, engine);
    if (!playback) return playback.error();
    ReplayHeader header = replay->header();
    header.game = playback->game().info();
    header.names = playback->game().naming()->names();
    header.has_outcomes = true;
    Recorder recorder(memory_sink(bytes), std::move(header), playback->game().store());

    auto mark = replay->marks().begin();
    while (const RecordedFrame* frame = playback->peek()) {
        if (!frame->resync.empty()) recorder.resync();
        playback->run();
        recorder.record(frame->inputs);
        for (; mark != replay->marks().end() && mark->frame <= frame->frame; ++mark) recorder.mark(mark->text);
    }
    return playback->status() ? recorder.finish() : playback->status();
}

}  // namespace

Result<Divergence> check_golden(const std::string& path, const Engine& engine, std::size_t jobs) {
    const Result<Replay> replay = Replay::open(path);
    if (!replay) return replay.error();
    if (!replay->complete())
        return Error{"it is incomplete, so it cannot serve as a golden", ErrorCode::damaged}.in(path);
    return bisect(*replay, engine, {.jobs = jobs});
}

Status bless_golden(const std::string& path, const Engine& engine) {
    // Through memory, because some systems cannot replace a file while it is open.
    Bytes bytes;
    const Status recorded = record_again(path, engine, bytes);
    return recorded ? replace_file(path, bytes) : recorded;
}

}  // namespace lockstow
