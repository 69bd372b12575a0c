#pragma once

#include <lockstow/scenario/detail/keyboard.hpp>

namespace lockstow::scenario {

struct Verdict {
    bool holds = true;
    std::string expected;
    std::string actual;
};

/// Judges `expect` statements. As a stepper's watcher, it gathers the events and reasons that they can ask about.
class Expectations final : public Watcher {
public:
    /// Reads what follows `expect`. If it is no expectation, `in` has failed.
    Verdict judge(Stepper& stepper, const Keyboard& keyboard, text::Tokens& in) const;

    /// Starts gathering afresh.
    void forget_events();
    /// Lets `expect hash` compare with this one by name.
    void remember(const std::string& name, Hash hash) { hashes_[name] = hash; }

    void began(Stepper& stepper) override { stepper.world().explain(true); }
    void after(Stepper& stepper, const LoggedCommand& step, const Outcome& outcome) override;

private:
    Verdict judge_records(Stepper& stepper, std::optional<ActorId> actor, text::Tokens& in) const;
    Verdict judge_hash(Stepper& stepper, text::Tokens& in) const;

    std::vector<Event> events_;
    std::vector<Explanation> reasons_;
    std::map<std::string, Hash> hashes_;
};

}  // namespace lockstow::scenario
