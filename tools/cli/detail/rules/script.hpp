#pragma once

#include <lockstow/scenario/detail/stepper.hpp>

namespace lockstow::cli::rules {

/// A step as the bytes that a log has for it. An hour of them unpacked would take over a hundred megabytes.
class PackedStep {
public:
    PackedStep(const LoggedCommand& step = {});

    [[nodiscard]] LoggedCommand unpacked() const;

private:
    std::string bytes_;  ///< most are short enough for a string to need no memory of its own
};

/// One step of a script, with its frame and what it did.
struct ScriptEntry {
    Frame frame;
    PackedStep step;
    Outcome outcome;              ///< as it last ran
    std::vector<StackId> stacks;  ///< those that then came to an actor or to the ground
    std::vector<ActorId> actors;  ///< those that it then spawned

    /// Takes note of what the step has just done in `world`.
    void ran(const World& world, const Outcome& result);
};

/// A stretch of play, held in memory so that it can be edited and run again. Its setup is known to open.
struct Script {
    scenario::StepperSetup setup;
    Frame first;
    Frame end;  ///< one past its last frame
    std::vector<ScriptEntry> entries;

    [[nodiscard]] std::unique_ptr<scenario::Stepper> open_stepper() const {
        return std::move(*scenario::Stepper::open(setup));
    }
    /// Runs `stepper` on to just before frame `until`.
    void play(scenario::Stepper& stepper, Frame until) const;
    /// Leaves out frame `from` and all after it.
    void cut(Frame from);
};

/// Writes what runs on a stepper into a script, which must outlive it.
class ScriptRecorder final : public scenario::Watcher {
public:
    explicit ScriptRecorder(Script& script) : script_(script) {}

    void began(scenario::Stepper& stepper) override { script_.first = script_.end = stepper.world().frame(); }
    void after(scenario::Stepper& stepper, const LoggedCommand& step, const Outcome& outcome) override;
    void frame_ended(scenario::Stepper& stepper) override { script_.end = stepper.world().frame(); }

private:
    Script& script_;
};

}  // namespace lockstow::cli::rules
