#pragma once

#include <lockstow/scenario/detail/stepper.hpp>

// A command as a line of a scenario has it, with what stands before and after.

namespace lockstow::scenario {

/// Reads `[overrule[N,...]] [radius[R]] [by PLAYER|game] COMMAND`, where the command may be `timers`.
LoggedCommand read_step(const text::Vocabulary& words, text::Tokens& in);
/// Print it before it runs: who usually issues it depends on the state.
std::string print_step(const text::Vocabulary& words, const LoggedCommand& step);

/// What follows `->`. As it stands, it is met by any success but `waiting`.
struct ExpectedOutcome {
    enum class Kind : std::uint8_t { ok, waiting, refused, remainder, any };

    Kind kind = Kind::ok;
    std::optional<Refusal> reason;
    std::uint32_t remainder = 0;

    static ExpectedOutcome read(text::Tokens& in);

    [[nodiscard]] bool met_by(const Outcome& outcome) const;
    [[nodiscard]] std::string print() const;
};

constexpr auto enum_names(ExpectedOutcome::Kind /*kind*/) {
    return std::to_array<std::string_view>({"ok", "waiting", "refused", "remainder", "any"});
}

/// `print_outcome`, and for a refusal its sentence.
std::string describe_outcome(const Outcome& outcome);

}  // namespace lockstow::scenario
