# netsim builds everywhere; host and join need ENet and a POSIX terminal.
if(LOCKSTOW_ENET AND UNIX)
    lockstow_library(cli_net DIRS . PUBLIC lockstow::cli
                     PRIVATE lockstow::enet lockstow::sim lockstow_dep::fmt lockstow_dep::curses)
    target_compile_definitions(lockstow_cli_net PRIVATE LOCKSTOW_HAS_ENET)
else()
    lockstow_library(cli_net DIRS . EXCLUDE udp PUBLIC lockstow::cli PRIVATE lockstow::net lockstow_dep::fmt)
endif()
lockstow_optimise_lightly(lockstow_cli_net)
