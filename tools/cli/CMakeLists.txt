lockstow_library(cli DIRS . EXCLUDE main net PUBLIC lockstow::replay lockstow::sim
                 PRIVATE lockstow_dep::cli11 lockstow_dep::json lockstow_dep::fmt)

lockstow_optimise_lightly(lockstow_cli)
target_compile_definitions(lockstow_cli PRIVATE "LOCKSTOW_VERSION=\"${PROJECT_VERSION}\"")
lockstow_embed(lockstow_cli report_page.hpp lockstow::cli::report
               report/page.html report/page.css report/timeline.js report/drawing.js report/page.js)

add_subdirectory(net)

if(LOCKSTOW_TOOLS)
    lockstow_program(lockstow DIRS main LIBS lockstow::cli lockstow::cli_net lockstow::bench)
endif()
