#include "skirmish.hpp"

#include <lockstow/cli/net/verbs.hpp>

namespace {

/// Verbs are data, so a game can give their options its own defaults.
void play_at_full_size(lockstow::cli::Program& program) {
    for (lockstow::cli::Verb& verb : program.verbs) {
        if (verb.name != "generate" && verb.name != "netsim" && verb.name != "host" && verb.name != "join") continue;
        for (lockstow::cli::Option& option : verb.options) {
            if (option.name == "--players" || option.name == "--peers") option.default_value = "8";
            if (option.name == "--mode") option.default_value = "lockstep";
            if (option.name == "--actors") {
                option.default_value = std::to_string(skirmish::default_units);
                option.help = "Units in the match, heroes included";
            }
        }
    }
}

}  // namespace

int main(int argc, char** argv) {
    return lockstow::cli::main<skirmish::Skirmish>(argc, argv, lockstow::cli::add_net_verbs, play_at_full_size);
}
