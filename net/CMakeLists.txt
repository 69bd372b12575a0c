lockstow_library(net DIRS . EXCLUDE enet PUBLIC lockstow::replay
                 HEADERS desync_check.hpp lobby.hpp notices.hpp session.hpp settings.hpp sim_network.hpp transport.hpp)
if(LOCKSTOW_ENET)
    lockstow_library(enet DIRS enet PUBLIC lockstow::net PRIVATE lockstow_dep::enet lockstow_dep::sodium
                     HEADERS enet/enet_transport.hpp enet/invitation.hpp enet/meeting_server.hpp)
endif()
