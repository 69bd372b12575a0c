// Stands for another build of the test game. Its first argument is the number of the fault to plant.

#include <lockstow/cli/main.hpp>

#include "../../replay/orchard.hpp"

int main(int argc, char** argv) {
    using namespace lockstow;
    if (argc < 2) return 2;
    const auto fault = static_cast<test::Fault>(argv[1][0] - '0');
    cli::Program program = cli::standard_program(test::orchard({fault}).factory);
    cli::add_rules_verbs(program);
    return cli::run(std::move(program), argc - 1, argv + 1);
}
