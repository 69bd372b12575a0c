# Joins the files under page/ into one page without data, and builds that into lockstow_cli_base. It is compressed,
# because every game's program holds it.

set(page "")
function(lockstow_add_to_page before after)
    string(APPEND page "${before}")
    foreach(name IN LISTS ARGN)
        set(path "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/page/${name}")
        file(READ "${path}" text)
        string(APPEND page "${text}")
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${path}")
    endforeach()
    set(page "${page}${after}" PARENT_SCOPE)
endfunction()

lockstow_add_to_page("" "" page.html)
lockstow_add_to_page("<style>\n" "</style>\n" page.css)
# The scripts run in this order.
lockstow_add_to_page("<script>\n" "</script>\n" unpacker.js timeline.js match.js elements.js view.js fields.js search.js
                     stack_history.js actor_drawing.js main_panel.js field_panels.js log_panel.js charts.js page.js)

set(joined "${CMAKE_CURRENT_BINARY_DIR}/page")
file(WRITE "${joined}" "${page}")
file(SIZE "${joined}" page_size)
file(ARCHIVE_CREATE OUTPUT "${joined}.zst" PATHS "${joined}" FORMAT raw COMPRESSION Zstd)
lockstow_embed(lockstow_cli_base report_page.hpp lockstow::cli::report "${joined}.zst")
target_compile_definitions(lockstow_cli_base PRIVATE "LOCKSTOW_REPORT_PAGE_SIZE=${page_size}")
