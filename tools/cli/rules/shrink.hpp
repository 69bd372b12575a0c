#pragma once

#include <lockstow/cli/rules/faults.hpp>
#include <lockstow/replay/playback.hpp>

namespace lockstow::cli::rules {

/// A script that still shows `fault`, and from which no one command can go. `script` must show it.
Script shrink(Script script, Fault& fault, const ProgressCallback& progress = {});

}  // namespace lockstow::cli::rules
