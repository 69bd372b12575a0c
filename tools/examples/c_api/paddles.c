#include <lockstow/lockstow.h>

#include <stdlib.h>

typedef struct Paddle {
    int32_t y;
    uint32_t moves;
} Paddle;

typedef struct Court {
    Paddle paddles[2];
} Court;

static const LockstowField paddle_fields[] = {LOCKSTOW_NUMBER(Paddle, y, LOCKSTOW_FIELD_SIGNED),
                                              LOCKSTOW_NUMBER(Paddle, moves, LOCKSTOW_FIELD_UNSIGNED)};
static const LockstowField court_fields[] = {LOCKSTOW_STRUCTS(Court, paddles, paddle_fields)};

static bool create(void** context, LockstowGame* game, const LockstowSetup* setup) {
    (void)setup;
    *context = calloc(1, sizeof(Court));
    if (lockstow_attach_struct(game, "court", *context, sizeof(Court), court_fields, 1) == LOCKSTOW_OK) return true;
    free(*context);
    return false;
}

static void step(void* context, LockstowGame* game, const LockstowInput* inputs, size_t players) {
    (void)game;
    for (size_t player = 0; player < players && player < 2; ++player) {
        Paddle* paddle = &((Court*)context)->paddles[player];
        if (inputs[player].size != 1) continue;
        paddle->y = (paddle->y % 1000 + *(const int8_t*)inputs[player].data) % 1000;
        ++paddle->moves;
    }
}

static void any_byte(void* context, uint32_t player, uint64_t random, LockstowWriter* out) {
    (void)context, (void)player;
    lockstow_write(out, &random, 1);
}

int main(int argc, char** argv) {
    static const LockstowGameType type = {
        .id = "paddles", .create = create, .destroy = free, .step = step, .random_input = any_byte};
    return lockstow_main(&type, argc, argv);
}
