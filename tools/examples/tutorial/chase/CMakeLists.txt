cmake_minimum_required(VERSION 3.21)
project(chase CXX)
find_package(lockstow 0.2 REQUIRED COMPONENTS cli_net net enet)

add_executable(chase main.cpp)
target_link_libraries(chase PRIVATE lockstow::cli_net)

add_executable(chase_match match.cpp)
target_link_libraries(chase_match PRIVATE lockstow::net)

add_executable(chase_online online.cpp)
target_link_libraries(chase_online PRIVATE lockstow::enet)
