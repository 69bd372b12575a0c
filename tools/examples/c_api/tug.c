#include "tug.h"

#include <stdlib.h>
#include <string.h>

typedef struct Tug {
    int64_t rope;
} Tug;

static bool create(void** context, LockstowGame* game, const LockstowSetup* setup) {
    (void)game;
    (void)setup;
    *context = calloc(1, sizeof(Tug));
    return *context != NULL;
}

static void step(void* context, LockstowGame* game, const LockstowInput* inputs, size_t players) {
    (void)game;
    Tug* tug = context;
    for (size_t player = 0; player < players; ++player) {
        const int pull = inputs[player].size == 1 ? *(const uint8_t*)inputs[player].data & 3 : 0;
        if (llabs(tug->rope) < 1000) tug->rope += player % 2 == 0 ? pull : -pull;
    }
}

static void save(void* context, LockstowWriter* out) { lockstow_write(out, context, sizeof(Tug)); }

static bool load(void* context, const void* data, size_t size) {
    if (size != sizeof(Tug)) return false;
    Tug* tug = memcpy(context, data, size);
    return tug->rope > -2000 && tug->rope < 2000;
}

static void visit(void* context, LockstowVisitor* visitor) {
    lockstow_visit_int(visitor, "rope", ((Tug*)context)->rope);
}

static void random_input(void* context, uint32_t player, uint64_t random, LockstowWriter* out) {
    (void)context;
    (void)player;
    const uint8_t pull = (uint8_t)(random % 4);
    lockstow_write(out, &pull, 1);
}

const LockstowGameType tug_type = {
    .id = "tug",
    .create = create,
    .destroy = free,
    .step = step,
    .save = save,
    .load = load,
    .visit = visit,
    .random_input = random_input,
};
