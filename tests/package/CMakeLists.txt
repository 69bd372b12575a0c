# check.sh, which builds the projects in the folders here, is run by `tools/dev package`.
if(TARGET lockstow AND UNIX AND NOT CMAKE_CROSSCOMPILING)
    add_test(NAME init COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/init.sh" $<TARGET_FILE:lockstow>)
endif()
