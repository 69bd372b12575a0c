# The commands, content, scenarios and output that the manual shows. `ctest -R page_ -V` lists what is not run.
if(NOT TARGET lockstow OR NOT UNIX OR CMAKE_CROSSCOMPILING)
    return()
endif()

set(verbs_not_built "")
if(NOT LOCKSTOW_ENET)
    string(APPEND verbs_not_built " host join serve")
endif()
if(NOT TARGET duel_play)
    string(APPEND verbs_not_built " play")
endif()
set(check bash "${CMAKE_CURRENT_SOURCE_DIR}/check_page.sh")

file(GLOB_RECURSE pages CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/docs/*.md")
foreach(page IN LISTS pages ITEMS README.md)
    string(REGEX REPLACE "^docs/|\\.md$" "" name "${page}")
    string(MAKE_C_IDENTIFIER "page_${name}" name)
    add_test(NAME ${name} COMMAND ${check} "${PROJECT_SOURCE_DIR}/${page}" "$<TARGET_FILE_DIR:lockstow>")
    set_tests_properties(${name} PROPERTIES TIMEOUT 300 ENVIRONMENT "VERBS_NOT_BUILT=${verbs_not_built}")
    if(page MATCHES "^docs/rules/")
        # Each page of rules has a worked example.
        set_tests_properties(${name} PROPERTIES FAIL_REGULAR_EXPRESSION " 0 scenarios")
    endif()
endforeach()

add_test(NAME faulty_page COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/check_faulty_page.sh" "$<TARGET_FILE_DIR:lockstow>")
