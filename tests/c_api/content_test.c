#include "check.h"

#include <stdio.h>

void test_item_values(void) {
    const char* const toml =
        "[item.sword]\ndata = { price = 2.5, rare = true, school = 'Fire' }\n"
        "display = { name.fr = 'Glaive', order = 3 }\n";
    const uint64_t sword = lockstow_id("sword");
    LockstowContent* values = NULL;
    LockstowFixed number = 0;
    char text[16];
    size_t size = 0;
    OK(lockstow_content_parse(toml, strlen(toml), &values));
    OK(lockstow_data_number(values, sword, "Price", &number));
    CHECK(number == 5 * LOCKSTOW_FIXED_ONE / 2);
    OK(lockstow_data_number(values, sword, "rare", &number));
    CHECK(number == LOCKSTOW_FIXED_ONE);
    OK(lockstow_display_number(values, sword, "order", &number));
    CHECK(number == 3 * LOCKSTOW_FIXED_ONE);
    OK(lockstow_data_text(values, sword, "school", text, sizeof text, &size));
    CHECK(strcmp(text, "Fire") == 0);
    OK(lockstow_display_text(values, sword, "name.fr", text, sizeof text, &size));
    CHECK(strcmp(text, "Glaive") == 0);

    FAILS(lockstow_data_number(values, sword, "order", &number), LOCKSTOW_NOT_FOUND, "lacks that key");
    FAILS(lockstow_data_number(values, lockstow_id("axe"), "price", &number), LOCKSTOW_NOT_FOUND, "no such item");
    FAILS(lockstow_data_number(values, sword, "school", &number), LOCKSTOW_BAD_DATA, "is text");
    FAILS(lockstow_data_text(values, sword, "price", text, sizeof text, &size), LOCKSTOW_BAD_DATA, "is a number");
    FAILS(lockstow_data_number(NULL, sword, "price", &number), LOCKSTOW_BAD_ARGUMENT, "content");
    lockstow_content_free(values);
}

static LockstowGame* game_with_bank(int capacity) {
    char toml[128];
    LockstowContent* bank = NULL;
    LockstowGame* game = NULL;
    snprintf(toml, sizeof toml, "[item.gold]\n[container.bank]\ncapacity = %d\n[actor.a]\ncontainers = ['bank']",
             capacity);
    OK(lockstow_content_parse(toml, strlen(toml), &bank));
    const LockstowSetup setup = {.players = 1, .content = bank};
    OK(lockstow_game_new(NULL, &setup, &game));
    lockstow_content_free(bank);
    apply(game, "spawn k a");
    OK(lockstow_advance(game, NULL, 0, NULL));
    return game;
}

static void count_note(void* context, const LockstowLoadNote* note) {
    ++*(int*)context;
    CHECK(strcmp(note->fate, "moved") == 0 && strcmp(note->text, "k: moved gold from bank[3] to bank") == 0);
}

void test_patches(void) {
    static char snapshot[16384], save[256];
    size_t snapshot_size = 0, save_size = 0;
    int notes = 0;
    LockstowLoadOptions options = {.strict = true, .context = &notes, .note = count_note};
    LockstowGame* const old = game_with_bank(4);
    LockstowGame* const patched = game_with_bank(2);
    apply(old, "k give gold to bank[3]");
    OK(lockstow_advance(old, NULL, 0, NULL));
    OK(lockstow_save(old, snapshot, sizeof snapshot, &snapshot_size));
    OK(lockstow_save_actor(old, 1, save, sizeof save, &save_size));

    FAILS(lockstow_load_with(patched, snapshot, snapshot_size, &options), LOCKSTOW_BAD_DATA, "the load is strict");
    FAILS(lockstow_load_actor_with(patched, 1, save, save_size, &options), LOCKSTOW_BAD_DATA, "the load is strict");
    options.strict = false;
    OK(lockstow_load_with(patched, snapshot, snapshot_size, &options));
    OK(lockstow_load_actor_with(patched, 1, save, save_size, &options));
    CHECK(notes == 4);
    FAILS(lockstow_load_with(patched, snapshot, snapshot_size, NULL), LOCKSTOW_BAD_ARGUMENT, "options");
    lockstow_game_free(old);
    lockstow_game_free(patched);
}
