find_program(LOCKSTOW_CHROMIUM NAMES chromium chromium-browser google-chrome)
if(NOT UNIX OR NOT TARGET lockstow::cli OR NOT LOCKSTOW_CHROMIUM)
    message(WARNING "The report page is not tested: that needs a POSIX shell, LOCKSTOW_TOOLS and Chromium.")
    return()
endif()

lockstow_tests(report . lockstow::cli lockstow::sim)
target_compile_definitions(test_report PRIVATE "LOCKSTOW_CHROMIUM=\"${LOCKSTOW_CHROMIUM}\""
                                               "LOCKSTOW_SCRATCH_DIR=\"${CMAKE_CURRENT_BINARY_DIR}/scratch\"")
