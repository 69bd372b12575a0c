#include "duel.hpp"
#include "play/play.hpp"

#include <lockstow/cli/net/verbs.hpp>

int main(int argc, char** argv) {
#ifdef DUEL_HAS_WINDOW
    return lockstow::cli::main<duel::Duel>(argc, argv, lockstow::cli::add_net_verbs, duel::add_play_verb);
#else
    return lockstow::cli::main<duel::Duel>(argc, argv, lockstow::cli::add_net_verbs);
#endif
}
