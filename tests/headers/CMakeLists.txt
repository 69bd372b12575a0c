# A game that is compiled without exceptions and RTTI can include every header, and links and runs.

set(includes "")
foreach(part core sim replay net enet)
    if(NOT TARGET lockstow_${part})
        continue()
    endif()
    get_property(headers TARGET lockstow_${part} PROPERTY LOCKSTOW_HEADERS)
    # Left out: cereal and Boost.Test need both, and the rest are the libraries' insides.
    list(FILTER headers EXCLUDE REGEX "/(cereal_object|boost_test)\\.hpp$|/(detail|format|scenario)/[^/]*$|/enet/(cipher|connection)\\.")
    list(FILTER headers EXCLUDE REGEX "/content/(field|forms|input_tables|keys|node)\\.hpp$")
    foreach(header IN LISTS headers)
        lockstow_header_name(name "${header}")
        string(APPEND includes "#include <${name}>\n")
    endforeach()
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
