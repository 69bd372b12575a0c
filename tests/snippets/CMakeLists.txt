# The manual's code blocks and links. A block of code must be a copy of lines from a file that the tests compile: an
# example, or else one of the sources here, which give each block the surroundings that it needs.

file(GLOB_RECURSE pages CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/docs/*.md")
list(APPEND pages "${PROJECT_SOURCE_DIR}/README.md")

# page_test(NAME SCRIPT PAGES [-DVARIABLE=value...])
function(page_test name script pages)
    cmake_parse_arguments(PARSE_ARGV 3 arg "" "" "")
    add_test(NAME ${name} COMMAND "${CMAKE_COMMAND}" "-DPAGES=${pages}" ${arg_UNPARSED_ARGUMENTS}
             -P "${CMAKE_CURRENT_SOURCE_DIR}/${script}.cmake")
endfunction()

set(stale_page "${CMAKE_CURRENT_SOURCE_DIR}/stale_page.md")
page_test(links_in_docs check_links "${pages}")
page_test(stale_links_in_docs check_links "${stale_page}")
set_tests_properties(stale_links_in_docs PROPERTIES FAIL_REGULAR_EXPRESSION "whats-here|example.org|in-code"
                     PASS_REGULAR_EXPRESSION "No such file: gone.md.*No such heading: #a-comment.*No such heading: .*#gone")

# The rest needs every example to be built.
if(NOT LOCKSTOW_TOOLS OR NOT LOCKSTOW_ENET OR NOT TARGET lockstow::c OR CMAKE_CROSSCOMPILING)
    return()
endif()
enable_language(C)

add_library(test_snippets OBJECT core.cpp net.cpp rules.cpp tools.cpp)
lockstow_link(test_snippets PRIVATE lockstow::cli lockstow::enet lockstow_dep::boost_test)
lockstow_compile_options(test_snippets)
lockstow_optimise_lightly(test_snippets)
lockstow_c_program(test_c_snippets c_api.c)

# Appends to `sources` those of the targets in `folder` and below.
function(collect_sources folder)
    get_directory_property(targets DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
    foreach(target IN LISTS targets)
        get_target_property(files ${target} SOURCES)
        foreach(file IN LISTS files)
            get_filename_component(file "${file}" ABSOLUTE BASE_DIR "${folder}")
            list(APPEND sources "${file}")
        endforeach()
    endforeach()
    get_directory_property(subfolders DIRECTORY "${folder}" SUBDIRECTORIES)
    foreach(subfolder IN LISTS subfolders)
        collect_sources("${subfolder}")
    endforeach()
    set(sources "${sources}" PARENT_SCOPE)
endfunction()

set(examples "${PROJECT_SOURCE_DIR}/tools/examples")
set(sources "${PROJECT_SOURCE_DIR}/tests/examples/CMakeLists.txt")
foreach(folder "${examples}" "${PROJECT_SOURCE_DIR}/tests/headers" "${CMAKE_CURRENT_SOURCE_DIR}")
    collect_sources("${folder}")
endforeach()
# `tools/dev package` builds these projects.
list(APPEND sources "${examples}/tutorial/chase/CMakeLists.txt"
     "${PROJECT_SOURCE_DIR}/tests/package/from_git/CMakeLists.txt")
# `tools/dev csharp` compiles these.
file(GLOB csharp_sources "${examples}/csharp_*/*.cs")
list(APPEND sources ${csharp_sources})

page_test(code_in_docs check_code_blocks "${pages}" "-DLANGUAGES=cpp|c|cmake" "-DSOURCES=${sources}")
# The scripts for Unity and Godot need their engines, and their pages say so.
file(GLOB csharp_pages "${PROJECT_SOURCE_DIR}/docs/csharp*.md")
page_test(csharp_in_docs check_code_blocks "${csharp_pages}" -DLANGUAGES=csharp "-DSOURCES=${sources}")
page_test(stale_code_in_docs check_code_blocks "${stale_page}" "-DLANGUAGES=cpp|c|cmake" "-DSOURCES=${sources}")
set_tests_properties(stale_code_in_docs PROPERTIES FAIL_REGULAR_EXPRESSION "using namespace"
                     PASS_REGULAR_EXPRESSION "renamed.*moved.hpp.*lockstow 9")
