cmake_minimum_required(VERSION 3.21)
project(consumer C CXX)

find_package(lockstow 0.2 REQUIRED COMPONENTS ${PARTS})

add_executable(counter ../counter.cpp)
target_link_libraries(counter PRIVATE lockstow::core)

if("cli_net" IN_LIST PARTS)
    add_executable(game game.cpp)
    target_link_libraries(game PRIVATE lockstow::cli_net)
    enable_testing()
    lockstow_add_goldens(goldens PROGRAM game DIRS "${CMAKE_BINARY_DIR}/../starter")
endif()
if("c" IN_LIST PARTS)
    find_path(examples belt.c PATH_SUFFIXES share/lockstow/examples/c_api NO_CMAKE_FIND_ROOT_PATH REQUIRED)
    add_executable(belt "${examples}/belt.c")
    target_link_libraries(belt PRIVATE lockstow::c)
endif()
