#include "duel.hpp"

#include <lockstow/cli/net/verbs.hpp>

int main(int argc, char** argv) { return lockstow::cli::main<duel::Duel>(argc, argv, lockstow::cli::add_net_verbs); }
