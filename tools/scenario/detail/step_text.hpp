#pragma once

#include <lockstow/scenario/detail/stepper.hpp>

// A command as a line of a scenario has it, with what stands before and after.

namespace lockstow::scenario {

/// Whether the line goes on with `A save NAME`, which takes a frame but is not a step.
bool is_save(const text::Tokens& in);
/// Reads `[overrule[N,...]] [radius[R]] [by PLAYER|game] COMMAND`, where the command may be `timers`. It may also be
/// the first line of a transaction, `together ["LABEL"] [for A]`, which gives one that has no commands yet.
LoggedCommand read_step(const text::Vocabulary& words, text::Tokens& in);
/// Print it before it runs: who usually issues it depends on the state. Of a transaction, it is the first line.
std::string print_step(const text::Vocabulary& words, const LoggedCommand& step);

/// Reads a line between `together` and `end` into `whole`: `[overrule[N,...]] [radius[R]] [issuer[PLAYER|game]]
/// COMMAND`, or `game refuses REASON`. The world must be as the earlier lines leave it, as for `print_part`.
void read_part(const text::Vocabulary& words, text::Tokens& in, LoggedCommand& whole);
/// `player` is the one that the transaction is for.
std::string print_part(const text::Vocabulary& words, std::optional<Player> player, const LoggedCommand& part);
/// The line for the refusal that the game gave in a transaction; empty if it gave none.
std::string print_game_refusal(const LoggedCommand& step);
/// Who issues a command in a transaction for `player`, when the line does not say.
std::optional<Player> usual_issuer_in(const World& world, std::optional<Player> player, const Command& command);

/// Puts the step that is running into words for a reader. A watcher passes its calls on to this.
class StepNarrator {
public:
    void before(Stepper& stepper, const LoggedCommand& step);
    void before_part(Stepper& stepper, const LoggedCommand& part);
    void after_part(const Outcome& outcome);

    /// The command, or a transaction's first line.
    [[nodiscard]] const std::string& line() const { return line_; }
    /// Once `step` has run, each command of its transaction with its outcome.
    [[nodiscard]] Words parts(const LoggedCommand& step) const;

private:
    std::string line_;
    Words parts_;
    std::optional<Player> player_;
    bool refused_ = false;
};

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
