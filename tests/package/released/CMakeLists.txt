# Builds the examples of an earlier release, as they were, against an installed Lockstow. EXAMPLES is their folder.
cmake_minimum_required(VERSION 3.21)
project(released C CXX)
# The version is the one that the release's manual asks for.
find_package(lockstow 0.1 REQUIRED COMPONENTS core sim replay net enet cli cli_net c)
set(LOCKSTOW_ENET ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

# What their CMakeLists.txt files expect of the project around them.
function(lockstow_program name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBS")
    add_executable(${name} ${arg_SOURCES})
    target_link_libraries(${name} PRIVATE ${arg_LIBS})
endfunction()
function(lockstow_c_program name)
    lockstow_program(${name} SOURCES ${ARGN} LIBS lockstow::c)
endfunction()
function(lockstow_compile_options)
endfunction()

file(GLOB lists "${EXAMPLES}/*/CMakeLists.txt")
foreach(list IN LISTS lists)
    get_filename_component(folder "${list}" DIRECTORY)
    get_filename_component(name "${folder}" NAME)
    add_subdirectory("${folder}" "${name}.dir")
endforeach()
set_target_properties(duel_game skirmish_game PROPERTIES UNITY_BUILD ON)
# The README's game is measured as it would ship.
target_compile_options(first_program PRIVATE -O2)
