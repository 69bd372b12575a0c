#pragma once

#include <lockstow/cli/main.hpp>
#include <lockstow/sim/rules/scenario/tracer.hpp>

/// The verbs of the inventory rules.
namespace lockstow::cli::rules {

Verb run_verb();
Verb check_verb();
Verb fuzz_verb();
Verb trace_verb();
Verb export_verb();
Verb minimize_verb();

Result<std::vector<CaseResult>> run_scenario_file(const Engine& engine, const std::string& path);
Json to_json(const scenario::TracedStep& step);

/// A number option that is a frame.
Option frame_option(std::string name, std::string help);
/// `--content F`, for a recording that does not hold the rules' content as TOML.
Option content_option();

}  // namespace lockstow::cli::rules
