set(threads "")
if(TARGET Threads::Threads AND NOT EMSCRIPTEN)
    set(threads Threads::Threads)
endif()
lockstow_library(replay DIRS . PUBLIC lockstow::core PRIVATE lockstow_dep::zstd lockstow_dep::fmt ${threads}
                 HEADERS bisect.hpp damage.hpp files.hpp golden.hpp playback.hpp reader.hpp recorder.hpp selftest.hpp
                         tracks.hpp verify.hpp
                 HEADERS_APART boost_test.hpp)
include(goldens.cmake)
