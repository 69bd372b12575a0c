lockstow_library(net DIRS . EXCLUDE enet PUBLIC lockstow::replay
                 HEADERS desync_check.hpp lobby.hpp notices.hpp session.hpp settings.hpp sim_network.hpp transport.hpp)
if(LOCKSTOW_ENET)
    lockstow_library(enet DIRS enet PUBLIC lockstow::net PRIVATE lockstow_dep::enet lockstow_dep::sodium
                     HEADERS enet/enet_transport.hpp enet/invitation.hpp enet/meeting_server.hpp)
    # The server is an object of its own, which a game does not link.
    get_target_property(sources lockstow_enet SOURCES)
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP peer)
    list(FILTER sources INCLUDE REGEX "/(meeting_server|service|matches)\\.cpp$")
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP server)
    set_target_properties(lockstow_enet PROPERTIES UNITY_BUILD_MODE GROUP)
    # Its time goes to the system and to libsodium, and most of its code runs once for a connection.
    lockstow_optimise_for_size(lockstow_enet)
endif()
