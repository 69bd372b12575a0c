add_library(duel_game STATIC duel.cpp input.cpp)
target_include_directories(duel_game INTERFACE .)
target_link_libraries(duel_game PUBLIC lockstow::sim)
lockstow_compile_options(duel_game)

lockstow_program(duel SOURCES main.cpp LIBS duel_game lockstow::cli_net)
