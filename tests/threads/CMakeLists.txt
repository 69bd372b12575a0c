if(TARGET Threads::Threads AND NOT EMSCRIPTEN)
    lockstow_tests(threads . lockstow::scenario Threads::Threads)
endif()
