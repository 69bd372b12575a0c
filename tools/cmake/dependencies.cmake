# Every third-party library, as a target named lockstow_dep::NAME. A library that is not installed has no target, which
# is an error only for the parts that link it.
#
# A library's own package config is tried first, since it knows the Debug and Release files and what a static build must
# link. Without one, as in most cross builds, the search is for the header and the library file.

# Sets `result` to the first of the targets that exists, once `package` has been looked for, or to nothing.
function(lockstow_package_target result package)
    set(${result} "" PARENT_SCOPE)
    foreach(attempt already_defined installed)
        if(package AND attempt STREQUAL installed)
            find_package(${package} CONFIG QUIET)
        endif()
        foreach(target IN LISTS ARGN)
            if(TARGET ${target})
                set(${result} ${target} PARENT_SCOPE)
                return()
            endif()
        endforeach()
    endforeach()
endfunction()

# Sets `result` to the library file with one of these names, or to nothing. If a debug build lies beside it, as NAMEd or
# in debug/lib, the result chooses by configuration: MSVC cannot link one kind into the other.
function(lockstow_library_file result name)
    set(${result} "" PARENT_SCOPE)
    find_library(LOCKSTOW_${name}_LIBRARY NAMES ${ARGN})
    set(release "${LOCKSTOW_${name}_LIBRARY}")
    if(NOT release)
        return()
    endif()
    get_filename_component(folder "${release}" DIRECTORY)
    get_filename_component(stem "${release}" NAME_WE)
    get_filename_component(ending "${release}" EXT)
    foreach(debug "${stem}d" "../debug/lib/${stem}d" "../debug/lib/${stem}")
        if(EXISTS "${folder}/${debug}${ending}")
            set(${result} "$<IF:$<CONFIG:Debug>,${folder}/${debug}${ending},${release}>" PARENT_SCOPE)
            return()
        endif()
    endforeach()
    set(${result} "${release}" PARENT_SCOPE)
endfunction()

# lockstow_dependency(NAME [PACKAGE package TARGETS targets...] HEADER header [LIBRARY names...] [DEFINES definitions...]
#                     [WINDOWS_LIBRARIES names...] [WINDOWS_DEFINES definitions...])
# Without LIBRARY only the headers are used, even if the package has a compiled form.
function(lockstow_dependency name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "PACKAGE;HEADER"
                          "TARGETS;LIBRARY;DEFINES;WINDOWS_LIBRARIES;WINDOWS_DEFINES")
    if(TARGET lockstow_dep::${name})
        return()
    endif()
    lockstow_package_target(packaged "${arg_PACKAGE}" ${arg_TARGETS})
    set(include_dir "")
    set(links "")
    if(packaged AND arg_LIBRARY)
        set(links ${packaged})
    else()
        set(hints "")
        if(packaged)
            get_property(hints TARGET ${packaged} PROPERTY INTERFACE_INCLUDE_DIRECTORIES)
        endif()
        find_path(LOCKSTOW_${name}_INCLUDE_DIR ${arg_HEADER} HINTS ${hints})
        set(include_dir "${LOCKSTOW_${name}_INCLUDE_DIR}")
        if(arg_LIBRARY)
            lockstow_library_file(links ${name} ${arg_LIBRARY})
        endif()
        if(NOT include_dir OR (arg_LIBRARY AND NOT links))
            return()
        endif()
    endif()
    if(WIN32)
        list(APPEND links ${arg_WINDOWS_LIBRARIES})
        list(APPEND arg_DEFINES ${arg_WINDOWS_DEFINES})
    endif()
    add_library(lockstow_dep::${name} INTERFACE IMPORTED GLOBAL)
    target_include_directories(lockstow_dep::${name} INTERFACE ${include_dir})
    target_link_libraries(lockstow_dep::${name} INTERFACE ${links})
    target_compile_definitions(lockstow_dep::${name} INTERFACE ${arg_DEFINES})
endfunction()

# XXH3 gave other hashes before 0.8.0, so such a build would desync from every other.
function(lockstow_refuse_old_xxhash)
    if(NOT LOCKSTOW_xxhash_INCLUDE_DIR)
        return()
    endif()
    set(header "${LOCKSTOW_xxhash_INCLUDE_DIR}/xxhash.h")
    file(STRINGS "${header}" lines REGEX "define +XXH_VERSION_(MAJOR|MINOR) ")
    string(REGEX MATCHALL "[0-9]+" version "${lines}")
    list(JOIN version . version)
    if(version VERSION_LESS 0.8)
        unset(LOCKSTOW_xxhash_INCLUDE_DIR CACHE)
        message(FATAL_ERROR "Lockstow needs xxHash 0.8 or later, as earlier ones give other hashes. "
                            "Found ${version}: ${header}")
    endif()
endfunction()

lockstow_dependency(cereal PACKAGE cereal TARGETS cereal::cereal HEADER cereal/cereal.hpp)
lockstow_dependency(zstd PACKAGE zstd TARGETS zstd::libzstd zstd::libzstd_shared zstd::libzstd_static
                    HEADER zstd.h LIBRARY zstd zstd_static)
lockstow_dependency(enet PACKAGE unofficial-enet TARGETS unofficial::enet::enet enet::enet
                    HEADER enet/enet.h LIBRARY enet WINDOWS_LIBRARIES ws2_32 winmm)
# SODIUM_STATIC only turns dllimport off, and functions link without it from a DLL too.
lockstow_dependency(sodium PACKAGE unofficial-sodium TARGETS unofficial-sodium::sodium
                    HEADER sodium.h LIBRARY sodium libsodium WINDOWS_DEFINES SODIUM_STATIC)
lockstow_dependency(curses HEADER curses.h LIBRARY ncursesw ncurses)
if(NOT MSVC)
    lockstow_dependency(libxxhash HEADER xxhash.h LIBRARY xxhash)
endif()
if(LOCKSTOW_HEADER_ONLY_DEPENDENCIES)
    lockstow_dependency(fmt PACKAGE fmt TARGETS fmt::fmt HEADER fmt/format.h DEFINES FMT_HEADER_ONLY)
else()
    lockstow_dependency(fmt PACKAGE fmt TARGETS fmt::fmt HEADER fmt/format.h LIBRARY fmt)
endif()
find_package(Threads)

# The rest is compiled into the libraries, or serves the tests, so the installed package does without.
if(CMAKE_FIND_PACKAGE_NAME STREQUAL "lockstow")
    return()
endif()

lockstow_dependency(xxhash PACKAGE xxHash TARGETS xxHash::xxhash HEADER xxhash.h DEFINES XXH_INLINE_ALL)
lockstow_refuse_old_xxhash()
lockstow_dependency(toml PACKAGE tomlplusplus TARGETS tomlplusplus::tomlplusplus HEADER toml++/toml.h)
lockstow_dependency(json PACKAGE nlohmann_json TARGETS nlohmann_json::nlohmann_json HEADER nlohmann/json.hpp)
lockstow_dependency(cli11 PACKAGE CLI11 TARGETS CLI11::CLI11 HEADER CLI/CLI.hpp)
if(LOCKSTOW_TESTS)
    lockstow_dependency(boost_test PACKAGE Boost TARGETS Boost::headers HEADER boost/test/included/unit_test.hpp
                        DEFINES BOOST_TEST_NO_LIB)
endif()
