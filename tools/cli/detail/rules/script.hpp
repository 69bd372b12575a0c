#pragma once

#include <lockstow/scenario/detail/stage.hpp>

namespace lockstow::cli::rules {

struct Cue {
    Frame frame;
    LoggedCommand step;
    Outcome outcome;              ///< as it last ran
    std::vector<StackId> stacks;  ///< those that then came to an actor or to the ground

    /// Takes note of what the step has just done in `world`.
    void ran(const World& world, const Outcome& result);
};

/// A stretch of play, held in memory so that it can be edited and run again. Its setup is known to open.
struct Script {
    scenario::StageSetup setup;
    Frame first;
    Frame end;  ///< one past its last frame
    std::vector<Cue> cues;

    [[nodiscard]] std::unique_ptr<scenario::Stage> open_stage() const {
        return std::move(*scenario::Stage::open(setup));
    }
    /// Runs `stage` on to just before frame `until`.
    void play(scenario::Stage& stage, Frame until) const;
    /// Leaves out frame `from` and all after it.
    void cut(Frame from);
};

/// Writes what runs on a stage into a script, which must outlive it.
class ScriptTaker final : public scenario::Watcher {
public:
    explicit ScriptTaker(Script& script) : script_(script) {}

    void began(scenario::Stage& stage) override { script_.first = script_.end = stage.world().frame(); }
    void after(scenario::Stage& stage, const LoggedCommand& step, const Outcome& outcome) override;
    void frame_ended(scenario::Stage& stage) override { script_.end = stage.world().frame(); }

private:
    Script& script_;
};

}  // namespace lockstow::cli::rules
