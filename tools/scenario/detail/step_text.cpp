#include <lockstow/scenario/detail/step_text.hpp>
#include <lockstow/sim/rules/text/command_text.hpp>

#include <algorithm>

namespace lockstow::scenario {
namespace {

bool take_bracketed(text::Tokens& in, std::string_view word) {
    return in.peek(1) == "[" && in.take(word) && in.take("[");
}

Answers read_answers(text::Tokens& in) {
    Answers answers;
    if (take_bracketed(in, "overrule")) {
        do {
            answers.overruled.push_back(in.number("a question's number"));
        } while (in.take(","));
        in.expect("]");
    }
    if (take_bracketed(in, "radius")) {
        answers.search_radius = in.decimal("a distance");
        in.expect("]");
    }
    return answers;
}

std::string print_answers(const Answers& answers) {
    std::string out;
    for (const std::uint32_t question : answers.overruled) {
        out += (out.empty() ? "overrule[" : ",") + std::to_string(question);
    }
    if (!out.empty()) out += "] ";
    if (answers.search_radius) out += "radius[" + to_string(*answers.search_radius) + "] ";
    return out;
}

std::optional<Player> read_issuer(text::Tokens& in) {
    return in.take("game") ? std::nullopt : std::optional(text::Vocabulary::read_player(in));
}

std::string print_issuer(std::optional<Player> player) { return player ? text::Vocabulary::print(*player) : "game"; }

std::string print_together(const text::Vocabulary& words, const LoggedCommand& step) {
    std::string out = step.player ? "by " + print_issuer(step.player) + " together" : "together";
    if (!step.transaction->label.empty()) out += ' ' + text::quote(step.transaction->label);
    if (step.transaction->actor) out += " for " + words.print(step.transaction->actor);
    return out;
}

}  // namespace

bool is_save(const text::Tokens& in) { return in.peek(1) == "save" && !text::is_keyword(in.peek()); }

LoggedCommand read_step(const text::Vocabulary& words, text::Tokens& in) {
    LoggedCommand step{.answers = read_answers(in)};
    if (in.take("timers")) return step;

    const bool issuer_named = in.take("by");
    if (issuer_named) step.player = read_issuer(in);
    if (in.take("together")) {
        if (!step.answers.empty()) in.fail("answers belong before the commands of a transaction");
        LoggedTransaction& transaction = step.transaction.emplace();
        if (in.at_quoted()) transaction.label = in.quoted("a label");
        if (in.take("for")) transaction.actor = words.read_actor(in);
        return step;
    }
    if (is_save(in)) in.fail("save is not a command, so nothing but & may come before it");
    step.command = text::read_command(words, in);
    if (!issuer_named) step.player = usual_issuer(words.world(), *step.command);
    return step;
}

std::string print_step(const text::Vocabulary& words, const LoggedCommand& step) {
    if (step.transaction) return print_together(words, step);
    std::string out = print_answers(step.answers);
    if (!step.command) return out + "timers";
    if (step.player != usual_issuer(words.world(), *step.command)) out += "by " + print_issuer(step.player) + ' ';
    return out + text::print_command(words, *step.command);
}

void read_part(const text::Vocabulary& words, text::Tokens& in, LoggedCommand& whole) {
    if (whole.transaction->refusal != Refusal::none) return in.fail("only end can follow game refuses");
    if (in.peek(1) == "refuses" && in.take("game")) {
        in.expect("refuses");
        whole.transaction->refusal = in.one_of<Refusal>("reason");
        return;
    }
    constexpr auto barred = std::to_array<std::string_view>(
        {"by", "&", "&&", "expect", "together", "wait", "settle", "game", "keys", "remember", "timers"});
    LoggedCommand part{.answers = read_answers(in)};
    if (std::find(barred.begin(), barred.end(), in.peek()) != barred.end())
        return in.fail(text::mention(in.peek()) + " cannot stand between together and end");
    if (is_save(in)) return in.fail(text::mention("save") + " cannot stand between together and end");
    if (in.cut_at_last("->")) return in.fail("a transaction has one outcome, which goes after end");

    const bool issuer_named = take_bracketed(in, "issuer");
    if (issuer_named) {
        part.player = read_issuer(in);
        in.expect("]");
    }
    part.command = text::read_command(words, in);
    if (!issuer_named) part.player = usual_issuer_in(words.world(), whole.player, *part.command);
    if (in.ok()) whole.steps.push_back(std::move(part));
}

std::string print_part(const text::Vocabulary& words, std::optional<Player> player, const LoggedCommand& part) {
    std::string out = print_answers(part.answers);
    if (part.player != usual_issuer_in(words.world(), player, *part.command))
        out += "issuer[" + print_issuer(part.player) + "] ";
    return out + text::print_command(words, *part.command);
}

std::string print_game_refusal(const LoggedCommand& step) {
    if (!step.transaction || step.transaction->refusal == Refusal::none) return {};
    return "game refuses " + std::string(name_of(step.transaction->refusal));
}

std::optional<Player> usual_issuer_in(const World& world, std::optional<Player> player, const Command& command) {
    return player && authority_of(command) == Authority::player ? player : usual_issuer(world, command);
}

void StepNarrator::before(Stepper& stepper, const LoggedCommand& step) {
    line_ = print_step(stepper.words(), step);
    parts_.clear();
    player_ = step.player;
    refused_ = false;
}

void StepNarrator::before_part(Stepper& stepper, const LoggedCommand& part) {
    parts_.push_back(print_part(stepper.words(), player_, part));
}

void StepNarrator::after_part(const Outcome& outcome) {
    parts_.back() += refused_ ? " -> not run" : " -> " + print_outcome(outcome);
    refused_ = !outcome;
}

Words StepNarrator::parts(const LoggedCommand& step) const {
    Words lines = parts_;
    if (std::string refusal = print_game_refusal(step); !refusal.empty()) lines.push_back(std::move(refusal));
    return lines;
}

ExpectedOutcome ExpectedOutcome::read(text::Tokens& in) {
    ExpectedOutcome expected{in.one_of<Kind>("outcome")};
    if (expected.kind == Kind::refused && !in.at_end()) expected.reason = in.one_of<Refusal>("reason");
    if (expected.kind == Kind::remainder) expected.remainder = in.number("a count");
    return expected;
}

bool ExpectedOutcome::met_by(const Outcome& outcome) const {
    switch (kind) {
        case Kind::ok: return outcome && !outcome.waiting;
        case Kind::waiting: return outcome && outcome.waiting;
        case Kind::refused: return !outcome && outcome.refusal == reason.value_or(outcome.refusal);
        case Kind::remainder: return outcome && outcome.remainder == remainder;
        case Kind::any: break;
    }
    return true;
}

std::string ExpectedOutcome::print() const {
    std::string out(name_of(kind));
    if (reason) out.append(" ").append(name_of(*reason));
    if (kind == Kind::remainder) out += ' ' + std::to_string(remainder);
    return out;
}

std::string describe_outcome(const Outcome& outcome) {
    return print_outcome(outcome) + (outcome ? "" : " (" + std::string(sentence(outcome.refusal)) + ')');
}

}  // namespace lockstow::scenario
