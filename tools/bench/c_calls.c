// The calls that c_calls_main.c times. tests/csharp/CallBench.cs makes the same ones from C#.

#include "c_calls.h"

#include <stdio.h>
#include <stdlib.h>

void check(LockstowStatus status) {
    if (status == LOCKSTOW_OK) return;
    fprintf(stderr, "%s\n", lockstow_error());
    exit(EXIT_FAILURE);
}

static LockstowStatus missing(LockstowStatus status) {
    return status == LOCKSTOW_NOT_FOUND ? LOCKSTOW_OK : LOCKSTOW_INTERNAL_ERROR;
}

static LockstowStatus apply_wire(Scene* scene, Pair* pair) {
    LockstowOutcome outcome;
    check(lockstow_apply_bytes(scene->game, LOCKSTOW_NOBODY, pair->wire, pair->size, &outcome));
    if (outcome.refusal == 0) return LOCKSTOW_OK;
    fprintf(stderr, "%s: %s\n", pair->text, lockstow_refusal_name(outcome.refusal));
    exit(EXIT_FAILURE);
}

LockstowStatus advance(Scene* scene, Pair* pair) {
    uint64_t hash = 0;
    return lockstow_advance(scene->game, &(LockstowInput){true, pair->wire, pair->size}, 1, &hash);
}

static uint32_t press_twice(void* context, LockstowGame* game) {
    const Pair* const pair = context;
    for (int press = 0; press < 2; ++press) check(lockstow_apply_bytes(game, 0, pair->wire, pair->size, NULL));
    return 0;
}

static LockstowStatus tap_a_key(LockstowRouter* router, LockstowFired* fired, size_t capacity, size_t* size) {
    check(lockstow_router_key(router, "e", true));
    check(lockstow_router_key(router, "e", false));
    check(lockstow_router_end_frame(router));
    return lockstow_router_fired(router, fired, capacity, size);
}

static LockstowStatus open_and_close(const Scene* scene) {
    LockstowReplay* replay = NULL;
    check(lockstow_replay_from_bytes(scene->recording, scene->recording_size, &replay));
    return lockstow_replay_free(replay);
}

static uint32_t frame_at(const Scene* scene, uint32_t index) { return scene->first_frame + index % scene->actors; }

// Makes the function `call_NAME` from a call, which may put its answer in `out`, an array of `type`, or in a LIST.
#define LIST out, sizeof out / sizeof *out, &size
#define CALL(name, type, call)                                    \
    static LockstowStatus call_##name(Scene* scene, Pair* pair) { \
        LockstowGame* const game = scene->game;                   \
        type out[1024]; /* NOLINT(bugprone-macro-parentheses) */  \
        size_t size = 0;                                          \
        (void)game, (void)pair, (void)out, (void)size;            \
        return call;                                              \
    }

CALL(access, uint32_t, lockstow_access(game, pair->a, pair->b, 0, scene->bank, out))
CALL(openings, LockstowOpening, lockstow_openings(game, pair->a, LIST))
CALL(contents, LockstowStack, lockstow_contents(game, pair->a, pair->bag, LIST))
CALL(held_containers, LockstowContainer, lockstow_held_containers(game, pair->a, pair->bag, LIST))
CALL(trades, LockstowTrade, lockstow_trades(game, pair->a, LIST))
CALL(offers, LockstowOffer, lockstow_offers(game, pair->a, pair->b, LIST))
CALL(prices, LockstowPrice, lockstow_prices(game, pair->b, LIST))
CALL(spendable, uint64_t, lockstow_spendable(game, pair->a, scene->herb, out))
CALL(ground_near, LockstowGroundStack, lockstow_ground(game, &pair->place, 5 * LOCKSTOW_FIXED_ONE, LIST))
CALL(abilities, LockstowAbility, lockstow_abilities(game, pair->a, LIST))
CALL(stat, LockstowFixed, lockstow_stat(game, pair->a, "armor", out))
CALL(blocker, uint32_t, lockstow_blocker(game, pair->a, 0, scene->body, 0, out))
CALL(shown, LockstowShown, lockstow_shown(game, pair->a, LIST))
CALL(apply_text, LockstowOutcome, lockstow_apply(game, 0, pair->text, out))
CALL(preview, LockstowPreview, lockstow_preview_bytes(game, 0, pair->wire, pair->size, out))
CALL(build_command, char,
     lockstow_build_command("press", &(LockstowArgument){.field = "actor", .value = pair->a}, 1, LIST))
CALL(print_command, char, lockstow_print_command(game, pair->wire, pair->size, LIST))
CALL(transact, LockstowOutcome,
     lockstow_transact(game, 0, &(LockstowTransaction){"twice", 0, pair, press_twice, 0}, out))
CALL(events, LockstowEvent, lockstow_events(game, LIST))
CALL(hash, uint64_t, lockstow_hash(game, out))
CALL(actor, LockstowActor, lockstow_actor(game, pair->a, out))
CALL(missing_actor, LockstowActor, missing(lockstow_actor(game, 0, out)))
CALL(actor_name, char, lockstow_actor_name(game, pair->a, LIST))
CALL(containers, LockstowContainer, lockstow_containers(game, pair->a, LIST))
CALL(stacks, LockstowStack, lockstow_stacks(game, pair->a, LIST))
CALL(belt, LockstowSlot, lockstow_belt(game, pair->a, LIST))
CALL(count, uint64_t, lockstow_count(game, pair->a, scene->herb, out))
CALL(cooldown_left, uint32_t, lockstow_cooldown_left(game, pair->a, scene->herb, out))
CALL(missing_trait, LockstowFixed, missing(lockstow_trait(game, pair->bag, "wear", out)))
CALL(id, uint64_t, (*out = lockstow_id("potion"), LOCKSTOW_OK))
CALL(data_number, LockstowFixed, lockstow_data_number(scene->content, scene->herb, "healing", out))
CALL(display_text, char, lockstow_display_text(scene->content, scene->herb, "name", LIST))
CALL(save_actor, char, lockstow_save_actor(game, pair->a, pair->save, sizeof pair->save, &pair->save_size))
CALL(load_actor, char, lockstow_load_actor_with(game, pair->b, pair->save, pair->save_size, &(LockstowLoadOptions){0}))
CALL(router_key, char, lockstow_router_key(scene->router, "e", ++scene->turn % 2 == 0))
CALL(router_stick, char, lockstow_router_stick(scene->router, "left_x", pair->a))
CALL(router_axis, LockstowFixed, lockstow_router_axis(scene->router, "side", NULL, out))
CALL(router_frame, LockstowFired, tap_a_key(scene->router, LIST))
CALL(multiply, LockstowFixed, (*out = lockstow_fixed_multiply(pair->a, pair->b), LOCKSTOW_OK))
CALL(sine, LockstowFixed, (*out = lockstow_fixed_sin(pair->a), LOCKSTOW_OK))
CALL(power, LockstowFixed, (*out = lockstow_fixed_pow(pair->a, 100000), LOCKSTOW_OK))
CALL(normalized, LockstowVec3, (*out = lockstow_vec3_normalized((LockstowVec3){pair->a, 70000, -9000}), LOCKSTOW_OK))
CALL(slerp, LockstowQuat,
     (*out = lockstow_quat_slerp((LockstowQuat){0, 0, 0, 65536}, (LockstowQuat){0, 65536, 0, 0}, pair->a), LOCKSTOW_OK))
CALL(random_below, uint64_t, lockstow_random_below(&scene->random, 100, out))
CALL(next_frame, LockstowRecordedFrame, lockstow_replay_frame(scene->replay, frame_at(scene, scene->read++), out))
CALL(any_frame, LockstowRecordedFrame, lockstow_replay_frame(scene->replay, frame_at(scene, ++scene->turn * 7919), out))
CALL(seek, char,
     lockstow_playback_seek(scene->playback, scene->first_frame + ++scene->turn * 7919 % (scene->actors / 2)))
CALL(playback_step, char, lockstow_playback_step(scene->playback, NULL))
CALL(list_actors, char, lockstow_actors(game, scene->room, scene->actors, &size))
CALL(save, char, lockstow_save(game, scene->room, scene->room_size, &scene->saved))
CALL(restore, char, lockstow_restore(game, scene->room, scene->saved))
CALL(load, char, lockstow_load(game, scene->room, scene->saved))
CALL(open_replay, char, open_and_close(scene))

const Call calls[] = {
    {"give", apply_wire, "% give herb*6", false},
    {"move into a bag", apply_wire, "% move herb*2 to pouch in bag", false},
    {"open", apply_wire, "% open & bank", false},
    {"move to a bank", apply_wire, "% move herb*2 to bank of &", false},
    {"access", call_access, NULL, false},
    {"openings", call_openings, NULL, false},
    {"contents", call_contents, NULL, false},
    {"held_containers", call_held_containers, NULL, false},
    {"take-all", apply_wire, "% take-all bank of &", false},
    {"close", apply_wire, "% close &", false},
    {"combine", apply_wire, "% combine brew", false},
    {"use", apply_wire, "% use potion", false},
    {"sell", apply_wire, "% sell herb*1 to &", false},
    {"buy", apply_wire, "% buy herb from &", false},
    {"offer", apply_wire, "% offer herb*1 to &", false},
    {"trades", call_trades, NULL, false},
    {"offers", call_offers, NULL, false},
    {"prices", call_prices, NULL, false},
    {"spendable", call_spendable, NULL, false},
    {"accept", apply_wire, "% accept &", false},
    {"accept, which trades", apply_wire, "& accept %", false},
    {"transfer", apply_wire, "& transfer herb to %", false},
    {"fill", apply_wire, "% fill bag", false},
    {"pay", apply_wire, "% pay herb*4", false},
    {"grant", apply_wire, "% grant purse", false},
    {"scatter", apply_wire, "scatter purse at # 0", false},
    {"ground_near", call_ground_near, NULL, false},
    {"pickup", apply_wire, "% pickup gold", false},
    {"consume", apply_wire, "% consume gold*14", false},
    {"equip", apply_wire, "% equip helm", false},
    {"abilities", call_abilities, NULL, false},
    {"stat", call_stat, NULL, false},
    {"blocker", call_blocker, NULL, false},
    {"shown", call_shown, NULL, false},
    {"unequip", apply_wire, "% unequip helm", false},
    {"set-stat", apply_wire, "% set-stat armor 3", false},
    {"sort", apply_wire, "% sort sack", false},
    {"press", apply_wire, "% press 0", false},
    {"apply_text", call_apply_text, NULL, false},
    {"preview", call_preview, NULL, false},
    {"build_command", call_build_command, NULL, false},
    {"print_command", call_print_command, NULL, false},
    {"transact", call_transact, NULL, false},
    {"advance", advance, NULL, false},
    {"events", call_events, NULL, false},
    {"hash", call_hash, NULL, false},
    {"actor", call_actor, NULL, false},
    {"missing_actor", call_missing_actor, NULL, false},
    {"actor_name", call_actor_name, NULL, false},
    {"containers", call_containers, NULL, false},
    {"stacks", call_stacks, NULL, false},
    {"belt", call_belt, NULL, false},
    {"count", call_count, NULL, false},
    {"cooldown_left", call_cooldown_left, NULL, false},
    {"missing_trait", call_missing_trait, NULL, false},
    {"id", call_id, NULL, false},
    {"data_number", call_data_number, NULL, false},
    {"display_text", call_display_text, NULL, false},
    {"save_actor", call_save_actor, NULL, false},
    {"load_actor", call_load_actor, NULL, false},
    {"router_key", call_router_key, NULL, false},
    {"router_stick", call_router_stick, NULL, false},
    {"router_axis", call_router_axis, NULL, false},
    {"router_frame", call_router_frame, NULL, false},
    {"multiply", call_multiply, NULL, false},
    {"sine", call_sine, NULL, false},
    {"power", call_power, NULL, false},
    {"normalized", call_normalized, NULL, false},
    {"slerp", call_slerp, NULL, false},
    {"random_below", call_random_below, NULL, false},
    {"next_frame", call_next_frame, NULL, false},
    {"any_frame", call_any_frame, NULL, true},
    {"seek", call_seek, NULL, true},
    {"playback_step", call_playback_step, NULL, false},
    {"list_actors", call_list_actors, NULL, true},
    {"save", call_save, NULL, true},
    {"restore", call_restore, NULL, true},
    {"load", call_load, NULL, true},
    {"open_replay", call_open_replay, NULL, true},
};
const size_t all_calls = sizeof calls / sizeof *calls;
