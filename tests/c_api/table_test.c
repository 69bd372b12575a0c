#include "race.h"

static LockstowTable* coins;

static uint32_t mint_and_refuse(void* context, LockstowGame* game) {
    (void)game;
    OK(lockstow_table_put(coins, 99, context));
    return (uint32_t)lockstow_refusal_named("cannot_pay");
}

static bool create_coins(void** context, LockstowGame* game, const LockstowSetup* setup) {
    (void)context;
    (void)setup;
    const LockstowField value = {"value", LOCKSTOW_FIELD_UNSIGNED, 0, 2, 0, NULL, 0};
    const LockstowField beyond = {"beyond", LOCKSTOW_FIELD_UNSIGNED, 65536, 2, 0, NULL, 0};
    const LockstowField real = {"real", LOCKSTOW_FIELD_FLOAT, 0, 4, 0, NULL, 0};
    FAILS(lockstow_table_new(game, "coins", 4, &value, 1, &coins), LOCKSTOW_BAD_ARGUMENT, "cover its row");
    FAILS(lockstow_table_new(game, "coins", 2, &beyond, 1, &coins), LOCKSTOW_BAD_ARGUMENT, "beyond does not fit");
    FAILS(lockstow_table_new(game, "coins", 4, &real, 1, &coins), LOCKSTOW_BAD_ARGUMENT, "is a float");
    FAILS(lockstow_table_new(game, "coins", 257, &value, 1, &coins), LOCKSTOW_BAD_ARGUMENT, "row_size");
    FAILS(lockstow_table_new(game, "world.actors", 2, &value, 1, &coins), LOCKSTOW_BAD_ARGUMENT, "a name of its own");
    return lockstow_table_new(game, "coins", 2, &value, 1, &coins) == LOCKSTOW_OK;
}

static void step_coins(void* context, LockstowGame* game, const LockstowInput* inputs, size_t players) {
    (void)context;
    (void)inputs;
    (void)players;
    uint16_t value = 5;
    const uint64_t keys[] = {UINT64_MAX, 40, 7, 40, 3};
    for (size_t at = 0; at < 5; ++at) OK(lockstow_table_put(coins, keys[at], &value));
    OK(lockstow_table_erase(coins, 7));
    FAILS(lockstow_table_erase(coins, 7), LOCKSTOW_NOT_FOUND, "no such row");
    void* row = &value;
    FAILS(lockstow_table_edit(coins, 7, &row), LOCKSTOW_NOT_FOUND, "no such row");
    CHECK(row == NULL);
    const LockstowTransaction mint = {.context = &value, .body = mint_and_refuse};
    OK(lockstow_transact(game, LOCKSTOW_NOBODY, &mint, NULL));
}

static void test_rows(void) {
    const LockstowGameType type = {.id = "coins", .uses_rules = true, .create = create_coins, .step = step_coins};
    const LockstowSetup setup = {.players = 1, .content = test_content()};
    LockstowGame* game = NULL;
    OK(lockstow_game_new(&type, &setup, &game));
    OK(lockstow_advance(game, NULL, 0, NULL));
    uint64_t keys[4];
    size_t count = 0;
    OK(lockstow_table_keys(coins, 0, keys, 4, &count));
    CHECK(count == 3 && keys[0] == 3 && keys[1] == 40 && keys[2] == UINT64_MAX);
    OK(lockstow_table_keys(coins, 4, keys, 1, &count));
    CHECK(count == 1 && keys[0] == 40);
    FAILS(lockstow_table_erase(coins, 3), LOCKSTOW_WRONG_STATE, "only create, step");
    OK(lockstow_rewind(game, 0));
    OK(lockstow_table_size(coins, &count));
    CHECK(count == 0);
    OK(lockstow_game_free(game));
}

static void test_frames_of_a_table(void) {
    LockstowGame* const game = new_race();
    LockstowTable* const runners = latest_race->runners;
    OK(run_frame(game, 5));
    LockstowOwnEvent events[2];
    size_t size = 0;
    OK(lockstow_own_events(game, events, 2, &size));
    CHECK(size == 1 && events[0].type == 7 && *(const uint8_t*)events[0].data == 5);
    const uint64_t after_one = hash_of(game);

    FAILS(run_frame(game, 9), LOCKSTOW_CALLBACK_FAILED, "tripped");
    CHECK(distance_of(runners, 0) == 5 && hash_of(game) == after_one);

    uint8_t snapshot[1024];
    OK(lockstow_save(game, snapshot, sizeof snapshot, &size));
    LockstowResult result;
    OK(lockstow_result(game, &result));
    CHECK(!result.ended);
    OK(run_frame(game, 200));
    OK(lockstow_result(game, &result));
    CHECK(result.ended && result.winners == 1 && result.detail == 1);
    FAILS(lockstow_end_match(game, 1, 0), LOCKSTOW_WRONG_STATE, "only step");

    uint8_t past_the_goal[1024];
    size_t other_size = 0;
    OK(lockstow_save(game, past_the_goal, sizeof past_the_goal, &other_size));
    OK(lockstow_load(game, snapshot, size));
    FAILS(lockstow_load(game, past_the_goal, other_size), LOCKSTOW_BAD_DATA, "validate refused");
    CHECK(distance_of(runners, 0) == 5 && hash_of(game) == after_one);
    OK(lockstow_game_free(game));
}

void test_tables(void) {
    test_rows();
    test_frames_of_a_table();
}
