// The rules alone, from C: c_belt CONTENT.toml writes belt.lsr, which `lockstow verify` plays.

#include "must.h"

int main(int argc, char** argv) {
    must(lockstow_check_platform());

    LockstowContent* content;
    must(lockstow_content_read(argc > 1 ? argv[1] : "content.toml", &content));
    const LockstowSetup setup = {.players = 1, .seed = 7, .content = content};
    LockstowGame* game;
    must(lockstow_game_new(NULL, &setup, &game));
    lockstow_content_free(content);
    must(lockstow_record_start(game, "belt.lsr", 0));

    LockstowOutcome spawned, pressed;
    must(lockstow_apply(game, LOCKSTOW_NOBODY, "spawn hero adventurer", &spawned));
    must(lockstow_apply(game, LOCKSTOW_NOBODY, "hero give potion*3", NULL));
    must(lockstow_apply(game, 0, "hero press 1", &pressed));
    if (pressed.refusal != 0) puts(lockstow_refusal_sentence(pressed.refusal));
    must(lockstow_advance(game, NULL, 0, NULL));

    LockstowEvent events[64];
    size_t count;
    must(lockstow_events(game, events, 64, &count));
    for (size_t i = 0; i < count; ++i) {
        char text[256];
        size_t length;
        must(lockstow_print_event(game, &events[i], text, sizeof text, &length));
        puts(text);
    }

    LockstowSlot slots[4];
    must(lockstow_belt(game, spawned.actor, slots, 4, &count));
    printf("slot 1 holds %u\n", (unsigned)slots[1].stack.count);

    must(lockstow_record_finish(game));
    must(lockstow_game_free(game));
    return 0;
}
