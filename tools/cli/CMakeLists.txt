set(threads "")
if(TARGET Threads::Threads AND NOT EMSCRIPTEN)
    set(threads Threads::Threads)
endif()
lockstow_library(cli DIRS . EXCLUDE main net rules PUBLIC lockstow::replay lockstow::sim
                 PRIVATE lockstow_dep::cli11 lockstow_dep::json lockstow_dep::fmt ${threads})

target_compile_definitions(lockstow_cli PRIVATE "LOCKSTOW_VERSION=\"${PROJECT_VERSION}\"")

file(GLOB network CONFIGURE_DEPENDS net/CMakeLists.txt)
if(network)
    add_subdirectory(net)
endif()

lockstow_program(lockstow DIRS main LIBS lockstow::cli lockstow::bench)
