#include <lockstow/bench/workload.hpp>
#include <lockstow/cli/main.hpp>
#include <lockstow/cli/net/verbs.hpp>
#include <lockstow/scenario/rules_game.hpp>
#include "init.hpp"

int main(int argc, char** argv) {
    using namespace lockstow;
    return cli::main<RulesGame>(argc, argv, cli::add_net_verbs, cli::add_serve_verb, cli::add_terminal_game,
                                bench::add_bench_verb, cli::add_init_verb,
                                [](cli::Program& program) { program.splits_recordings = true; });
}
