#pragma once

#include <lockstow/cli/detail/verbs/verbs.hpp>
#include <lockstow/scenario/detail/tracer.hpp>

/// The verbs of the inventory rules.
namespace lockstow::cli::rules {

Verb run_verb();
Verb check_verb();
Verb schema_verb();
Verb fuzz_verb();
Verb trace_verb();
Verb export_verb();
Verb minimize_verb();

Result<std::vector<CaseResult>> run_scenario_file(const Engine& engine, const std::string& path);
/// `fuzz`, once its content is read.
Result<Report> fuzz_content(const Call& call, const ContentPtr& content);
/// Prints it as text, or adds it to the open list of the JSON output.
void print_step(const Call& call, const scenario::TracedStep& step);

}  // namespace lockstow::cli::rules
