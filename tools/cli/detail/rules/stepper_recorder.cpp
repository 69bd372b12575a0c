#include <lockstow/cli/detail/rules/stepper_recorder.hpp>

namespace lockstow::cli::rules {

void StepperRecorder::began(scenario::Stepper& stepper) {
    const MatchSetup setup = stepper.match_setup();
    ReplayHeader header = ReplayHeader::of(stepper.game(), setup);
    header.has_changes = true;
    seats_.resize(setup.players);
    recorder_.emplace(memory_sink(bytes_), std::move(header), stepper.game().store());
}

void StepperRecorder::frame_ended(scenario::Stepper& stepper) {
    seats_[0].bytes = stepper.game().store().latest_logs().commands.span();
    recorder_->record(std::span<const Input>(seats_));
}

void StepperRecorder::ended(scenario::Stepper& /*stepper*/) {
    status_ = recorder_->finish();
    recorder_.reset();
}

Status StepperRecorder::write(const std::string& path) const {
    if (!status_) return status_.error().in(path);
    return replace_file(path, bytes_);
}

Result<std::string> StepperRecorder::add(const std::string& path) const {
    if (!status_) return status_.error().in(path);
    return add_file(path, bytes_);
}

}  // namespace lockstow::cli::rules
