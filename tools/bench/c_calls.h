#pragma once

#include <lockstow/lockstow.h>

/// Two actors who stand together, and the command that they last had ready.
typedef struct Pair {
    uint32_t a, b, bag;
    LockstowVec2 place;
    char text[96];
    unsigned char wire[96], save[2048];
    size_t size, save_size;
} Pair;

typedef struct Scene {
    const LockstowContent* content;
    LockstowGame* game;
    LockstowRouter* router;
    LockstowReplay* replay;
    LockstowPlayback* playback;
    LockstowRandom random;
    uint64_t herb, bank, body;
    uint32_t actors, first_frame, read, turn;
    void *room, *recording;
    size_t room_size, saved, recording_size;
} Scene;

typedef struct Call {
    const char* name;
    LockstowStatus (*make)(Scene* scene, Pair* pair);
    const char* command;  ///< encoded before the clock starts; % and & are the two actors, and # is where they stand
    bool once;            ///< for the whole world, and not for each pair
} Call;

/// One pass through these leaves each actor with what it had.
extern const Call calls[];
extern const size_t all_calls;

/// Ends the program unless the call succeeded.
void check(LockstowStatus status);
/// Runs a frame with the pair's command as its input.
LockstowStatus advance(Scene* scene, Pair* pair);
