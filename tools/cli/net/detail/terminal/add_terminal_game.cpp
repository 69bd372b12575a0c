#include <lockstow/cli/net/verbs.hpp>

#ifdef LOCKSTOW_HAS_ENET
#include <lockstow/cli/net/detail/terminal/curses/terminal_game.hpp>
#endif

void lockstow::cli::add_terminal_game([[maybe_unused]] Program& program) {
#ifdef LOCKSTOW_HAS_ENET
    program.rules.open_match_view = net::TerminalGame::open;
#endif
}
