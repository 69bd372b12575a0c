#include <lockstow/bench/workload.hpp>
#include <lockstow/cli/init.hpp>
#include <lockstow/cli/main.hpp>
#include <lockstow/cli/net/verbs.hpp>
#include <lockstow/sim/rules/rules_game.hpp>

int main(int argc, char** argv) {
    return lockstow::cli::main<lockstow::RulesGame>(argc, argv, lockstow::cli::add_net_verbs,
                                                    lockstow::bench::add_bench_verb, lockstow::cli::add_init_verb);
}
