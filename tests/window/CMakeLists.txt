if(NOT TARGET duel_play)
    return()
endif()
lockstow_tests(duel_gamepad . duel_play)
# SDL unloads the system's libraries as it quits, and what they keep then looks like a leak.
set(environment "LSAN_OPTIONS=detect_leaks=0")
set_tests_properties(duel_gamepad PROPERTIES ENVIRONMENT "${environment}")

find_program(LOCKSTOW_XVFB Xvfb)
find_program(LOCKSTOW_XDOTOOL xdotool)
if(NOT LOCKSTOW_XVFB OR NOT LOCKSTOW_XDOTOOL)
    message(WARNING "duel play is not tested: that needs Xvfb and xdotool.")
    return()
endif()
add_test(NAME duel_play COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/duel_play.sh" $<TARGET_FILE:duel>
                                $<TARGET_FILE:lockstow>)
set_tests_properties(duel_play PROPERTIES TIMEOUT 330 ENVIRONMENT "${environment}")
