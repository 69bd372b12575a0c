#pragma once

#include <lockstow/replay/recorder.hpp>
#include <lockstow/scenario/detail/stage.hpp>

namespace lockstow::cli::rules {

/// Records a stage in memory, with the change track, so that a run that goes wrong leaves no file.
class StageRecorder final : public scenario::Watcher {
public:
    /// Once the stage has finished.
    Status write(const std::string& path) const;

    void began(scenario::Stage& stage) override;
    void frame_ended(scenario::Stage& stage) override;
    void ended(scenario::Stage& stage) override;

private:
    Bytes bytes_;
    std::optional<Recorder> recorder_;
    std::vector<Input> seats_;
    Status status_;
};

}  // namespace lockstow::cli::rules
