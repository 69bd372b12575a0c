add_library(skirmish_game STATIC input.cpp orders.cpp skirmish.cpp)
target_include_directories(skirmish_game INTERFACE .)
target_link_libraries(skirmish_game PUBLIC lockstow::sim)
lockstow_compile_options(skirmish_game)

lockstow_program(skirmish SOURCES main.cpp LIBS skirmish_game lockstow::cli_net)
