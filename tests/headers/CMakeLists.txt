# A game that is compiled without exceptions and RTTI can include every header, and links and runs.

set(includes "")
foreach(part core sim replay net enet)
    if(TARGET lockstow_${part})
        string(APPEND includes "#include <lockstow/${part}.hpp>\n")
    endif()
endforeach()
file(CONFIGURE OUTPUT public_headers.hpp CONTENT "@includes@" @ONLY)

lockstow_program(test_headers SOURCES plain_game.cpp LIBS lockstow::sim lockstow::net $<TARGET_NAME_IF_EXISTS:lockstow::enet>)
target_include_directories(test_headers PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
if(MSVC)
    target_compile_options(test_headers PRIVATE /GR- /EHs-c- /D_HAS_EXCEPTIONS=0)
else()
    target_compile_options(test_headers PRIVATE -fno-exceptions -fno-rtti)
endif()

# The sanitizer's check of virtual calls reads RTTI, so it takes any object without it for a broken one.
if(NOT CMAKE_CXX_FLAGS MATCHES "sanitize=[^ ]*undefined")
    add_test(NAME headers COMMAND test_headers)
endif()

# These two only have to compile.
add_library(test_engine_macros OBJECT engine_macros.cpp without_a_session.cpp)
target_link_libraries(test_engine_macros PRIVATE lockstow::cli_net lockstow::net $<TARGET_NAME_IF_EXISTS:lockstow::enet>)
target_include_directories(test_engine_macros PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
set_target_properties(test_engine_macros PROPERTIES UNITY_BUILD OFF)
lockstow_compile_options(test_engine_macros)
lockstow_optimise_lightly(test_engine_macros)
