# lockstow_add_goldens(NAME PROGRAM target DIRS dirs... [SHARDS count])
# Registers a CTest test that runs the scenarios and golden replays under DIRS with `target`, a program made with
# lockstow::cli::main, and leaves NAME.xml in JUnit's format. With SHARDS, the tests are NAME-1, NAME-2 and so on.
# The build target NAME-bless records again the goldens whose layout alone has changed.
function(lockstow_add_goldens name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "PROGRAM;SHARDS" DIRS)
    if(NOT arg_PROGRAM OR NOT arg_DIRS OR arg_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "Use lockstow_add_goldens(NAME PROGRAM target DIRS dirs... [SHARDS count])")
    endif()
    if(NOT arg_SHARDS)
        set(arg_SHARDS 1)
    endif()
    foreach(shard RANGE 1 ${arg_SHARDS})
        set(test ${name})
        if(arg_SHARDS GREATER 1)
            set(test ${name}-${shard})
        endif()
        add_test(NAME ${test}
                 COMMAND ${arg_PROGRAM} test ${arg_DIRS} --shard ${shard}/${arg_SHARDS}
                         --junit "${CMAKE_CURRENT_BINARY_DIR}/${test}.xml"
                 WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
    endforeach()
    add_custom_target(${name}-bless COMMAND ${arg_PROGRAM} test ${arg_DIRS} --bless
                      WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" VERBATIM)
endfunction()
