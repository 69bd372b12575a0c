#pragma once

#include "check.h"

/// A game in a table. Each player's input is added to their runner's distance, and the first to reach the goal wins.
/// An input of 9 fails the frame. The goal is the settings' one byte, or 100.
typedef struct Runner {
    int32_t distance;
    uint16_t laps[2];
} Runner;

typedef struct Race {
    LockstowTable* runners;
    int32_t goal;
} Race;

extern const LockstowGameType race_type;
/// The race that was made last.
extern Race* latest_race;
/// If set, the game with this table runs one step too far in frame 30.
extern const LockstowTable* faulty_runners;

LockstowGame* new_race(void);
int32_t distance_of(LockstowTable* runners, uint64_t player);
/// Runs a frame in which player 0 gives this input.
LockstowStatus run_frame(LockstowGame* game, uint8_t input);
