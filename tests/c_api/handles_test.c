#include "race.h"

static LockstowWriter* kept_writer;

static void keep_writer(void* context, LockstowWriter* out) {
    (void)context;
    kept_writer = out;
}

static void test_freed_handles(void) {
    LockstowGame* const freed = new_race();
    LockstowTable* const freed_table = latest_race->runners;
    OK(lockstow_game_free(freed));
    uint32_t frame = 0;
    size_t size = 0;
    // Its memory, and its place among the handles, are used again and again.
    for (int round = 0; round < 200; ++round) {
        LockstowGame* const game = new_race();
        FAILS(lockstow_frame(freed, &frame), LOCKSTOW_BAD_ARGUMENT, "the game has been freed");
        OK(lockstow_game_free(game));
    }
    FAILS(lockstow_game_free(freed), LOCKSTOW_BAD_ARGUMENT, "freed");
    FAILS(lockstow_table_size(freed_table, &size), LOCKSTOW_BAD_ARGUMENT, "the table has been freed");
    FAILS(lockstow_frame((LockstowGame*)&frame, &frame), LOCKSTOW_BAD_ARGUMENT, "never made");
    FAILS(lockstow_frame((LockstowGame*)test_content(), &frame), LOCKSTOW_BAD_ARGUMENT, "the game is really a content");

    LockstowContent* content = NULL;
    OK(lockstow_content_parse("", 0, &content));
    lockstow_content_free(content);
    lockstow_content_free(content);
    const LockstowSetup stale = {.players = 1, .content = content};
    LockstowGame* game = NULL;
    FAILS(lockstow_game_new(NULL, &stale, &game), LOCKSTOW_BAD_ARGUMENT, "the content has been freed");

    LockstowGameType type = counter_type(NULL);
    type.save = keep_writer;
    const LockstowSetup setup = {.players = 1, .content = test_content(), .settings = "map", .settings_size = 3};
    OK(lockstow_game_new(&type, &setup, &game));
    CHECK(kept_writer != NULL);
    FAILS(lockstow_write(kept_writer, "x", 1), LOCKSTOW_BAD_ARGUMENT, "the writer has been freed");
    OK(lockstow_game_free(game));
}

/// A program that was compiled against a later version, whose structs have grown.
static void test_struct_sizes(void) {
    typedef struct LaterSetup {
        LockstowSetup setup;
        uint64_t added;
    } LaterSetup;
    typedef struct LaterSlot {
        LockstowSlot slot;
        uint64_t added;
    } LaterSlot;

    LaterSetup later = {{.players = 1, .content = test_content(), .struct_size = LOCKSTOW_SIZE_OF(LaterSetup)}, 1};
    LockstowGame* game = NULL;
    FAILS(lockstow_game_new(NULL, &later.setup, &game), LOCKSTOW_BAD_ARGUMENT, "sets a member that Lockstow");
    later.added = 0;
    OK(lockstow_game_new(NULL, &later.setup, &game));
    const uint32_t hero = apply(game, "spawn hero adventurer").actor;
    apply(game, "hero give potion*3");

    LaterSlot slots[4];
    memset(slots, 0xEE, sizeof slots);
    slots[0].slot.struct_size = LOCKSTOW_SIZE_OF(LaterSlot);
    size_t count = 0;
    OK(lockstow_belt(game, hero, &slots[0].slot, 4, &count));
    CHECK(slots[1].slot.stack.count == 3 && slots[1].added == 0 && slots[3].added == 0);
    CHECK(slots[0].slot.struct_size == LOCKSTOW_SIZE_OF(LaterSlot));

    // One that gives no size has the first version's structs, whatever lies in them.
    LockstowSlot plain[5];
    memset(plain, 0xEE, sizeof plain);
    OK(lockstow_belt(game, hero, plain, 4, &count));
    CHECK(plain[1].stack.count == 3 && plain[4].stack.count == 0xEEEEEEEE);
    plain[0].struct_size = LOCKSTOW_SIZE_OF(LockstowVec2);
    FAILS(lockstow_belt(game, hero, plain, 4, &count), LOCKSTOW_BAD_ARGUMENT, "the size of another struct");
    OK(lockstow_game_free(game));
}

void test_handles(void) {
    test_freed_handles();
    test_struct_sizes();
}
