#pragma once

#include <lockstow/cli/detail/rules/faults.hpp>
#include <lockstow/replay/playback.hpp>

namespace lockstow::cli::rules {

struct Shrunk {
    Script script;
    bool minimal = false;  ///< no one command can go from it; otherwise the work ran out first
};

/// Enough for nearly any search: 40 million commands, and 50 runs of the whole script.
std::uint64_t usual_work(const Script& script);

/// A smaller script that still shows `fault`, as `script` must. The search ends once its trials have run `work`
/// commands; idle frames and the loading of a starting state count too.
Shrunk shrink(Script script, Fault& fault, std::uint64_t work, const ProgressCallback& progress = {});

}  // namespace lockstow::cli::rules
