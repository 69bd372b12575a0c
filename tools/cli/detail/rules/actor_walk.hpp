#pragma once

#include <lockstow/cli/detail/report/painter.hpp>
#include <lockstow/cli/detail/rules/actor_tables.hpp>
#include <lockstow/cli/detail/rules/command_track.hpp>
#include <lockstow/scenario/detail/step_text.hpp>

namespace lockstow::cli::report {

/// Plays a recording's command track, and writes its commands, their events and what each actor holds to a timeline.
/// Where the rules do not give the recorded state, it loads that state, so that a desync is drawn as it happened.
class ActorWalk final : public Painter, public scenario::Watcher {
public:
    /// Null if the recording has no command track that the rules can run.
    static Result<std::unique_ptr<Painter>> open(const PainterSetup& setup);
    /// `recorded`, here and in `play`, is the recording's own state at that point, if that is known.
    ActorWalk(rules::CommandTrack track, const StateImage* recorded, Timeline& out);

    Status play(const RecordedFrame& frame, std::optional<ByteSpan> commands, const StateImage* recorded) override;
    [[nodiscard]] bool faithful() const override { return faithful_; }

    void began(scenario::Stepper& stepper) override;
    void before(scenario::Stepper& stepper, const LoggedCommand& step) override;
    void after(scenario::Stepper& stepper, const LoggedCommand& step, const Outcome& outcome) override;
    void before_part(scenario::Stepper& stepper, const LoggedCommand& part) override;
    void after_part(scenario::Stepper& stepper, const LoggedCommand& part, const Outcome& outcome) override;

private:
    void write_actors(const StateImage* recorded);
    void note_changes(const Event& event);

    rules::CommandTrack track_;
    Timeline& out_;
    ActorTables tables_;
    std::map<ActorId, ActorTables::Parts> touched_;
    scenario::StepNarrator narrator_;
    /// The recorded hash and this build's, when the recorded state was last loaded. They differ if the layout does.
    std::pair<Hash, Hash> loaded_hashes_;
    bool faithful_ = true;
};

}  // namespace lockstow::cli::report
