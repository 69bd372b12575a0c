#pragma once

// Lockstow for C99, and for any language that can call C. Link `lockstow::c`.

#include <lockstow/c/content.h>
#include <lockstow/c/dealings.h>
#include <lockstow/c/game.h>
#include <lockstow/c/lobby.h>
#include <lockstow/c/numbers.h>
#include <lockstow/c/replay.h>
#include <lockstow/c/router.h>
#include <lockstow/c/rules.h>
#include <lockstow/c/session.h>
#include <lockstow/c/sim_network.h>
#include <lockstow/c/state.h>
