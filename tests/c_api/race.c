#include "race.h"

#include <stdlib.h>

Race* latest_race;
const LockstowTable* faulty_runners;

static bool create_race(void** context, LockstowGame* game, const LockstowSetup* setup) {
    const LockstowField fields[] = {LOCKSTOW_NUMBER(Runner, distance, LOCKSTOW_FIELD_SIGNED),
                                    LOCKSTOW_NUMBERS(Runner, laps, LOCKSTOW_FIELD_UNSIGNED)};
    Race* race = *context = latest_race = calloc(1, sizeof(Race));
    race->goal = setup->settings_size == 1 ? *(const uint8_t*)setup->settings : 100;
    OK(lockstow_table_new(game, "runners", sizeof(Runner), fields, 2, &race->runners));
    const Runner start = {0};
    for (uint32_t player = 0; player < setup->players; ++player) OK(lockstow_table_put(race->runners, player, &start));
    return true;
}

static void step_race(void* context, LockstowGame* game, const LockstowInput* inputs, size_t players) {
    const Race* race = context;
    uint32_t frame = 0;
    OK(lockstow_frame(game, &frame));
    OK(lockstow_label(game, "running"));
    for (uint32_t player = 0; player < players; ++player) {
        const uint8_t pace = inputs[player].size == 1 ? *(const uint8_t*)inputs[player].data : 0;
        void* row = NULL;
        OK(lockstow_table_edit(race->runners, player, &row));
        Runner* runner = row;
        runner->distance += pace + (race->runners == faulty_runners && frame == 30 && player == 1);
        const bool won = runner->distance >= race->goal;
        if (pace != 0) OK(lockstow_emit(game, 7, &pace, 1));
        if (pace == 9) OK(lockstow_fail(game, "tripped"));
        if (won) OK(lockstow_end_match(game, 1U << player, frame));
    }
}

static bool validate_race(void* context, LockstowGame* game) {
    (void)game;
    const Race* race = context;
    return distance_of(race->runners, 0) <= race->goal;
}

const LockstowGameType race_type = {
    .id = "race", .create = create_race, .destroy = free, .step = step_race, .validate = validate_race};

LockstowGame* new_race(void) {
    const LockstowSetup setup = {.players = 2};
    LockstowGame* game = NULL;
    OK(lockstow_game_new(&race_type, &setup, &game));
    return game;
}

int32_t distance_of(LockstowTable* runners, uint64_t player) {
    const void* row = NULL;
    OK(lockstow_table_find(runners, player, &row));
    return row != NULL ? ((const Runner*)row)->distance : -1;
}

LockstowStatus run_frame(LockstowGame* game, uint8_t input) {
    const LockstowInput inputs[] = {{true, &input, 1}};
    return lockstow_advance(game, inputs, 1, NULL);
}
