if(NOT LOCKSTOW_TOOLS)
    return()
endif()

lockstow_tests(example_games . duel_game skirmish_game lockstow::replay)

set(examples "${PROJECT_SOURCE_DIR}/tools/examples")

# example_test(NAME [AFTER earlier_test] COMMAND ...)
function(example_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" AFTER COMMAND)
    add_test(NAME ${name} COMMAND ${arg_COMMAND})
    set_tests_properties(${name} PROPERTIES TIMEOUT 300 FIXTURES_SETUP ${name} FIXTURES_REQUIRED "${arg_AFTER}")
endfunction()

lockstow_add_goldens(duel_goldens PROGRAM duel DIRS golden/duel)
lockstow_add_goldens(skirmish_goldens PROGRAM skirmish DIRS golden/skirmish)
foreach(game IN ITEMS duel skirmish)
    example_test(${game}_recording AFTER ${game}_netsim COMMAND ${game} verify ${game}/peer1.lsr)
    example_test(${game}_rules_alone AFTER ${game}_netsim COMMAND lockstow verify --commands ${game}/peer1.lsr)
endforeach()
example_test(duel_netsim COMMAND duel netsim --content "${examples}/duel/content.toml" --frames 360 --rtt 150
             --loss 10 --delay 1 --record-dir duel)
example_test(duel_selftest AFTER duel_netsim COMMAND duel selftest duel/peer0.lsr --every 7)
example_test(skirmish_netsim COMMAND skirmish netsim --content "${examples}/skirmish/content.toml" --frames 60
             --loss 5 --rate 0.5 --record-dir skirmish)
example_test(skirmish_selftest COMMAND skirmish selftest "${CMAKE_CURRENT_SOURCE_DIR}/golden/skirmish/small.lsr")

example_test(enchanter COMMAND enchanter)
example_test(own_ecs COMMAND own_ecs)
example_test(own_rollback COMMAND own_rollback own_rollback.lsr)
example_test(own_rollback_rules_alone AFTER own_rollback COMMAND lockstow verify --commands own_rollback.lsr)
example_test(own_rollback_export AFTER own_rollback COMMAND lockstow export own_rollback.lsr -o own_rollback.scn)
example_test(own_rollback_scenario AFTER own_rollback_export COMMAND lockstow run own_rollback.scn)
example_test(plain_struct_netsim COMMAND plain_struct netsim --frames 600 --rtt 150 --loss 10 --record-dir orbit)
example_test(plain_struct_selftest AFTER plain_struct_netsim COMMAND plain_struct selftest orbit/peer0.lsr --every 7)
example_test(first_program COMMAND first_program netsim --frames 600 --rtt 150 --loss 10)

example_test(tutorial_netsim COMMAND chase netsim --rtt 150 --loss 10 --record-dir chase)
example_test(tutorial_selftest AFTER tutorial_netsim COMMAND chase selftest chase/peer0.lsr)
example_test(tutorial_match COMMAND chase_match)
example_test(tutorial_result AFTER tutorial_netsim COMMAND chase info chase/peer1.lsr)
set_tests_properties(tutorial_result PROPERTIES PASS_REGULAR_EXPRESSION "result +player [01] wins")
example_test(tutorial_recordings AFTER tutorial_match COMMAND chase verify host.lsr guest.lsr)
example_test(pitfalls COMMAND pitfalls)

if(LOCKSTOW_ENET)
    example_test(tutorial_online COMMAND chase_online)
endif()
