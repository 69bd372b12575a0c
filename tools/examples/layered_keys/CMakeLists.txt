lockstow_program(layered_keys SOURCES main.cpp LIBS lockstow::sim)

if(LOCKSTOW_TESTS)
    add_test(NAME layered_keys COMMAND layered_keys "${CMAKE_CURRENT_SOURCE_DIR}/keys.toml")
    set_tests_properties(layered_keys PROPERTIES PASS_REGULAR_EXPRESSION
        "layer door took\n  hero use door_key -> ok\n.*layer knight took\n  hero draw-stack sword -> ok\n")
endif()
