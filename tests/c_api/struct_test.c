#include "check.h"

typedef struct Runner {
    int32_t place;
    uint8_t laps[4];
} Runner;

typedef struct Race {
    Runner runners[2];
    double clock;
} Race;

static const LockstowField runner_fields[] = {LOCKSTOW_NUMBER(Runner, place, LOCKSTOW_FIELD_SIGNED),
                                              LOCKSTOW_NUMBERS(Runner, laps, LOCKSTOW_FIELD_UNSIGNED)};
static const LockstowField race_fields[] = {LOCKSTOW_STRUCTS(Race, runners, runner_fields),
                                            LOCKSTOW_NUMBER(Race, clock, LOCKSTOW_FIELD_FLOAT)};

/// The next version has renamed the runners, and has no clock.
typedef struct LaterRace {
    Runner racers[2];
} LaterRace;

static const LockstowField later_fields[] = {LOCKSTOW_STRUCTS(LaterRace, racers, runner_fields)};

static bool create_race(void** context, LockstowGame* game, const LockstowSetup* setup) {
    (void)setup;
    const LockstowField outside = {"outside", LOCKSTOW_FIELD_SIGNED, sizeof(Race), 4, 0, NULL, 0};
    const LockstowField odd = {"odd", LOCKSTOW_FIELD_SIGNED, 0, 3, 0, NULL, 0};
    FAILS(lockstow_attach_struct(game, "race", *context, sizeof(Race), &outside, 1), LOCKSTOW_BAD_ARGUMENT, "outside");
    FAILS(lockstow_attach_struct(game, "race", *context, sizeof(Race), &odd, 1), LOCKSTOW_BAD_ARGUMENT, "odd");
    FAILS(lockstow_attach_struct(game, "race", *context, sizeof(Race), race_fields, 2), LOCKSTOW_BAD_ARGUMENT,
          "for_one_build");
    OK(lockstow_attach_struct_for_one_build(game, "race", *context, sizeof(Race), race_fields, 2, "1.0"));
    FAILS(lockstow_attach_struct(game, "race", *context, sizeof(Race), NULL, 0), LOCKSTOW_BAD_ARGUMENT,
          "name of its own");
    return true;
}

static bool create_later_race(void** context, LockstowGame* game, const LockstowSetup* setup) {
    (void)setup;
    OK(lockstow_attach_struct(game, "race", *context, sizeof(LaterRace), later_fields, 1));
    OK(lockstow_add_earlier_name(game, "race.racers", "runners"));
    return true;
}

static void step_race(void* context, LockstowGame* game, const LockstowInput* inputs, size_t players) {
    (void)game, (void)inputs, (void)players;
    Runner* runners = context;
    runners[1].place -= 2;
    ++runners[1].laps[3];
}

void test_structs(void) {
    static Race race;
    static LaterRace later;
    const LockstowSetup setup = {.players = 1};
    const LockstowGameType type = {.id = "race", .context = &race, .create = create_race, .step = step_race};
    const LockstowGameType later_type = {
        .id = "race", .context = &later, .create = create_later_race, .step = step_race};
    LockstowGame *game = NULL, *later_game = NULL;
    OK(lockstow_game_new(&type, &setup, &game));
    FAILS(lockstow_attach_struct(game, "late", &race, sizeof race, NULL, 0), LOCKSTOW_WRONG_STATE, "only create");
    for (int frame = 0; frame < 5; ++frame) OK(lockstow_advance(game, NULL, 0, NULL));
    OK(lockstow_rewind(game, 3));
    CHECK(race.runners[1].place == -6);

    uint8_t snapshot[1024];
    size_t size = 0;
    OK(lockstow_save(game, snapshot, sizeof snapshot, &size));
    OK(lockstow_game_new(&later_type, &setup, &later_game));
    FAILS(lockstow_load(later_game, snapshot, size), LOCKSTOW_BAD_DATA, "the stored race.clock;");
    CHECK(later.racers[1].place == 0);
    OK(lockstow_load_allowing_loss(later_game, snapshot, size));
    CHECK(later.racers[1].place == -6 && later.racers[1].laps[3] == 3);
    OK(lockstow_game_free(later_game));
    OK(lockstow_game_free(game));
}
