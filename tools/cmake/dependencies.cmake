# Every third-party library, as a target named lockstow_dep::NAME. A library that is not installed has no target, which
# is an error only for the parts that link it. The search is by header and library rather than by package file, because
# the package files of a system describe its own compiler and fail in cross builds.

# lockstow_dependency(NAME HEADER header [LIBRARY names...] [DEFINES definitions...])
function(lockstow_dependency name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" HEADER "LIBRARY;DEFINES")
    find_path(LOCKSTOW_${name}_INCLUDE_DIR ${arg_HEADER})
    set(library "")
    if(arg_LIBRARY)
        find_library(LOCKSTOW_${name}_LIBRARY NAMES ${arg_LIBRARY})
        set(library "${LOCKSTOW_${name}_LIBRARY}")
    endif()
    if(TARGET lockstow_dep::${name} OR NOT LOCKSTOW_${name}_INCLUDE_DIR OR (arg_LIBRARY AND NOT library))
        return()
    endif()
    add_library(lockstow_dep::${name} INTERFACE IMPORTED GLOBAL)
    target_include_directories(lockstow_dep::${name} INTERFACE "${LOCKSTOW_${name}_INCLUDE_DIR}")
    target_link_libraries(lockstow_dep::${name} INTERFACE ${library})
    target_compile_definitions(lockstow_dep::${name} INTERFACE ${arg_DEFINES})
endfunction()

lockstow_dependency(cereal HEADER cereal/cereal.hpp)
lockstow_dependency(xxhash HEADER xxhash.h DEFINES XXH_INLINE_ALL)
lockstow_dependency(libxxhash HEADER xxhash.h LIBRARY xxhash)
lockstow_dependency(zstd HEADER zstd.h LIBRARY zstd zstd_static)
lockstow_dependency(json HEADER nlohmann/json.hpp)
lockstow_dependency(cli11 HEADER CLI/CLI.hpp)
lockstow_dependency(boost_test HEADER boost/test/included/unit_test.hpp DEFINES BOOST_TEST_NO_LIB)
lockstow_dependency(enet HEADER enet/enet.h LIBRARY enet)
lockstow_dependency(sodium HEADER sodium.h LIBRARY sodium libsodium)
lockstow_dependency(curses HEADER curses.h LIBRARY ncursesw ncurses)
lockstow_dependency(fixmath HEADER libfixmath/fix16.h LIBRARY libfixmath fixmath)

if(LOCKSTOW_HEADER_ONLY_DEPENDENCIES)
    lockstow_dependency(fmt HEADER fmt/core.h DEFINES FMT_HEADER_ONLY)
    # The parser's own assertions fire on some malformed input that it then goes on to report properly.
    lockstow_dependency(toml HEADER toml++/toml.h DEFINES "TOML_ASSERT=static_cast<void>")
else()
    lockstow_dependency(fmt HEADER fmt/core.h LIBRARY fmt)
    lockstow_dependency(toml HEADER toml++/toml.h LIBRARY tomlplusplus DEFINES TOML_HEADER_ONLY=0 TOML_SHARED_LIB=1)
endif()

find_package(Threads)
