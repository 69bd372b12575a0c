#include <lockstow/cli/detail/rules/stage_recorder.hpp>

namespace lockstow::cli::rules {

void StageRecorder::began(scenario::Stage& stage) {
    const MatchSetup setup = stage.match_setup();
    ReplayHeader header = ReplayHeader::of(stage.game(), setup);
    header.has_changes = true;
    header.from_snapshot = stage.has_loaded();
    seats_.resize(setup.players);
    recorder_.emplace(memory_sink(bytes_), std::move(header), stage.game().store());
}

void StageRecorder::frame_ended(scenario::Stage& stage) {
    seats_[0].bytes = stage.game().store().latest_logs().commands.span();
    recorder_->record(std::span<const Input>(seats_));
}

void StageRecorder::ended(scenario::Stage& /*stage*/) {
    status_ = recorder_->finish();
    recorder_.reset();
}

Status StageRecorder::write(const std::string& path) const {
    if (!status_) return status_.error().in(path);
    return replace_file(path, bytes_);
}

}  // namespace lockstow::cli::rules
