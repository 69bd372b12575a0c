#pragma once

#include <lockstow/cli/main.hpp>

namespace duel {

/// Adds `play`: the duel in a window.
void add_play_verb(lockstow::cli::Program& program);

}  // namespace duel
