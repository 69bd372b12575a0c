if(NOT TARGET lockstow::net)
    set(left_out session_workloads.cpp)
endif()
lockstow_library(bench DIRS . EXCLUDE ${left_out} PUBLIC lockstow::cli
                 PRIVATE lockstow::sim lockstow_dep::fmt $<TARGET_NAME_IF_EXISTS:lockstow::net>)
if(TARGET lockstow_dep::fixmath)
    target_link_libraries(lockstow_bench PRIVATE lockstow_dep::fixmath)
    target_compile_definitions(lockstow_bench PRIVATE LOCKSTOW_HAS_FIXMATH)
endif()
