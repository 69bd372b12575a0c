lockstow_program(plain_struct SOURCES main.cpp LIBS lockstow::cli_net_base)
