lockstow_library(net DIRS . EXCLUDE enet PUBLIC lockstow::replay PRIVATE lockstow_dep::zstd)
if(LOCKSTOW_ENET)
    lockstow_library(enet DIRS enet PUBLIC lockstow::net PRIVATE lockstow_dep::enet lockstow_dep::sodium)
endif()
