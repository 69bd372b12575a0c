set(headers bulk_table bytes diff event_feed events fields fixed fixed_math game ids image object random result
    snapshot_options step_clock store struct_object table vec2 wire)
list(TRANSFORM headers REPLACE .+ "core/\\0.hpp")
lockstow_library(core DIRS core PUBLIC lockstow_dep::cereal PRIVATE lockstow_dep::xxhash
                 HEADERS ${headers} HEADERS_WITH_EXCEPTIONS core/cereal_object.hpp
                 HEADERS_APART core/quat.hpp core/vec3.hpp)

set(headers actor_save authority_commands commands events ids outcome platform_check player_commands trade_views
    transaction views world world_game content/content content/spec text/bound_command text/command_text text/tokens)
list(TRANSFORM headers REPLACE .+ "rules/\\0.hpp")
lockstow_library(sim DIRS rules input PUBLIC lockstow::core PRIVATE lockstow_dep::toml lockstow_dep::fmt
                 HEADERS ${headers} input/input_map.hpp input/router.hpp)

# xxHash's own library can choose AVX2 at run time, which is two to three times as fast on long input.
if(TARGET lockstow_dep::libxxhash AND NOT CMAKE_CROSSCOMPILING)
    include(CheckLibraryExists)
    check_library_exists("${LOCKSTOW_libxxhash_LIBRARY}" XXH3_64bits_dispatch "" LOCKSTOW_XXH_DISPATCH)
    if(LOCKSTOW_XXH_DISPATCH)
        target_compile_definitions(lockstow_core PRIVATE LOCKSTOW_XXH_DISPATCH)
        target_link_libraries(lockstow_core PRIVATE lockstow_dep::libxxhash)
    endif()
endif()

# A command runs through many small functions. Compiling their files as one lets them be inlined, also in a project
# that does not otherwise ask for unity builds. A compiler inlines only so much in one file, so what few commands
# reach is kept out of it.
lockstow_glob(sim_sources *.cpp "rules;input" "")
foreach(source IN LISTS sim_sources)
    file(RELATIVE_PATH name "${CMAKE_CURRENT_SOURCE_DIR}" "${source}")
    if(name MATCHES "^rules/detail/(trade/|loot/|inventory/(contents|routing_order)|state/holders|gate/(transaction|command_log|references))")
        set(group occasional)
    elseif(name MATCHES "^rules/(detail/(gate|inventory|equipment|belt)/|(detail/state/(actors|actor_reader)|commands|world)\\.)")
        set(group commands)
    elseif(name MATCHES "^rules/(content|detail/parsing)/")
        set(group content)
    elseif(name MATCHES "/text/")
        set(group text)
    else()
        string(REGEX MATCH "^[a-z]+" group "${name}")
    endif()
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${group})
endforeach()
set_target_properties(lockstow_sim PROPERTIES UNITY_BUILD_MODE GROUP)
set_target_properties(lockstow_core PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
if(NOT DEFINED CMAKE_UNITY_BUILD)
    set_target_properties(lockstow_core lockstow_sim PROPERTIES UNITY_BUILD ON)
endif()
