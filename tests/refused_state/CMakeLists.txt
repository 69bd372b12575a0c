# State that cannot be deterministic must fail the build, and the first error must say what to do.
if(MSVC OR CMAKE_CROSSCOMPILING)
    return()
endif()

function(lockstow_refused_state source fault message)
    add_test(NAME refused_state.${fault}
             COMMAND "${CMAKE_CXX_COMPILER}" -std=c++20 -fsyntax-only -Wfatal-errors -D${fault}
                     -I "${PROJECT_BINARY_DIR}/include/core" -I "${LOCKSTOW_cereal_INCLUDE_DIR}"
                     "${CMAKE_CURRENT_SOURCE_DIR}/${source}.cpp")
    set_tests_properties(refused_state.${fault} PROPERTIES PASS_REGULAR_EXPRESSION "error: [^\n]*${message}")
endfunction()

lockstow_refused_state(rows LEFT_OUT "list every member")
lockstow_refused_state(rows PADDING "fill any padding")
lockstow_refused_state(rows POINTER "store an id")
lockstow_refused_state(rows FLOAT "use lockstow::Fixed")
lockstow_refused_state(rows FLOAT_IN_OBJECT "use lockstow::Fixed")
lockstow_refused_state(rows UNORDERED_IN_OBJECT "use std::map")
lockstow_refused_state(objects POLYMORPHIC "hold a std::variant")
lockstow_refused_state(objects NO_HEADER "include its header from cereal/types")
lockstow_refused_state(objects NO_LIST "call attach_struct")
lockstow_refused_state(objects LONG_LIST "at most 64 fields")
lockstow_refused_state(objects FLOAT_IN_STRUCT "attach_struct_for_one_build")
lockstow_refused_state(objects CONTAINER_IN_STRUCT "use attach_object")
lockstow_refused_state(objects EDIT_WITH_A_VALUE "deleted")
