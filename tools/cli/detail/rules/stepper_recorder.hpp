#pragma once

#include <lockstow/replay/recorder.hpp>
#include <lockstow/scenario/detail/stepper.hpp>

namespace lockstow::cli::rules {

/// Records a stepper in memory, with the change track, so that a run that goes wrong leaves no file.
class StepperRecorder final : public scenario::Watcher {
public:
    /// Once the stepper has finished.
    Status write(const std::string& path) const;
    /// The same through `add_file`.
    Result<std::string> add(const std::string& path) const;

    void began(scenario::Stepper& stepper) override;
    void frame_ended(scenario::Stepper& stepper) override;
    void ended(scenario::Stepper& stepper) override;

private:
    Bytes bytes_;
    std::optional<Recorder> recorder_;
    std::vector<Input> seats_;
    Status status_;
};

}  // namespace lockstow::cli::rules
