#include <lockstow/scenario/detail/step_text.hpp>
#include <lockstow/sim/rules/text/command_text.hpp>

namespace lockstow::scenario {
namespace {

bool take_bracketed(text::Tokens& in, std::string_view word) {
    return in.peek(1) == "[" && in.take(word) && in.take("[");
}

}  // namespace

LoggedCommand read_step(const text::Vocabulary& words, text::Tokens& in) {
    LoggedCommand step;
    if (take_bracketed(in, "overrule")) {
        do {
            step.answers.overruled.push_back(in.number("a question's number"));
        } while (in.take(","));
        in.expect("]");
    }
    if (take_bracketed(in, "radius")) {
        step.answers.search_radius = in.decimal("a distance");
        in.expect("]");
    }
    if (in.take("timers")) return step;

    const bool issuer_named = in.take("by");
    if (issuer_named && !in.take("game")) step.player = text::Vocabulary::read_player(in);
    step.command = text::read_command(words, in);
    if (!issuer_named) step.player = usual_issuer(words.world(), *step.command);
    return step;
}

std::string print_step(const text::Vocabulary& words, const LoggedCommand& step) {
    std::string out;
    for (const std::uint32_t question : step.answers.overruled) {
        out += (out.empty() ? "overrule[" : ",") + std::to_string(question);
    }
    if (!out.empty()) out += "] ";
    if (step.answers.search_radius) out += "radius[" + to_string(*step.answers.search_radius) + "] ";
    if (!step.command) return out + "timers";
    if (step.player != usual_issuer(words.world(), *step.command)) {
        out += "by " + (step.player ? text::Vocabulary::print(*step.player) : "game") + ' ';
    }
    return out + text::print_command(words, *step.command);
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
