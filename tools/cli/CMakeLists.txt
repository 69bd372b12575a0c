# cli_base knows no items. cli adds the verbs of the rules, which the linker takes only for a game that has them.
lockstow_library(cli_base DIRS . EXCLUDE main net detail/rules PUBLIC lockstow::replay
                 PRIVATE lockstow_dep::cli11 lockstow_dep::json lockstow_dep::fmt HEADERS main.hpp verb.hpp)
lockstow_optimise_for_size(lockstow_cli_base)
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
    target_link_options(lockstow_cli_base INTERFACE LINKER:--gc-sections)
endif()
if(WIN32)
    # This keeps the macros of windows.h out of the other sources.
    set_source_files_properties(detail/process.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()
target_compile_definitions(lockstow_cli_base PRIVATE "LOCKSTOW_VERSION=\"${PROJECT_VERSION}\"")
if(CMAKE_BUILD_TYPE STREQUAL Release AND NOT MSVC)
    # Every cell of a report passes through these.
    set_source_files_properties(detail/report/packer.cpp detail/report/state_writer.cpp detail/report/timeline.cpp
                                PROPERTIES COMPILE_OPTIONS -O2)
endif()
include(detail/report/page.cmake)

lockstow_library(cli DIRS detail/rules PUBLIC lockstow::cli_base lockstow::scenario PRIVATE lockstow_dep::fmt
                 HEADERS main.hpp verb.hpp)
lockstow_optimise_lightly(lockstow_cli)

add_subdirectory(net)

if(LOCKSTOW_TOOLS)
    lockstow_program(lockstow DIRS main LIBS lockstow::cli_net lockstow::bench lockstow_dep::fmt)
    lockstow_optimise_lightly(lockstow)
endif()
