#include "check.h"

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

static uint8_t built[64];
static size_t built_size;

static LockstowStatus build(const char* verb, const LockstowArgument* arguments, size_t count) {
    return lockstow_build_command(verb, arguments, count, built, sizeof built, &built_size);
}

static bool built_is(LockstowGame* game, const char* text) {
    uint8_t parsed[64];
    size_t size = 0;
    OK(lockstow_encode_command(game, text, parsed, sizeof parsed, &size));
    return size == built_size && memcmp(parsed, built, size) == 0;
}

static void values_give_the_bytes_that_text_gives(void) {
    LockstowGame* game = new_rules_game();
    const LockstowArgument give[] = {
        {.field = "item", .value = lockstow_id("sword")},
        {.field = "actor", .value = 1},
        {.field = "target", .value = lockstow_id("pack")},
        {.field = "partial", .value = 1},
        {.field = "traits", .value = lockstow_short_id("durability"), .x = -LOCKSTOW_FIXED_ONE / 2},
    };
    OK(build("give", give, COUNT(give)));
    CHECK(built_is(game, "hero give sword to pack partial with durability=-0.5"));
    LockstowOutcome outcome;
    OK(lockstow_apply_bytes(game, LOCKSTOW_NOBODY, built, built_size, &outcome));
    CHECK(outcome.refusal == 0 && outcome.stack != 0);

    const LockstowArgument drop[] = {
        {.field = "actor", .value = 1},
        {.field = "stack", .value = 1, .form = LOCKSTOW_FORM_OF},
        {.field = "stack", .value = 7, .is_holder = true},
        {.field = "stack", .value = lockstow_id("potion"), .form = LOCKSTOW_FORM_ITEM},
        {.field = "stack", .value = lockstow_id("pack"), .form = LOCKSTOW_FORM_ADDRESS, .x = 2, .is_holder = true},
        {.field = "count", .value = 2},
    };
    OK(build("drop", drop, COUNT(drop)));
    CHECK(built_is(game, "hero drop potion*2 in @7 in pack[2] of hero"));

    const LockstowArgument spawn[] = {
        {.field = "kind", .value = lockstow_id("adventurer")},
        {.field = "name", .data = "ann", .size = 3},
        {.field = "player", .value = LOCKSTOW_NOBODY},
        {.field = "position", .x = LOCKSTOW_FIXED_ONE, .y = 2 * LOCKSTOW_FIXED_ONE},
    };
    OK(build("spawn", spawn, COUNT(spawn)));
    CHECK(built_is(game, "spawn ann adventurer player nobody at 1 2"));
    OK(lockstow_game_free(game));
}

static LockstowStatus build_one(const char* verb, LockstowArgument argument) { return build(verb, &argument, 1); }

static void mistakes_are_named(void) {
    const LockstowStatus bad = LOCKSTOW_BAD_ARGUMENT;
    FAILS(build("juggle", NULL, 0), bad, "no command 'juggle'");
    FAILS(build(NULL, NULL, 0), bad, "verb is null");
    FAILS(build("give", NULL, 1), bad, "arguments is null");
    FAILS(build_one("give", (LockstowArgument){.value = 1}), bad, "field is null");
    FAILS(build_one("press", (LockstowArgument){.field = "key"}), bad, "no field 'key'; it has actor slot");
    FAILS(build_one("give", (LockstowArgument){.field = "count", .value = UINT64_MAX}), bad, "count is");
    FAILS(build_one("give", (LockstowArgument){.field = "partial", .value = 2}), bad, "partial is 2");
    FAILS(build_one("cycle", (LockstowArgument){.field = "direction", .value = 2}), bad, "direction is 2");
    FAILS(build_one("give", (LockstowArgument){.field = "target", .form = LOCKSTOW_FORM_SLOT}), bad, "that form");
    FAILS(build_one("use", (LockstowArgument){.field = "stack", .form = 99}), bad, "that form");
    FAILS(build_one("sort", (LockstowArgument){.field = "within", .value = 1}), bad, "that form");
    FAILS(build_one("set-stat", (LockstowArgument){.field = "value", .value = 1}), bad, "that form");
    FAILS(build_one("select", (LockstowArgument){.field = "address", .x = -1}), bad, "x is");
    FAILS(build_one("tag", (LockstowArgument){.field = "tag", .size = 3}), bad, "data is null");
    FAILS(lockstow_build_command("give", NULL, 0, built, 1, &built_size), LOCKSTOW_TOO_SMALL, "needs");
}

void test_built_commands(void) {
    values_give_the_bytes_that_text_gives();
    mistakes_are_named();
}
