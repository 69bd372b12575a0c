#include "check.h"

#define IS_NULL(call) FAILS(call, LOCKSTOW_BAD_ARGUMENT, "is null")

/// Calls on a game, or on none, that lack a pointer.
static void null_pointers(LockstowGame* game) {
    IS_NULL(lockstow_advance(game, NULL, 1, NULL));
    IS_NULL(lockstow_frame(game, NULL));
    IS_NULL(lockstow_hash(game, NULL));
    IS_NULL(lockstow_save(game, NULL, 0, NULL));
    IS_NULL(lockstow_load(game, NULL, 1));
    IS_NULL(lockstow_restore(game, NULL, 1));
    IS_NULL(lockstow_max_save_size(game, NULL));
    IS_NULL(lockstow_record_start(game, NULL, 0));
    IS_NULL(lockstow_name(game, NULL, 1, NULL, 0, NULL));
    IS_NULL(lockstow_apply(game, 0, NULL, NULL));
    IS_NULL(lockstow_apply_bytes(game, 0, NULL, 1, NULL));
    IS_NULL(lockstow_apply_inputs(game, NULL, 1));
    IS_NULL(lockstow_preview(game, 0, "hero press 0", NULL));
    IS_NULL(lockstow_preview_bytes(game, 0, NULL, 1, NULL));
    IS_NULL(lockstow_encode_command(game, "hero press 0", NULL, 0, NULL));
    IS_NULL(lockstow_print_command(game, NULL, 1, NULL, 0, NULL));
    IS_NULL(lockstow_events(game, NULL, 0, NULL));
    IS_NULL(lockstow_print_event(game, NULL, NULL, 0, NULL));
    size_t size = 0;
    IS_NULL(lockstow_save(game, NULL, 100000, &size));
    IS_NULL(lockstow_actors(game, NULL, 1, &size));
    IS_NULL(lockstow_actor(game, 1, NULL));
    IS_NULL(lockstow_actor_name(game, 1, NULL, 9, &size));
    IS_NULL(lockstow_has_tag(game, 1, "state", NULL));
    IS_NULL(lockstow_containers(game, 1, NULL, 9, &size));
    IS_NULL(lockstow_stacks(game, 1, NULL, 9, &size));
    IS_NULL(lockstow_count(game, 1, 1, NULL));
    IS_NULL(lockstow_trait(game, 1, NULL, NULL));
    IS_NULL(lockstow_belt(game, 1, NULL, 9, &size));
    IS_NULL(lockstow_in_place(game, 1, NULL, NULL));
    IS_NULL(lockstow_abilities(game, 1, NULL, 9, &size));
    IS_NULL(lockstow_stat(game, 1, NULL, NULL));
    IS_NULL(lockstow_shown(game, 1, NULL, 9, &size));
    IS_NULL(lockstow_save_actor(game, 1, NULL, 9, &size));
    IS_NULL(lockstow_ground(game, NULL, 0, NULL, 9, &size));
    IS_NULL(lockstow_spawners(game, NULL, 9, &size));
    LockstowSession* session = NULL;
    IS_NULL(lockstow_session_new(game, NULL, NULL, NULL));
    CHECK(lockstow_session_new(game, NULL, NULL, &session) != LOCKSTOW_OK && session == NULL);
}

static void null_handles(void) {
    IS_NULL(lockstow_content_parse("", 0, NULL));
    IS_NULL(lockstow_content_read(NULL, NULL));
    IS_NULL(lockstow_game_new(NULL, NULL, NULL));
    IS_NULL(lockstow_write(NULL, "", 0));
    IS_NULL(lockstow_visit_int(NULL, "", 0));
    IS_NULL(lockstow_visit_fixed(NULL, "", 0));
    IS_NULL(lockstow_visit_text(NULL, "", ""));
    IS_NULL(lockstow_keep_history(NULL, 1));
    IS_NULL(lockstow_rewind(NULL, 0));
    IS_NULL(lockstow_emit(NULL, 0, "", 0));
    IS_NULL(lockstow_record_confirm(NULL, 0));
    IS_NULL(lockstow_record_mark(NULL, ""));
    IS_NULL(lockstow_record_finish(NULL));
    IS_NULL(lockstow_set_predicates(NULL, NULL));
    IS_NULL(lockstow_verify(NULL, NULL, NULL));
    IS_NULL(lockstow_transport_new(NULL, NULL));
    IS_NULL(lockstow_session_defaults(NULL));
    IS_NULL(lockstow_session_update(NULL, 0));
    IS_NULL(lockstow_session_info(NULL, NULL));
    IS_NULL(lockstow_session_leave(NULL));
    CHECK(lockstow_udp_open(NULL, NULL) != LOCKSTOW_OK && lockstow_random_key(NULL) != LOCKSTOW_OK);
    CHECK(lockstow_main(NULL, 1, NULL) == 2);
    CHECK(lockstow_id(NULL) == 0 && lockstow_refusal_named(NULL) == -1 && lockstow_event_kind_named("nothing") == -1);
    CHECK(lockstow_refusal_name(256) == NULL && lockstow_refusal_sentence(256) == NULL);
    CHECK(lockstow_event_kind_name(UINT32_MAX) == NULL);
    OK(lockstow_game_free(NULL));
    OK(lockstow_transport_free(NULL));
    OK(lockstow_session_free(NULL));
}

static void values_out_of_range(LockstowGame* game) {
    const uint64_t before = hash_of(game);
    const LockstowInput inputs[3] = {{0}, {0}, {0}};
    size_t size = 0;
    char text[8] = "intact";
    FAILS(lockstow_advance(game, inputs, 3, NULL), LOCKSTOW_BAD_ARGUMENT, "from 0 to 2");
    FAILS(lockstow_apply(game, 256, "hero press 0", NULL), LOCKSTOW_BAD_ARGUMENT, "player");
    FAILS(lockstow_apply(game, 0, "hero juggle", NULL), LOCKSTOW_BAD_DATA, "juggle");
    FAILS(lockstow_apply(game, 0, "", NULL), LOCKSTOW_BAD_DATA, "");
    FAILS(lockstow_apply_bytes(game, 0, "\xff", 1, NULL), LOCKSTOW_BAD_DATA, "not one command");
    FAILS(lockstow_rewind(game, 2), LOCKSTOW_BAD_ARGUMENT, "frame is 2");
    FAILS(lockstow_keep_history(game, UINT32_MAX), LOCKSTOW_BAD_ARGUMENT, "frames");
    FAILS(lockstow_restore(game, "junk", 4), LOCKSTOW_BAD_DATA, "snapshot");
    FAILS(lockstow_stacks(game, 0, NULL, 0, &size), LOCKSTOW_NOT_FOUND, "actor 0");
    FAILS(lockstow_stacks(game, UINT32_MAX, NULL, 0, &size), LOCKSTOW_NOT_FOUND, "actor");
    FAILS(lockstow_name(game, "colour", 1, NULL, 0, &size), LOCKSTOW_NOT_FOUND, "colour");
    FAILS(lockstow_actor_name(game, 1, text, 4, &size), LOCKSTOW_TOO_SMALL, "needs 5");
    CHECK(size == 4 && strcmp(text, "intact") == 0);
    FAILS(lockstow_save(game, text, sizeof text, &size), LOCKSTOW_TOO_SMALL, "capacity is 8");
    const LockstowEvent event = {.kind = 200};
    FAILS(lockstow_print_event(game, &event, NULL, 0, &size), LOCKSTOW_BAD_ARGUMENT, "kind");
    FAILS(lockstow_record_start(game, "never.lsr", 4), LOCKSTOW_BAD_ARGUMENT, "flags");
    FAILS(lockstow_record_start(game, "no/such/folder.lsr", 0), LOCKSTOW_SYSTEM_ERROR, "no/such/folder.lsr");
    CHECK(hash_of(game) == before);
}

static void unusable_setups(void) {
    LockstowContent* content = NULL;
    const char toml[] = "[item.sword]\nwieght = 1\n";
    FAILS(lockstow_content_parse(toml, sizeof toml - 1, &content), LOCKSTOW_BAD_DATA, "wieght");
    FAILS(lockstow_content_read("absent.toml", &content), LOCKSTOW_SYSTEM_ERROR, "absent.toml");

    LockstowGame* game = NULL;
    LockstowSetup setup = {.players = 257, .content = test_content()};
    FAILS(lockstow_game_new(NULL, &setup, &game), LOCKSTOW_BAD_ARGUMENT, "players is 257");
    setup = (LockstowSetup){.players = 1};
    FAILS(lockstow_game_new(NULL, &setup, &game), LOCKSTOW_BAD_ARGUMENT, "content");
    LockstowGameType type = counter_type(NULL);
    type.uses_rules = false;
    type.load = NULL;
    FAILS(lockstow_game_new(&type, &setup, &game), LOCKSTOW_BAD_ARGUMENT, "both save and load");
    type = (LockstowGameType){.id = "bare", .step = type.step};
    OK(lockstow_game_new(&type, &setup, &game));
    size_t size = 0;
    FAILS(lockstow_actors(game, NULL, 0, &size), LOCKSTOW_WRONG_STATE, "uses_rules");
    OK(lockstow_game_free(game));
    type.step = NULL;
    IS_NULL(lockstow_game_new(&type, &setup, &game));
}

void test_arguments(void) {
    LockstowGame* game = new_rules_game();
    OK(lockstow_advance(game, NULL, 0, NULL));
    null_pointers(NULL);
    null_pointers(game);
    null_handles();
    values_out_of_range(game);
    unusable_setups();
    OK(lockstow_game_free(game));
}
