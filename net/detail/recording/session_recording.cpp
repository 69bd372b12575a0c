#include <lockstow/net/detail/recording/session_recording.hpp>

namespace lockstow::net {

namespace {

/// Keeps what it is given in memory, and makes its file only once `wanted` is true.
class DeferredFileSink final : public Sink {
public:
    DeferredFileSink(std::string path, const bool& wanted) : path_(std::move(path)), wanted_(wanted) {}

    Status write(ByteSpan bytes) override {
        if (file_) return file_->write(bytes);
        early_.insert(early_.end(), bytes.begin(), bytes.end());
        if (!wanted_) return {};
        Result<std::unique_ptr<Sink>> opened = file_sink(path_);
        if (!opened) return opened.error();
        file_ = std::move(*opened);
        return file_->write(std::exchange(early_, {}));
    }
    Status close() override { return file_ ? file_->close() : Status(); }

private:
    std::string path_;
    const bool& wanted_;
    Bytes early_;
    std::unique_ptr<Sink> file_;
};

}  // namespace

void SessionRecording::request(std::unique_ptr<Sink> sink, RecordOptions options) {
    sink_ = std::move(sink);
    options_ = std::move(options);
}

Status SessionRecording::request(const std::string& path, RecordOptions options) {
    Status usable = check_file_sink(path);
    if (usable) request(std::make_unique<DeferredFileSink>(path, has_frames_), std::move(options));
    return usable;
}

void SessionRecording::start(Game& game, const MatchSetup& setup) {
    if (recorder_) note_failure(finish_recorder({}));
    has_frames_ = failed_ = false;
    ReplayHeader header = ReplayHeader::of(game, setup);
    header.has_changes = options_.changes;
    header.metadata = std::move(options_.metadata);
    recorder_.emplace(std::move(sink_), std::move(header), game.store());
}

void SessionRecording::record(Frame frame, const Inputs& inputs) {
    if (!recorder_) return;
    has_frames_ = true;
    write_marks(frame);
    recorder_->record(frame, inputs);
    write_marks(frame + 1);
}

void SessionRecording::resync() {
    if (recorder_) recorder_->resync();
}

void SessionRecording::mark(Frame next, std::string_view text) {
    if (recorder_ || requested()) waiting_marks_.emplace_back(next, text);
    if (recorder_) write_marks(recorder_->next_frame());
}

void SessionRecording::write_marks(Frame until) {
    if (requested()) return;
    auto mark = waiting_marks_.begin();
    for (; mark != waiting_marks_.end() && mark->first <= until; ++mark) recorder_->mark(mark->second);
    waiting_marks_.erase(waiting_marks_.begin(), mark);
}

void SessionRecording::flush_frames() {
    if (recorder_) recorder_->flush();
}

Status SessionRecording::flush() {
    if (!recorder_) return {};
    write_marks(max_frames_run);
    recorder_->flush();
    return recorder_->status();
}

Status SessionRecording::finish(const std::optional<MatchResult>& result) {
    sink_.reset();
    if (!recorder_) return {};
    write_marks(max_frames_run);
    return finish_recorder(result);
}

Status SessionRecording::finish_recorder(const std::optional<MatchResult>& result) {
    recorder_->set_result(result);
    Status finished = recorder_->finish();
    recorder_.reset();
    return finished;
}

void SessionRecording::note_failure(const Status& status) {
    if (!status && !std::exchange(failed_, true)) untold_ = {status.error().message, status.error().code};
}

std::optional<RecordingFailed> SessionRecording::take_failure() {
    if (recorder_ && !untold_) note_failure(recorder_->status());
    return std::exchange(untold_, std::nullopt);
}

}  // namespace lockstow::net
