# Writes what each dependency that was found would link and define, to found-CONFIGURATION.txt.
cmake_minimum_required(VERSION 3.21)
project(probe NONE)

set(CMAKE_FIND_LIBRARY_PREFIXES "")
set(CMAKE_FIND_LIBRARY_SUFFIXES .lib)
# FindThreads needs a compiler, and this project has none.
set(CMAKE_DISABLE_FIND_PACKAGE_Threads ON)
include("${LOCKSTOW}/tools/cmake/dependencies.cmake")

set(found "")
foreach(name enet fmt sodium toml xxhash zstd)
    if(TARGET lockstow_dep::${name})
        get_property(links TARGET lockstow_dep::${name} PROPERTY INTERFACE_LINK_LIBRARIES)
        get_property(defines TARGET lockstow_dep::${name} PROPERTY INTERFACE_COMPILE_DEFINITIONS)
        string(APPEND found "${name} links [${links}] defines [${defines}]\n")
    endif()
endforeach()
file(GENERATE OUTPUT found-$<CONFIG>.txt CONTENT "${found}")
