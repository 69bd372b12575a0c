lockstow_program(first_program SOURCES main.cpp LIBS lockstow::cli_net_base)
