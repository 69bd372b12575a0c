#include "check.h"

#include <stdio.h>
#include <stdlib.h>

static int checks, failures;
static LockstowContent* content;

void check_at(bool passed, const char* text, const char* file, int line) {
    ++checks;
    if (passed) return;
    ++failures;
    fprintf(stderr, "%s:%d: failed: %s\n", file, line, text);
}

void check_status_at(LockstowStatus actual, LockstowStatus expected, const char* words, const char* file, int line) {
    char text[512];
    snprintf(text, sizeof text, "status %d, \"%s\"", (int)actual, actual != LOCKSTOW_OK ? lockstow_error() : "");
    check_at(actual == expected && strstr(lockstow_error(), words) != NULL, text, file, line);
}

const LockstowContent* test_content(void) { return content; }

LockstowOutcome apply(LockstowGame* game, const char* command) {
    LockstowOutcome outcome = {0};
    OK(lockstow_apply(game, LOCKSTOW_NOBODY, command, &outcome));
    check_at(outcome.refusal == 0, command, __FILE__, __LINE__);
    return outcome;
}

LockstowGame* new_rules_game(void) {
    const LockstowSetup setup = {.players = 2, .seed = 3, .content = content};
    LockstowGame* game = NULL;
    OK(lockstow_game_new(NULL, &setup, &game));
    CHECK(apply(game, "spawn hero adventurer at 1.5 2 entity 99").actor == 1);
    return game;
}

uint64_t hash_of(LockstowGame* game) {
    uint64_t hash = 0;
    OK(lockstow_hash(game, &hash));
    return hash;
}

static void print_assertion(const char* message, const char* file, int line) {
    fprintf(stderr, "%s:%d: assertion: %s\n", file, line, message);
}

int main(void) {
    CHECK(lockstow_set_assertion_handler(print_assertion) == NULL);
    CHECK(lockstow_set_assertion_handler(NULL) == print_assertion);
    OK(lockstow_check_platform());
    OK(lockstow_content_read(LOCKSTOW_SOURCE_DIR "/tools/examples/diamond_belt/content.toml", &content));
    test_rules();
    test_built_commands();
    test_gear();
    test_dealings();
    test_games();
    test_item_values();
    test_patches();
    test_structs();
    test_sessions();
    test_desyncs();
    test_arguments();
    test_numbers();
    test_handles();
    test_tables();
    test_replays();
    test_lobby();
    test_pacing();
    test_router();
    lockstow_content_free(content);
    printf("%d checks, %d failed\n", checks, failures);
    return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
