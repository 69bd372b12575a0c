lockstow_program(own_ecs SOURCES main.cpp LIBS lockstow::net)
