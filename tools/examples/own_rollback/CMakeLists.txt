lockstow_program(own_rollback SOURCES main.cpp LIBS lockstow::sim lockstow::replay)
