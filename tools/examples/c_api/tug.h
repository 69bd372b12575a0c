#pragma once

#include <lockstow/lockstow.h>

/// Tug of war. An input is one byte, whose low two bits say how hard the player pulls.
extern const LockstowGameType tug_type;
