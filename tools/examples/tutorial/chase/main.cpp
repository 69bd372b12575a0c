#include "chase.hpp"

#include <lockstow/cli/net/verbs.hpp>

int main(int argc, char** argv) { return cli::main<Chase>(argc, argv, cli::add_net_verbs); }
