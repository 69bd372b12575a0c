#pragma once

#include <lockstow/cli/main.hpp>

namespace lockstow::cli {

/// Adds `init`. Its golden replay is of the rules alone, so it suits the program that plays those.
void add_init_verb(Program& program);

}  // namespace lockstow::cli
