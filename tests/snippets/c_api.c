// The blocks of c-api.md that are in no example. They only have to compile and link.

#include "../../tools/examples/c_api/must.h"

size_t build_a_drop(uint32_t hero, uint32_t bag) {
    uint8_t bytes[64];
    size_t size;
    const LockstowArgument drop[] = {
        {.field = "actor", .value = hero},
        {.field = "stack", .value = lockstow_id("potion"), .form = LOCKSTOW_FORM_ITEM},
        {.field = "stack", .value = bag, .is_holder = true},
        {.field = "count", .value = 2},
    };
    must(lockstow_build_command("drop", drop, 4, bytes, sizeof bytes, &size));
    return size;
}

static uint32_t sell_relic(void* context, LockstowGame* game) {
    (void)context;
    must(lockstow_apply(game, LOCKSTOW_NOBODY, "hero pay gold*10", NULL));
    must(lockstow_apply(game, LOCKSTOW_NOBODY, "hero give relic", NULL));
    return 0;  // or a refusal of your own
}

LockstowOutcome sell(LockstowGame* game, uint32_t player, uint32_t hero) {
    LockstowOutcome outcome;
    const LockstowTransaction deal = {.label = "relic", .actor = hero, .body = sell_relic};
    must(lockstow_transact(game, player, &deal, &outcome));
    return outcome;
}

int main(void) { return 0; }
