# netsim builds everywhere; host and join need ENet and a POSIX terminal. cli_net_base knows no items, and cli_net adds
# the game that the rules alone play in a terminal.
if(LOCKSTOW_ENET AND UNIX)
    lockstow_library(cli_net_base DIRS . EXCLUDE detail/terminal PUBLIC lockstow::cli_base
                     PRIVATE lockstow::enet lockstow_dep::fmt HEADERS verbs.hpp)
    lockstow_library(cli_net DIRS detail/terminal PUBLIC lockstow::cli_net_base lockstow::cli
                     PRIVATE lockstow::net lockstow_dep::fmt lockstow_dep::curses HEADERS verbs.hpp)
    target_compile_definitions(lockstow_cli_net_base PRIVATE LOCKSTOW_HAS_ENET)
    target_compile_definitions(lockstow_cli_net PRIVATE LOCKSTOW_HAS_ENET)
else()
    lockstow_library(cli_net_base DIRS . EXCLUDE detail/terminal detail/udp PUBLIC lockstow::cli_base
                     PRIVATE lockstow::net lockstow_dep::fmt HEADERS verbs.hpp)
    lockstow_library(cli_net DIRS detail/terminal EXCLUDE detail/terminal/curses
                     PUBLIC lockstow::cli_net_base lockstow::cli HEADERS verbs.hpp)
endif()
lockstow_optimise_for_size(lockstow_cli_net_base)
lockstow_optimise_lightly(lockstow_cli_net)
