cmake_minimum_required(VERSION 3.21)
project(from_git CXX)
enable_testing()

include(FetchContent)
FetchContent_Declare(lockstow GIT_REPOSITORY "${LOCKSTOW_URL}" GIT_TAG "${LOCKSTOW_COMMIT}")
FetchContent_MakeAvailable(lockstow)

add_executable(counter ../counter.cpp)
target_link_libraries(counter PRIVATE lockstow::core)

if(NOT TARGET lockstow::cli OR NOT TARGET lockstow::c)
    message(FATAL_ERROR "A library is not on offer")
endif()
if(TARGET lockstow OR TARGET test_core)
    message(FATAL_ERROR "Lockstow's own programs are part of this build")
endif()
