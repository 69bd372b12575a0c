#include "check.h"

#include <stdlib.h>

static bool create(void** context, LockstowGame* game, const LockstowSetup* setup) {
    if (setup->settings_size != 3 || memcmp(setup->settings, "map", 3) != 0) return false;
    if (*context == NULL) {
        Counter* own = calloc(1, sizeof(Counter));
        own->owned = true;
        *context = own;
    }
    apply(game, "spawn hero adventurer");
    return true;
}

static void destroy(void* context) {
    if (((Counter*)context)->owned) free(context);
}

static void step(void* context, LockstowGame* game, const LockstowInput* inputs, size_t players) {
    Counter* counter = context;
    uint32_t frame = 0;
    OK(lockstow_frame(game, &frame));
    for (size_t player = 0; player < players; ++player) {
        const uint8_t input = inputs[player].size == 1 ? *(const uint8_t*)inputs[player].data : 0;
        counter->total += input;
        if (input != 1) continue;
        apply(game, "hero give coin");
        OK(lockstow_emit(game, 5, &frame, sizeof frame));
    }
    if (counter->fault_frame != 0 && frame == counter->fault_frame) ++counter->total;
    if (counter->in_step != NULL) counter->in_step(game);
}

static void save(void* context, LockstowWriter* out) {
    OK(lockstow_write(out, &((Counter*)context)->total, sizeof(int64_t)));
}

static bool load(void* context, const void* data, size_t size) {
    Counter* counter = context;
    if (counter->refuse_loads || size != sizeof counter->total) return false;
    memcpy(&counter->total, data, size);
    return true;
}

static void visit(void* context, LockstowVisitor* visitor) {
    OK(lockstow_visit_int(visitor, "total", ((Counter*)context)->total));
}

LockstowGameType counter_type(Counter* counter) {
    const LockstowGameType type = {.id = "counter",
                                   .uses_rules = true,
                                   .context = counter,
                                   .create = create,
                                   .destroy = destroy,
                                   .step = step,
                                   .save = save,
                                   .load = load,
                                   .visit = visit};
    return type;
}

LockstowGame* new_counter_game(Counter* counter) {
    const LockstowGameType type = counter_type(counter);
    const LockstowSetup setup = {.players = 2, .content = test_content(), .settings = "map", .settings_size = 3};
    LockstowGame* game = NULL;
    OK(lockstow_game_new(&type, &setup, &game));
    return game;
}
