#include <lockstow/cli/detail/rules/faults.hpp>
#include <lockstow/scenario/detail/expectations.hpp>
#include <lockstow/scenario/detail/inspector.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace lockstow::cli::rules {
namespace {

using scenario::Verdict;
using scenario::Violation;

std::optional<Violation> first_violation(const Script& script) {
    scenario::Inspector inspector(script.setup, frames_between_audits);
    const auto stepper = script.open_stepper();
    stepper->watch(inspector);
    for (Frame frame = script.first; frame < script.end && !inspector.violation();) script.play(*stepper, ++frame);
    stepper->finish();
    return inspector.violation();
}

class BrokenInvariant final : public Fault {
public:
    explicit BrokenInvariant(Violation::Kind kind) : kind_(kind) {}

    std::optional<Frame> shown_by(const Script& script) override {
        const std::optional<Violation> violation = first_violation(script);
        if (!violation || violation->kind != kind_) return std::nullopt;
        return std::min(violation->frame + 1, script.end);
    }

    ScenarioFiles as_scenario(const Script& script) override {
        ScenarioWriter writer;
        writer.add(fmt::format("audit every {}", frames_between_audits));
        const auto stepper = script.open_stepper();
        stepper->watch(writer);
        script.play(*stepper, script.end);
        stepper->finish();
        return {script.setup, "no invariant is broken", writer.lines()};
    }

private:
    Violation::Kind kind_;
};

class WrongValue final : public Fault {
public:
    WrongValue(Words givens, Words expected) : givens_(std::move(givens)), expected_(std::move(expected)) {}

    /// Notes how the expectations go in the whole recording, and says whether one fails.
    Result<bool> learn(const Script& script) {
        Result<std::vector<Verdict>> verdicts = run(script, nullptr);
        if (!verdicts) return verdicts.error();
        verdicts_ = std::move(*verdicts);
        return std::any_of(verdicts_.begin(), verdicts_.end(), [](const Verdict& verdict) { return !verdict.holds; });
    }

    std::optional<Frame> shown_by(const Script& script) override {
        const Result<std::vector<Verdict>> verdicts = run(script, nullptr);
        const auto same = [](const Verdict& a, const Verdict& b) {
            return a.holds == b.holds && (a.holds || a.actual == b.actual);
        };
        if (!verdicts || !std::equal(verdicts_.begin(), verdicts_.end(), verdicts->begin(), same)) return std::nullopt;
        return script.end;
    }

    ScenarioFiles as_scenario(const Script& script) override {
        ScenarioWriter writer;
        LOCKSTOW_ASSERT(run(script, &writer));
        return {script.setup, "the value is right", writer.lines()};
    }

private:
    /// The verdicts on what is expected. A given that does not hold is an error.
    Result<std::vector<Verdict>> run(const Script& script, ScenarioWriter* writer) const {
        const auto stepper = script.open_stepper();
        if (writer != nullptr) stepper->watch(*writer);
        scenario::Expectations expectations;
        const auto judge = [&](const std::string& option, const std::string& line) -> Result<Verdict> {
            text::Tokens in(line);
            Verdict verdict = expectations.judge(*stepper, scenario::Keyboard(*stepper), in);
            if (const Status read = in.finish(); !read) return read.error().in(option + ' ' + text::mention(line));
            if (writer != nullptr) writer->add("expect " + line);
            return verdict;
        };
        const Frame last = script.end - 1;
        script.play(*stepper, last);
        for (const std::string& given : givens_) {
            const Result<Verdict> verdict = judge("--given", given);
            if (!verdict) return verdict.error();
            if (verdict->holds) continue;
            return Error{fmt::format("--given {} does not hold before frame {}: the value is {}", text::mention(given),
                                     last.value, verdict->actual),
                         ErrorCode::bad_argument};
        }
        stepper->watch(expectations);
        script.play(*stepper, script.end);
        std::vector<Verdict> verdicts;
        for (const std::string& line : expected_) {
            Result<Verdict> verdict = judge("--expect", line);
            if (!verdict) return verdict.error();
            verdicts.push_back(std::move(*verdict));
        }
        return verdicts;
    }

    Words givens_;
    Words expected_;
    std::vector<Verdict> verdicts_;
};

}  // namespace

FoundFault broken_invariant(const Script& script) {
    const std::optional<Violation> violation = first_violation(script);
    return violation ? std::make_unique<BrokenInvariant>(violation->kind) : nullptr;
}

FoundFault wrong_value(const Script& script, Words givens, Words expected) {
    for (const Words* lines : {&givens, &expected}) {
        for (const std::string& line : *lines) {
            if (line.find_first_of("\r\n") != std::string::npos)
                return Error{text::mention(line) + " is more than one line", ErrorCode::bad_argument};
        }
    }
    auto fault = std::make_unique<WrongValue>(std::move(givens), std::move(expected));
    const Result<bool> fails = fault->learn(script);
    if (!fails) return fails.error();
    return *fails ? std::move(fault) : nullptr;
}

}  // namespace lockstow::cli::rules
