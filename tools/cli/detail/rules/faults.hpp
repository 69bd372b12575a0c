#pragma once

#include <lockstow/cli/detail/rules/scenario_writer.hpp>
#include <lockstow/cli/detail/rules/script.hpp>

namespace lockstow::cli::rules {

/// Something wrong that a script may show.
class Fault {
public:
    virtual ~Fault() = default;

    /// If `script` shows it, the end of as much of the script as that takes.
    virtual std::optional<Frame> shown_by(const Script& script) = 0;
    /// A script that shows it, as a scenario that fails for as long as the fault is there.
    virtual ScenarioFiles as_scenario(const Script& script) = 0;
};

/// Each of these makes the fault that `script` shows, or null if it shows none.
using FoundFault = Result<std::unique_ptr<Fault>>;

/// How often a search for a broken invariant checks the whole world, in frames with commands or events.
inline constexpr std::uint32_t frames_between_audits = 256;

FoundFault broken_invariant(const Script& script);
/// Expectations, as `hero belt = sword potion`. The `givens` hold before the last frame. After it, those of `expected`
/// that hold must go on holding, and the others must go on failing with the same value.
FoundFault wrong_value(const Script& script, Words givens, Words expected);
FoundFault differs_with_content(const Script& script, ContentPtr other);
/// `command` starts the other build.
FoundFault differs_in_build(const Script& script, std::string command);

}  // namespace lockstow::cli::rules
