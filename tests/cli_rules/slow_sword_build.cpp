#include <lockstow/cli/main.hpp>
#include <lockstow/scenario/rules_game.hpp>

// Stands for a build whose rules differ: in the scenario that it is given, a sword takes longer to put away.
int main(int argc, char** argv) {
    if (argc > 2) {
        auto scenario = lockstow::read_whole_file(argv[2]);
        if (!scenario) return 2;
        scenario->insert(scenario->find("\n\n") + 1, "set item.sword.equip.stow_frames = 7");
        if (!lockstow::replace_file(argv[2], lockstow::as_bytes(*scenario))) return 2;
    }
    return lockstow::cli::main<lockstow::RulesGame>(argc, argv);
}
