lockstow_glob(sources *.cpp . "")
add_library(lockstow_c SHARED ${sources})
add_library(lockstow::c ALIAS lockstow_c)
target_include_directories(lockstow_c PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
target_compile_definitions(lockstow_c PRIVATE "LOCKSTOW_VERSION=\"${PROJECT_VERSION}\"")
target_link_libraries(lockstow_c PRIVATE lockstow::sim lockstow::net lockstow::cli_net)
if(LOCKSTOW_ENET)
    target_link_libraries(lockstow_c PRIVATE lockstow::enet)
    target_compile_definitions(lockstow_c PRIVATE LOCKSTOW_HAS_ENET)
endif()
lockstow_compile_options(lockstow_c)

# Its users compile as C, and so take none of the options for C++.
set_target_properties(lockstow_c PROPERTIES
    INTERFACE_COMPILE_FEATURES "" INTERFACE_COMPILE_OPTIONS "" INTERFACE_COMPILE_DEFINITIONS ""
    DEFINE_SYMBOL LOCKSTOW_BUILDING_C_API CXX_VISIBILITY_PRESET hidden UNITY_BUILD ON
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}" RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
if(UNIX AND NOT APPLE)
    # The C++ inside must not meet another copy of itself in the program that loads this.
    target_link_options(lockstow_c PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
endif()
if(NOT PROJECT_IS_TOP_LEVEL AND NOT LOCKSTOW_INSTALL)
    set_target_properties(lockstow_c PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
