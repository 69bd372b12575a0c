#include <lockstow/cli/net/verbs.hpp>
#include <lockstow/scenario/rules_game.hpp>

int main(int argc, char** argv) {
    return lockstow::cli::main<lockstow::RulesGame>(argc, argv, lockstow::cli::add_net_verbs);
}
