# How tools/cmake/dependencies.cmake treats libraries that are missing, old, or built for another system.
if(UNIX AND NOT CMAKE_CROSSCOMPILING)
    add_test(NAME dependencies COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/check.sh" "${CMAKE_COMMAND}" "${PROJECT_SOURCE_DIR}")
    set_tests_properties(dependencies PROPERTIES TIMEOUT 120)
endif()
