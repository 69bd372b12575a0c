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

Json outcome_json(const std::optional<Failure>& failure, const std::vector<std::string>& warnings) {
    Json json = Json::object().set("passed", !failure);
    if (failure) {
        json.set("line", failure->line).set("statement", failure->statement);
        json.set("expected", failure->expected).set("actual", failure->actual);
    }
    if (!warnings.empty()) json.set("warnings", Json::list(warnings));
    return json;
}

/// Runs a case, prints how it went as text or JSON, and gives whether it passed.
Result<bool> run_and_print(const Call& call, const Scenario& file, const Case& which) {
    JsonStream* const json = call.json_stream();
    if (json != nullptr) json->open_object(Json::object().set("file", file.path).set("name", which.name));
    scenario::Tracer tracer([&](const scenario::TracedStep& step) { print_step(call, step); });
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
        if (json != nullptr) json->open_list("trace");
    }
    const Result<std::optional<Failure>> ran = run_case(file, which, options);
    if (!ran) return ran.error();
    if (const Status written = call.has("--record") ? recorder.write(call.text("--record")) : Status{}; !written) {
        return written.error();
    }

    const std::optional<Failure>& failure = *ran;
    call.print(fmt::format("{}  {}\n{}", failure ? "FAIL" : "pass", which.name, failure ? failure->print() : ""));
    if (json != nullptr) {
        if (call.has("--trace")) json->close();
        json->add_members(outcome_json(failure, warnings));
        json->close();
    }
    return !failure;
}

Result<Report> run_scenarios(const Call& call) {
    const Result<std::vector<Scenario>> scenarios = read_chosen_cases(call);
    if (!scenarios) return scenarios.error();
    if (JsonStream* const json = call.json_stream()) json->open_list("cases");
    std::size_t passes = 0;
    std::size_t failures = 0;
    for (const Scenario& file : *scenarios) {
        for (const Case& which : file.cases) {
            const Result<bool> passed = run_and_print(call, file, which);
            if (!passed) return passed.error();
            ++(*passed ? passes : failures);
        }
    }
    return Report{failures == 0 ? Exit::ok : Exit::finding, fmt::format("{} passed, {} failed\n", passes, failures),
                  Json::object().set("passed", passes).set("failed", failures)};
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
