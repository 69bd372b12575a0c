#pragma once

#include <lockstow/scenario/detail/step_text.hpp>

namespace lockstow::scenario {

/// One command, one transaction, or one frame's timers, in words.
struct TracedStep {
    Frame frame;
    std::string command;
    std::string outcome;  ///< empty for timers
    Words parts;          ///< a transaction's commands, each with its outcome
    Words events;
    Words reasons;

    /// As whole lines.
    [[nodiscard]] std::string print() const;
};

struct TraceFilter {
    std::string actor;  ///< as commands name it; empty for all
    StackId stack;
};

/// Reports the steps of a stepper that have to do with what its filter names.
class Tracer final : public Watcher {
public:
    explicit Tracer(std::function<void(const TracedStep&)> report, TraceFilter filter = {})
        : report_(std::move(report)), filter_(std::move(filter)) {}

    /// An error if no actor so far has had the filter's name.
    Status check_actor(Stepper& stepper) const;

    void began(Stepper& stepper) override;
    void before(Stepper& stepper, const LoggedCommand& step) override;
    void after(Stepper& stepper, const LoggedCommand& step, const Outcome& outcome) override;
    void before_part(Stepper& stepper, const LoggedCommand& part) override;
    void after_part(Stepper& stepper, const LoggedCommand& part, const Outcome& outcome) override;

private:
    void note_names(const World& world, Command command);
    Result<ActorId> named_actor(Stepper& stepper) const;
    void find_actor(Stepper& stepper);
    [[nodiscard]] bool concerns(const Explanation& reason) const;
    [[nodiscard]] bool is_followed(ActorId actor) const { return filter_.actor.empty() || (actor && actor == actor_); }

    std::function<void(const TracedStep&)> report_;
    TraceFilter filter_;
    ActorId actor_;
    ActorId stack_holder_;
    ItemId stack_item_;
    bool names_actor_ = false;  ///< of the step that is running, as is the next
    bool names_stack_ = false;
    StepNarrator narrator_;
};

}  // namespace lockstow::scenario
