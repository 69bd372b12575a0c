#include "check.h"

void test_gear(void) {
    LockstowContent* gear = NULL;
    OK(lockstow_content_read(LOCKSTOW_SOURCE_DIR "/tests/scenarios/gear/content.toml", &gear));
    const LockstowSetup setup = {.players = 1, .content = gear};
    LockstowGame* game = NULL;
    OK(lockstow_game_new(NULL, &setup, &game));
    apply(game, "spawn hero ranger");

    bool met = true;
    OK(lockstow_meets_requirements(game, 1, lockstow_id("maul"), &met));
    CHECK(!met);
    apply(game, "hero set-stat strength 10");
    OK(lockstow_meets_requirements(game, 1, lockstow_id("maul"), &met));
    CHECK(met);

    const uint32_t pike = apply(game, "hero equip-new pike to body[main]").stack;
    uint32_t blocker = 0;
    OK(lockstow_blocker(game, 1, 0, lockstow_id("body"), 1, &blocker));
    CHECK(blocker == pike && pike != 0);
    OK(lockstow_blocker(game, 1, 0, lockstow_id("body"), 2, &blocker));
    CHECK(blocker == 0);

    apply(game, "hero give potion");
    apply(game, "hero press 0");
    LockstowSlot slots[4];
    size_t size = 0;
    OK(lockstow_belt(game, 1, slots, 4, &size));
    CHECK(slots[0].kept_for == lockstow_id("potion") && slots[1].kept_for == 0);

    apply(game, "hero give tonic");
    apply(game, "hero use tonic");
    uint32_t frames = 0;
    OK(lockstow_cooldown_left(game, 1, lockstow_id("water"), &frames));
    CHECK(frames == 10);

    apply(game, "hero give bandage*2");
    LockstowPreview preview;
    OK(lockstow_preview(game, 0, "hero use bandage", &preview));
    CHECK(preview.step_count == 1 && preview.steps[0].is_use && !preview.steps[0].is_draw);
    CHECK(preview.steps[0].frames == 20);
    OK(lockstow_game_free(game));
    lockstow_content_free(gear);
}
