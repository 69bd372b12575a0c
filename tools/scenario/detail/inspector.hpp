#pragma once

#include <lockstow/scenario/detail/ledger.hpp>
#include <lockstow/scenario/detail/stepper.hpp>

namespace lockstow::scenario {

struct Violation {
    enum class Kind : std::uint8_t { totals, state, events, grants, hash, snapshot, refusal, preview };

    Kind kind = Kind::state;
    Frame frame;
    std::string text;
};

/// Holds a stepper to the rules' invariants, and to two promises: a refusal changes nothing, and a preview gives the
/// outcome. Each step is checked on the actors that it touched, so its cost does not grow with the world.
class Inspector final : public Watcher {
public:
    /// The whole world is checked at the end, and after every `every` frames in which something happened.
    Inspector(const StepperSetup& setup, std::uint32_t every) : twin_(setup), every_(every) {}

    /// The first one found. Checking stops there.
    [[nodiscard]] const std::optional<Violation>& violation() const { return violation_; }

    void began(Stepper& stepper) override;
    void before(Stepper& stepper, const LoggedCommand& step) override;
    void after(Stepper& stepper, const LoggedCommand& step, const Outcome& outcome) override;
    void before_part(Stepper& stepper, const LoggedCommand& part) override;
    void after_part(Stepper& stepper, const LoggedCommand& part, const Outcome& outcome) override;
    void frame_ended(Stepper& stepper) override;
    void ended(Stepper& stepper) override { check_world(stepper); }

private:
    /// How much of an actor is checked. Each includes the one before.
    enum class Depth : std::uint8_t { state, events, grants };

    ActorMirror& mirror(ActorId actor);
    /// Checks a command that succeeded, or timers.
    void check_change(Stepper& stepper, const LoggedCommand& step, const Outcome& outcome);
    void check_refusal(Stepper& stepper);
    void check_actor(Stepper& stepper, ActorId actor, Depth depth);
    void check_world(Stepper& stepper);
    void check_twin(Stepper& stepper);
    void report(Violation::Kind kind, const std::string& text);

    Stepper twin_;  ///< loads a snapshot now and then, and runs the same frames for a while
    std::uint32_t every_;
    std::uint32_t busy_frames_ = 0;
    std::uint32_t twin_frames_left_ = 0;
    bool frame_is_busy_ = false;
    Frame frame_;
    Hash hash_before_ = 0;
    std::optional<Outcome> previewed_;
    ItemLedger ledger_;
    std::vector<ActorMirror> mirrors_;  ///< by actor
    ActorMirror fresh_;
    /// While a transaction runs, what to go back to if it is refused.
    std::optional<ItemLedger> ledger_before_;
    std::map<ActorId, ActorMirror> mirrors_before_;
    std::vector<Event> events_;
    std::vector<ActorId> touched_;
    std::optional<Violation> violation_;
};

}  // namespace lockstow::scenario
