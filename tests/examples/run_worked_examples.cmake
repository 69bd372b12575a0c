# Runs each scenario block of a page of the manual, with the toml block before it as its content. Fails if the page has
# no such example, or one that expects nothing.
#
#     cmake -D PAGE=belt.md -D PROGRAM=lockstow -D FOLDER=scratch -P run_worked_examples.cmake
cmake_minimum_required(VERSION 3.21)

# Text is only ever used in quotes, since CMake would take its semicolons for list separators.
file(READ "${PAGE}" rest)
string(REPLACE "\r" "" rest "\n${rest}")
file(REMOVE_RECURSE "${FOLDER}")

set(examples 0)
while("${rest}" MATCHES "\n```(toml|scenario)(\n.*)")
    set(language "${CMAKE_MATCH_1}")
    set(rest "${CMAKE_MATCH_2}")
    string(FIND "${rest}" "\n```" end)
    string(SUBSTRING "${rest}" 0 ${end} block)
    if(language STREQUAL "toml")
        set(content "${block}\n")
        continue()
    endif()

    math(EXPR examples "${examples} + 1")
    if(NOT "${block}" MATCHES "\nexpect | -> ")
        message(FATAL_ERROR "${PAGE}: example ${examples} expects nothing")
    endif()
    if(NOT "${block}" MATCHES "\ncontent \"([^\"]+)\"")
        string(PREPEND block "\ncontent \"content.toml\"")
    endif()
    string(REGEX MATCH "\ncontent \"([^\"]+)\"" line "${block}")
    file(WRITE "${FOLDER}/${CMAKE_MATCH_1}" "${content}")
    file(WRITE "${FOLDER}/example_${examples}.scn" "${block}\n")
    execute_process(COMMAND "${PROGRAM}" run "${FOLDER}/example_${examples}.scn" --audit COMMAND_ERROR_IS_FATAL ANY)
endwhile()
if(examples EQUAL 0)
    message(FATAL_ERROR "${PAGE} has no worked example")
endif()
