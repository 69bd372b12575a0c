add_library(test_main OBJECT main.cpp)
target_link_libraries(test_main PUBLIC lockstow_dep::boost_test)
target_compile_definitions(test_main INTERFACE "LOCKSTOW_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\"")
target_include_directories(test_main INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}")
lockstow_compile_options(test_main)

# lockstow_tests(NAME DIR LIBS...)
# Makes the Boost.Test executable test_NAME from the sources under DIR, and registers it with CTest as NAME.
function(lockstow_tests name dir)
    list(REMOVE_ITEM ARGN LIBS)
    lockstow_glob(sources *.cpp "${dir}" "")
    if(NOT sources)
        return()
    endif()
    lockstow_program(test_${name} SOURCES ${sources} LIBS test_main ${ARGN})
    add_test(NAME ${name} COMMAND test_${name})
    set_tests_properties(${name} PROPERTIES TIMEOUT 600)
endfunction()

lockstow_tests(core sim/core lockstow::core)
lockstow_tests(rules sim/rules lockstow::sim lockstow_dep::fmt)
lockstow_tests(input sim/input lockstow::sim)

lockstow_add_subfolders()
