// Times the C API's calls, in a world of 1,000 actors, or as many as the argument says, and in one of ten times as
// many. Each actor has 20 stacks, and the recording has a frame for each actor.

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "c_calls.h"

enum { rounds = 5, most_pairs = 500 };

static void* allocate(size_t size) {
    void* const memory = calloc(1, size);
    if (memory == NULL) abort();
    return memory;
}

static void encode(const Scene* scene, Pair* pair, const char* pattern) {
    char* end = pair->text;
    for (; *pattern != '\0'; ++pattern) {
        const size_t room = (size_t)(pair->text + sizeof pair->text - end);
        end += *pattern == '%' || *pattern == '&'
                   ? snprintf(end, room, "guard%u", (unsigned)(*pattern == '%' ? pair->a : pair->b))
               : *pattern == '#' ? snprintf(end, room, "%d", (int)(pair->place.x / LOCKSTOW_FIXED_ONE))
                                 : snprintf(end, room, "%c", *pattern);
    }
    check(lockstow_encode_command(scene->game, pair->text, pair->wire, sizeof pair->wire, &pair->size));
}

/// Takes the pairs in a scattered order.
static void choose_pair(const Scene* scene, uint32_t index, Pair* pair) {
    const uint32_t number = index * 7919 % (scene->actors / 2);
    pair->a = 2 * number + 1;
    pair->b = pair->a + 1;
    pair->place.x = 10 * LOCKSTOW_FIXED_ONE * number;
    LockstowStack stacks[64];
    size_t count = 0;
    check(lockstow_stacks(scene->game, pair->a, stacks, 64, &count));
    for (size_t at = 0; at < count; ++at) {
        if (stacks[at].item == lockstow_id("bag")) pair->bag = stacks[at].id;
    }
}

static void record(Scene* scene, Pair* pair) {
    LockstowBuffer* buffer = NULL;
    check(lockstow_buffer_new(&buffer));
    check(lockstow_frame(scene->game, &scene->first_frame));
    check(lockstow_record_to_buffer(scene->game, buffer, 0));
    for (uint32_t frame = 0; frame < scene->actors; ++frame) {
        choose_pair(scene, frame, pair);
        encode(scene, pair, "% press 0");
        check(advance(scene, pair));
    }
    check(lockstow_record_finish(scene->game));
    check(lockstow_buffer_bytes(buffer, NULL, 0, &scene->recording_size));
    scene->recording = allocate(scene->recording_size);
    check(lockstow_buffer_bytes(buffer, scene->recording, scene->recording_size, &scene->recording_size));
    check(lockstow_buffer_free(buffer));
    check(lockstow_replay_from_bytes(scene->recording, scene->recording_size, &scene->replay));
    check(lockstow_playback_new(scene->replay, NULL, &scene->playback));
}

static Scene new_scene(const LockstowContent* content, uint32_t actors, Pair* pair) {
    Scene scene = {.content = content,
                   .herb = lockstow_id("herb"),
                   .bank = lockstow_id("bank"),
                   .body = lockstow_id("body"),
                   .actors = actors};
    check(lockstow_game_new(NULL, &(LockstowSetup){.players = 1, .content = content}, &scene.game));
    check(lockstow_router_new(content, &scene.router));
    for (unsigned index = 0; index < actors; ++index) {
        snprintf(pair->text, sizeof pair->text, "spawn guard%u ranger at %u 0", index + 1, index / 2 * 10);
        check(lockstow_apply(scene.game, LOCKSTOW_NOBODY, pair->text, NULL));
        check(lockstow_advance(scene.game, NULL, 0, NULL));
    }
    record(&scene, pair);
    check(lockstow_save(scene.game, NULL, 0, &scene.room_size));
    scene.room_size *= 2;
    scene.room = allocate(scene.room_size);
    return scene;
}

/// Gives each call's processor time in nanoseconds, in the best of several rounds.
static void time_calls(const LockstowContent* content, uint32_t actors, double* best) {
    Pair* const pairs = allocate(most_pairs * sizeof *pairs);
    Scene scene = new_scene(content, actors, pairs);
    const uint32_t pair_count = actors / 2 < most_pairs ? actors / 2 : most_pairs;
    for (uint32_t round = 0; round < rounds; ++round) {
        for (uint32_t at = 0; at < pair_count; ++at) choose_pair(&scene, round * pair_count + at, &pairs[at]);
        for (size_t index = 0; index < all_calls; ++index) {
            const Call* const call = &calls[index];
            const uint32_t count = call->once ? 1 : pair_count;
            for (uint32_t at = 0; call->command != NULL && at < count; ++at) encode(&scene, &pairs[at], call->command);
            const clock_t start = clock();
            for (uint32_t at = 0; at < count; ++at) check(call->make(&scene, &pairs[at]));
            const double time = (double)(clock() - start) * 1e9 / CLOCKS_PER_SEC / count;
            if (round == 0 || time < best[index]) best[index] = time;
            // After `advance`, the last frame stays, so that there are events to read.
            if (call->make != advance) check(lockstow_advance(scene.game, NULL, 0, NULL));
        }
    }
    check(lockstow_playback_free(scene.playback));
    check(lockstow_replay_free(scene.replay));
    check(lockstow_router_free(scene.router));
    check(lockstow_game_free(scene.game));
    free(scene.room);
    free(scene.recording);
    free(pairs);
}

int main(int argc, char** argv) {
    const unsigned long actors = argc > 1 ? strtoul(argv[1], NULL, 10) : 1000;
    if (actors < 2 || actors > 10000 || actors % 2 != 0) {
        fputs("the number of actors must be even, and from 2 to 10000\n", stderr);
        return EXIT_FAILURE;
    }
    LockstowContent* content = NULL;
    check(lockstow_content_read(CONTENT_FILE, &content));
    double* const usual = allocate(2 * all_calls * sizeof *usual);
    double* const larger = usual + all_calls;
    time_calls(content, (uint32_t)actors, usual);
    time_calls(content, (uint32_t)actors * 10, larger);
    printf("%-22s %7lu actors %7lu actors\n", "call", actors, actors * 10);
    for (size_t index = 0; index < all_calls; ++index)
        printf("%-22s %11.0f ns %11.0f ns\n", calls[index].name, usual[index], larger[index]);
    free(usual);
    lockstow_content_free(content);
    return EXIT_SUCCESS;
}
