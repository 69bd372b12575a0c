#pragma once

#include <lockstow/cli/main.hpp>

namespace lockstow::cli {

/// Adds `netsim`, and in a build with ENet `host` and `join`.
///
///     int main(int argc, char** argv) { return lockstow::cli::main<Duel>(argc, argv, lockstow::cli::add_net_verbs); }
void add_net_verbs(Program& program);

/// Adds `serve` in a build that has `host`. Few games need it, since `lockstow serve` serves any.
void add_serve_verb(Program& program);

/// Lets `host` and `join` play the rules alone as a small game in the terminal. It is in `lockstow::cli_net`.
void add_terminal_game(Program& program);

}  // namespace lockstow::cli
