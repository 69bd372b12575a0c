// Times the C API's calls, in a world of 1,000 named actors and in one of 10,000. Each actor has 20 stacks.

#include <lockstow/lockstow.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static const char content_text[] =
    "item.axe = { equip = { role = 'weapon', places = ['right'], stats = { damage = 3 } } }\n"
    "item.bread = { max_stack = 4 }\n"
    "container.sack = { capacity = 30 }\n"
    "belt.sash = { auto_populate = true }\n"
    "actor.ranger = { containers = ['sack'], belt = 'sash', starting_items = ['axe', 'bread*76'] }\n";

typedef struct Wire {
    char text[32];
    unsigned char bytes[32];
    size_t size;
} Wire;

typedef struct Scene {
    LockstowGame* game;
    uint32_t actors;
    Wire* presses;  ///< one for each actor
} Scene;

typedef struct Call {
    const char* name;
    LockstowStatus (*make)(const Scene* scene, uint32_t actor, const Wire* press);
} Call;

static void check(LockstowStatus status) {
    if (status == LOCKSTOW_OK) return;
    fprintf(stderr, "%s\n", lockstow_error());
    exit(EXIT_FAILURE);
}

// Makes the function `name` from a call, which may put its answer in `out`, an array of `type`, and in `size`.
#define CALL(name, type, call)                                                          \
    static LockstowStatus name(const Scene* scene, uint32_t actor, const Wire* press) { \
        LockstowGame* const game = scene->game;                                         \
        type out[64]; /* NOLINT(bugprone-macro-parentheses) */                          \
        size_t size = 0;                                                                \
        (void)actor, (void)press, (void)size;                                           \
        return call;                                                                    \
    }

CALL(apply, LockstowOutcome, lockstow_apply(game, 0, press->text, out))
CALL(apply_bytes, LockstowOutcome, lockstow_apply_bytes(game, 0, press->bytes, press->size, out))
CALL(preview, LockstowPreview, lockstow_preview(game, 0, press->text, out))
CALL(preview_bytes, LockstowPreview, lockstow_preview_bytes(game, 0, press->bytes, press->size, out))
CALL(encode_command, char, lockstow_encode_command(game, press->text, out, 64, &size))
CALL(print_command, char, lockstow_print_command(game, press->bytes, press->size, out, 64, &size))
CALL(advance, uint64_t, lockstow_advance(game, &(LockstowInput){true, press->bytes, press->size}, 1, out))
CALL(hash, uint64_t, lockstow_hash(game, out))
CALL(actor_view, LockstowActor, lockstow_actor(game, actor, out))
CALL(stacks, LockstowStack, lockstow_stacks(game, actor, out, 64, &size))
CALL(belt, LockstowSlot, lockstow_belt(game, actor, out, 64, &size))
CALL(stat, LockstowFixed, lockstow_stat(game, actor, "damage", out))
CALL(missing_trait, LockstowFixed,
     lockstow_trait(game, actor, "wear", out) == LOCKSTOW_NOT_FOUND ? LOCKSTOW_OK : LOCKSTOW_INTERNAL_ERROR)

static const Call calls[] = {{"apply", apply},
                             {"apply_bytes", apply_bytes},
                             {"preview", preview},
                             {"preview_bytes", preview_bytes},
                             {"encode_command", encode_command},
                             {"print_command", print_command},
                             {"advance, one command", advance},
                             {"hash", hash},
                             {"actor", actor_view},
                             {"stacks", stacks},
                             {"belt", belt},
                             {"stat", stat},
                             {"trait, not found", missing_trait}};

static Scene new_scene(const LockstowContent* content, uint32_t actors) {
    Scene scene = {NULL, actors, calloc(actors, sizeof(Wire))};
    if (scene.presses == NULL) abort();
    check(lockstow_game_new(NULL, &(LockstowSetup){.players = 1, .content = content}, &scene.game));
    for (uint32_t index = 0; index < actors; ++index) {
        Wire* const press = &scene.presses[index];
        snprintf(press->text, sizeof press->text, "spawn guard%u ranger", (unsigned)index);
        check(lockstow_apply(scene.game, LOCKSTOW_NOBODY, press->text, NULL));
        snprintf(press->text, sizeof press->text, "guard%u press 0", (unsigned)index);
        check(lockstow_encode_command(scene.game, press->text, press->bytes, sizeof press->bytes, &press->size));
        check(lockstow_advance(scene.game, NULL, 0, NULL));
    }
    return scene;
}

/// The processor time of one call, in nanoseconds. A frame ends after every hundred.
static double time_call(const Scene* scene, const Call* call) {
    const uint32_t count = 50000;
    const clock_t start = clock();
    for (uint32_t made = 0; made < count; ++made) {
        const uint32_t index = made * 7919U % scene->actors;
        check(call->make(scene, index + 1, &scene->presses[index]));
        if (made % 100 == 99) check(lockstow_advance(scene->game, NULL, 0, NULL));
    }
    return (double)(clock() - start) * 1e9 / CLOCKS_PER_SEC / count;
}

int main(void) {
    LockstowContent* content = NULL;
    check(lockstow_content_parse(content_text, strlen(content_text), &content));
    const Scene scenes[] = {new_scene(content, 1000), new_scene(content, 10000)};
    printf("%-22s %13s %13s\n", "call", "1,000 actors", "10,000 actors");
    for (size_t index = 0; index < sizeof calls / sizeof *calls; ++index) {
        const double usual = time_call(&scenes[0], &calls[index]);
        printf("%-22s %10.0f ns %10.0f ns\n", calls[index].name, usual, time_call(&scenes[1], &calls[index]));
    }
    for (size_t index = 0; index < 2; ++index) {
        check(lockstow_game_free(scenes[index].game));
        free(scenes[index].presses);
    }
    lockstow_content_free(content);
    return EXIT_SUCCESS;
}
