# chase/ is the folder that the tutorial ends with, and builds by itself against an installed Lockstow.
lockstow_program(chase SOURCES chase/main.cpp LIBS lockstow::cli_net)
lockstow_program(chase_match SOURCES chase/match.cpp LIBS lockstow::net)
if(LOCKSTOW_ENET)
    lockstow_program(chase_online SOURCES chase/online.cpp LIBS lockstow::enet)
endif()

lockstow_program(pitfalls SOURCES pitfalls.cpp LIBS lockstow::replay)
