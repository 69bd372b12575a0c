lockstow_library(core DIRS core PUBLIC lockstow_dep::cereal PRIVATE lockstow_dep::xxhash)
lockstow_library(sim DIRS rules input PUBLIC lockstow::core PRIVATE lockstow_dep::toml lockstow_dep::fmt)

# xxHash's own library can choose AVX2 at run time, which is two to three times as fast on long input.
find_library(LOCKSTOW_xxhash_LIBRARY xxhash)
if(LOCKSTOW_xxhash_LIBRARY AND NOT CMAKE_CROSSCOMPILING)
    include(CheckLibraryExists)
    check_library_exists("${LOCKSTOW_xxhash_LIBRARY}" XXH3_64bits_dispatch "" LOCKSTOW_XXH_DISPATCH)
    if(LOCKSTOW_XXH_DISPATCH)
        target_compile_definitions(lockstow_core PRIVATE LOCKSTOW_XXH_DISPATCH)
        target_link_libraries(lockstow_core PRIVATE "${LOCKSTOW_xxhash_LIBRARY}")
    endif()
endif()
