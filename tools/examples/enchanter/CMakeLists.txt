lockstow_program(enchanter SOURCES main.cpp LIBS lockstow::sim)
