lockstow_library(bench DIRS . PUBLIC lockstow::cli PRIVATE lockstow::sim lockstow::net lockstow_dep::fmt)
if(TARGET lockstow_dep::fixmath)
    target_link_libraries(lockstow_bench PRIVATE lockstow_dep::fixmath)
    target_compile_definitions(lockstow_bench PRIVATE LOCKSTOW_HAS_FIXMATH)
endif()

if(TARGET lockstow::c AND NOT CMAKE_CROSSCOMPILING)
    enable_language(C)
    lockstow_c_program(bench_c_calls c_calls.c)
endif()

if(LOCKSTOW_TESTS)
    # Nothing is timed here: each workload fails unless it ends in its baseline's state.
    add_test(NAME bench_workloads COMMAND lockstow bench --shrink 1000)
endif()
