#pragma once

#include <lockstow/cli/rules/faults.hpp>
#include <lockstow/replay/playback.hpp>

namespace lockstow::cli::rules {

/// A script that still shows `fault`, as `script` must. No one command can go from it, unless the search reached its
/// bound on work first.
Script shrink(Script script, Fault& fault, const ProgressCallback& progress = {});

}  // namespace lockstow::cli::rules
