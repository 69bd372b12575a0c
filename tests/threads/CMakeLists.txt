if(TARGET Threads::Threads AND NOT EMSCRIPTEN)
    lockstow_tests(threads . lockstow::sim Threads::Threads)
endif()
