lockstow_library(bench DIRS . EXCLUDE udp PUBLIC lockstow::cli PRIVATE lockstow::sim lockstow::net lockstow_dep::fmt)
# Only Linux says when a packet arrived.
if(LOCKSTOW_ENET AND CMAKE_SYSTEM_NAME STREQUAL Linux)
    target_sources(lockstow_bench PRIVATE udp/serve_workload.cpp)
    target_compile_definitions(lockstow_bench PRIVATE LOCKSTOW_HAS_SERVE_WORKLOAD)
endif()
if(LOCKSTOW_ENET)
    lockstow_link(lockstow_bench PRIVATE lockstow::enet lockstow_dep::sodium)
    target_compile_definitions(lockstow_bench PRIVATE LOCKSTOW_HAS_ENET)
endif()

if(TARGET lockstow::c AND NOT CMAKE_CROSSCOMPILING)
    enable_language(C)
    lockstow_c_program(bench_c_calls c_calls.c c_calls_main.c)
    target_compile_definitions(bench_c_calls PRIVATE "CONTENT_FILE=\"${CMAKE_CURRENT_SOURCE_DIR}/calls.toml\"")
    if(LOCKSTOW_TESTS)
        # It fails if a call does, or if a command is refused.
        add_test(NAME bench_c_calls COMMAND bench_c_calls 4)
    endif()
endif()

if(LOCKSTOW_TESTS)
    # Nothing is timed here: each workload fails unless it ends in its baseline's state.
    add_test(NAME bench_workloads COMMAND lockstow bench --shrink 1000)
endif()
