#include <lockstow/cli/detail/rules/command_track.hpp>
#include <lockstow/cli/detail/rules/stepper_recorder.hpp>
#include <lockstow/cli/detail/rules/verbs.hpp>

#include <fmt/format.h>

#include <chrono>

namespace lockstow::cli::rules {
namespace {

using scenario::Case;
using scenario::Failure;
using scenario::Scenario;

scenario::RunOptions options_for(const Engine& engine) {
    return {[&engine](const std::string& path, std::optional<Frame> frame) { return read_start(engine, path, frame); }};
}

Result<std::vector<Scenario>> read_chosen_cases(const Call& call) {
    std::vector<Scenario> scenarios;
    std::vector<std::string> passed_over;
    std::size_t chosen = 0;
    for (const std::string& path : call.texts("SCENARIO")) {
        Result<Scenario> read = Scenario::read(path);
        if (!read) return read.error();
        std::erase_if(read->cases, [&](const Case& each) {
            if (!call.has("--case")) return false;
            passed_over.push_back(each.name);
            return scenario::plain_case_name(each.name) != scenario::plain_case_name(call.text("--case"));
        });
        chosen += read->cases.size();
        scenarios.push_back(std::move(*read));
    }
    if (chosen == 0)
        return Error{text::unknown_name("case", call.text("--case"), {passed_over.begin(), passed_over.end()}),
                     ErrorCode::bad_argument};
    if (!call.has("--record")) return scenarios;
    if (chosen > 1)
        return Error{fmt::format("--record takes one case, and there are {}; choose one with --case", chosen),
                     ErrorCode::bad_argument};
    if (const Status safe = check_not_an_input(call.text("--record"), call.texts("SCENARIO")); !safe)
        return safe.error();
    return scenarios;
}

/// Runs a case, prints how it went, and gives the same as JSON.
Result<Json> run_and_print(const Call& call, const Scenario& file, const Case& which, bool& passed) {
    Json steps = Json::list();
    scenario::Tracer tracer([&](const scenario::TracedStep& step) {
        call.wants_json() ? static_cast<void>(steps.add(to_json(step))) : call.print(step.print());
    });
    StepperRecorder recorder;
    scenario::RunOptions options = options_for(call.program().engine);
    options.audit = call.has("--audit");
    if (call.has("--record")) {
        options.watchers.push_back(&recorder);
        options.check_input = [&](const std::string& path) {
            return check_not_an_input(call.text("--record"), {path});
        };
    }
    std::vector<std::string> warnings;
    options.warn = [&](const std::string& warning) {
        if (!warnings.empty() && warnings.back() == warning) return;
        call.print("warning: " + warnings.emplace_back(warning) + '\n');
    };
    if (call.has("--trace")) {
        options.watchers.push_back(&tracer);
        call.print(fmt::format("case {}\n", which.name));
    }
    const Result<std::optional<Failure>> ran = run_case(file, which, options);
    if (!ran) return ran.error();
    if (const Status written = call.has("--record") ? recorder.write(call.text("--record")) : Status{}; !written) {
        return written.error();
    }

    const std::optional<Failure>& failure = *ran;
    passed = !failure;
    call.print(fmt::format("{}  {}\n{}", passed ? "pass" : "FAIL", which.name, passed ? "" : failure->print()));
    Json json = Json::object().set("file", file.path).set("name", which.name).set("passed", passed);
    if (failure) {
        json.set("line", failure->line).set("statement", failure->statement);
        json.set("expected", failure->expected).set("actual", failure->actual);
    }
    if (!warnings.empty()) json.set("warnings", Json::list(warnings));
    if (call.has("--trace")) json.set("trace", std::move(steps));
    return json;
}

Result<Report> run_scenarios(const Call& call) {
    const Result<std::vector<Scenario>> scenarios = read_chosen_cases(call);
    if (!scenarios) return scenarios.error();
    Json cases = Json::list();
    std::size_t passes = 0;
    std::size_t failures = 0;
    for (const Scenario& file : *scenarios) {
        for (const Case& which : file.cases) {
            bool passed = false;
            Result<Json> json = run_and_print(call, file, which, passed);
            if (!json) return json.error();
            cases.add(std::move(*json));
            ++(passed ? passes : failures);
        }
    }
    return Report{failures == 0 ? Exit::ok : Exit::finding, fmt::format("{} passed, {} failed\n", passes, failures),
                  Json::object().set("passed", passes).set("failed", failures).set("cases", std::move(cases))};
}

}  // namespace

Result<std::vector<CaseResult>> run_scenario_file(const Engine& engine, const std::string& path) {
    const Result<Scenario> file = Scenario::read(path);
    if (!file) return file.error();
    std::vector<CaseResult> results;
    for (const Case& which : file->cases) {
        const auto start = std::chrono::steady_clock::now();
        const Result<std::optional<Failure>> ran = run_case(*file, which, options_for(engine));
        const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
        if (!ran) return ran.error();
        results.push_back({which.name, !ran->has_value(), ran->has_value() ? (*ran)->print() : "", taken.count()});
    }
    return results;
}

Verb run_verb() {
    return {"run",
            "Run scenarios",
            "run belt.scn --case \"quick start\" --trace",
            {Option::text("SCENARIO", "FILE.scn", "The scenarios").required().repeated(),
             Option::text("--case", "NAME", "Run only the case of this name"),
             Option::text("--record", "OUT.lsr", "Record one case, with its changes"),
             Option::flag("--trace", "Print each command's outcome, events and reasons"),
             Option::flag("--audit", "Check the invariants after every command")},
            run_scenarios};
}

}  // namespace lockstow::cli::rules
