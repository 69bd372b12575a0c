# State that cannot be deterministic must fail the build, with a message that says what to do.
if(MSVC OR CMAKE_CROSSCOMPILING)
    return()
endif()

function(lockstow_refused_state fault message)
    add_test(NAME refused_state.${fault}
             COMMAND "${CMAKE_CXX_COMPILER}" -std=c++20 -fsyntax-only -D${fault} -I "${PROJECT_BINARY_DIR}/include/core"
                     -I "${LOCKSTOW_cereal_INCLUDE_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}/rows.cpp")
    set_tests_properties(refused_state.${fault} PROPERTIES PASS_REGULAR_EXPRESSION "static.assert[^\n]*${message}")
endfunction()

lockstow_refused_state(LEFT_OUT "list every member")
lockstow_refused_state(PADDING "fill any padding")
lockstow_refused_state(POINTER "store an id")
lockstow_refused_state(FLOAT "use lockstow::Fixed")
lockstow_refused_state(FLOAT_IN_OBJECT "use lockstow::Fixed")
lockstow_refused_state(UNORDERED_IN_OBJECT "use std::map")
