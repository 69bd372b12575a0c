#include "check.h"

static void queries_describe_an_actor(void) {
    LockstowGame* game = new_rules_game();
    const uint32_t sword = apply(game, "hero give sword with durability=50").stack;
    apply(game, "hero give potion*6");
    size_t size = 0;
    char text[32];

    LockstowActor actor;
    OK(lockstow_actor(game, 1, &actor));
    CHECK(actor.kind == lockstow_id("Adventurer") && actor.entity == 99 && actor.driver == sword);
    CHECK(actor.position.x == LOCKSTOW_FIXED_ONE * 3 / 2 && actor.driver_slot == 0 && actor.step_ends == LOCKSTOW_NONE);
    OK(lockstow_actor_name(game, 1, text, sizeof text, &size));
    CHECK(strcmp(text, "hero") == 0 && size == 4);

    LockstowStack stacks[3];
    OK(lockstow_stacks(game, 1, NULL, 0, &size));
    CHECK(size == 3);
    OK(lockstow_stacks(game, 1, stacks, 3, &size));
    CHECK(stacks[0].drawn && stacks[1].count == 5 && stacks[1].slot == 1 && stacks[2].slot == LOCKSTOW_NONE);
    OK(lockstow_name(game, "item", stacks[1].item, text, sizeof text, &size));
    CHECK(strcmp(text, "potion") == 0);
    OK(lockstow_in_place(game, 1, "right", stacks));
    CHECK(stacks[0].id == sword);

    LockstowSlot slots[4];
    OK(lockstow_belt(game, 1, slots, 4, &size));
    CHECK(size == 4 && slots[0].lit && slots[2].stack.id == 0 && strcmp(slots[2].filter, "slot.offhand") == 0);
    LockstowContainer containers[2];
    OK(lockstow_containers(game, 1, containers, 2, &size));
    CHECK(containers[0].id == lockstow_id("pack") && containers[0].weight_thousandths == 2700);
    LockstowAbility ability;
    OK(lockstow_abilities(game, 1, &ability, 1, &size));
    CHECK(strcmp(ability.name, "slash") == 0 && ability.source == sword);
    LockstowShown shown;
    OK(lockstow_shown(game, 1, &shown, 1, &size));
    CHECK(strcmp(shown.socket, "hand_r") == 0 && shown.scale[2] == LOCKSTOW_FIXED_ONE);

    LockstowFixed value = 0;
    OK(lockstow_stat(game, 1, "damage", &value));
    CHECK(value == LOCKSTOW_FIXED_ONE * 15 / 2);
    apply(game, "hero set-stat damage 2");
    OK(lockstow_base_stat(game, 1, "damage", &value));
    CHECK(value == 2 * LOCKSTOW_FIXED_ONE);
    OK(lockstow_trait(game, sword, "durability", &value));
    CHECK(value == 50 * LOCKSTOW_FIXED_ONE);
    uint64_t count = 0;
    OK(lockstow_count(game, 1, lockstow_id("potion"), &count));
    CHECK(count == 6);
    bool has = false;
    apply(game, "hero style freeflow");
    OK(lockstow_has_tag(game, 1, "state", &has));
    CHECK(has);
    OK(lockstow_save_actor(game, 1, NULL, 0, &size));
    CHECK(size > 0);
    OK(lockstow_game_free(game));
}

static void queries_describe_the_ground(void) {
    LockstowGame* game = new_rules_game();
    apply(game, "hero give coin*9");
    apply(game, "hero drop coin*4");
    apply(game, "place herb_patch at 5 6");
    size_t size = 0;
    LockstowGroundStack ground;
    OK(lockstow_ground(game, NULL, 0, &ground, 1, &size));
    CHECK(size == 1 && ground.count == 4 && ground.position.y == 2 * LOCKSTOW_FIXED_ONE);
    const LockstowVec2 distant = {50 * LOCKSTOW_FIXED_ONE, 0};
    OK(lockstow_ground(game, &distant, LOCKSTOW_FIXED_ONE, NULL, 0, &size));
    CHECK(size == 0);
    OK(lockstow_ground(game, &distant, INT64_MAX, NULL, 0, &size));
    CHECK(size == 1);
    LockstowSpawner spawner;
    OK(lockstow_spawners(game, &spawner, 1, &size));
    CHECK(spawner.item == lockstow_id("herb") && spawner.position.x == 5 * LOCKSTOW_FIXED_ONE);
    OK(lockstow_game_free(game));
}

static void commands_as_text_and_bytes_agree(void) {
    LockstowGame* game = new_rules_game();
    apply(game, "hero give sword");
    uint8_t wire[32];
    size_t wire_size = 0, size = 0;
    char text[32];
    OK(lockstow_encode_command(game, "HERO  press 0", wire, sizeof wire, &wire_size));
    OK(lockstow_print_command(game, wire, wire_size, text, sizeof text, &size));
    CHECK(strcmp(text, "hero press 0") == 0);

    const uint64_t before = hash_of(game);
    LockstowPreview preview;
    OK(lockstow_preview_bytes(game, 0, wire, wire_size, &preview));
    CHECK(preview.step_count == 1 && !preview.steps[0].is_draw && preview.steps[0].frames == 6);
    OK(lockstow_preview(game, 1, "hero press 0", &preview));
    CHECK(strcmp(lockstow_refusal_name(preview.outcome.refusal), "not_owner") == 0);
    CHECK(hash_of(game) == before);

    OK(lockstow_advance(game, NULL, 0, NULL));
    LockstowOutcome outcome;
    OK(lockstow_apply_bytes(game, 0, wire, wire_size, &outcome));
    CHECK(outcome.refusal == 0);
    OK(lockstow_apply(game, 0, "hero press 0", &outcome));
    CHECK((int32_t)outcome.refusal == lockstow_refusal_named("busy"));

    LockstowEvent events[8];
    OK(lockstow_events(game, events, 8, &size));
    CHECK(size >= 1 && (int32_t)events[size - 1].kind == lockstow_event_kind_named("stow_began"));
    CHECK(events[size - 1].amount == 6 && events[size - 1].item == lockstow_id("sword"));
    OK(lockstow_game_free(game));
}

static bool refuse_coins(void* context, uint32_t actor, uint64_t container, uint64_t item) {
    (void)actor;
    (void)container;
    uint64_t hash = 0;
    FAILS(lockstow_hash(context, &hash), LOCKSTOW_WRONG_STATE, "only create and step");
    return item != lockstow_id("coin");
}

static void a_recording_holds_commands_inputs_and_predicates(void) {
    LockstowGame* game = new_rules_game();
    FAILS(lockstow_record_start(game, "rules.lsr", 0), LOCKSTOW_WRONG_STATE, "lockstow_advance");
    OK(lockstow_advance(game, NULL, 0, NULL));
    OK(lockstow_record_start(game, "rules.lsr", LOCKSTOW_RECORD_CHANGES));
    const LockstowPredicates predicates = {.context = game, .accepts = refuse_coins};
    OK(lockstow_set_predicates(game, &predicates));
    LockstowOutcome outcome;
    OK(lockstow_apply(game, LOCKSTOW_NOBODY, "hero give coin", &outcome));
    CHECK(outcome.refusal != 0);
    apply(game, "hero give sword");

    uint8_t wire[32];
    LockstowInput input = {true, wire, 0};
    OK(lockstow_encode_command(game, "hero press 0", wire, sizeof wire, &input.size));
    OK(lockstow_advance(game, &input, 1, NULL));
    for (int frame = 0; frame < 9; ++frame) OK(lockstow_advance(game, NULL, 0, NULL));
    LockstowActor actor;
    OK(lockstow_actor(game, 1, &actor));
    CHECK(actor.driver == 0);
    FAILS(lockstow_rewind(game, 5), LOCKSTOW_WRONG_STATE, "LOCKSTOW_RECORD_ROLLBACK");
    OK(lockstow_record_mark(game, "stowed"));
    OK(lockstow_record_finish(game));
    OK(lockstow_game_free(game));

    uint64_t frames = 0;
    OK(lockstow_verify(NULL, "rules.lsr", &frames));
    CHECK(frames == 10);
}

static void the_callers_own_rollback_records_no_misprediction(void) {
    const LockstowSetup setup = {.players = 1, .content = test_content(), .limits = {4, 16, 16, 16, 1}};
    LockstowGame* game = NULL;
    OK(lockstow_game_new(NULL, &setup, &game));
    uint64_t most = 0;
    OK(lockstow_max_save_size(game, &most));
    CHECK(most < 16384);
    static uint8_t early[16384], late[16384];
    size_t early_size = 0, late_size = 0;

    OK(lockstow_record_start(game, "rollback.lsr", LOCKSTOW_RECORD_ROLLBACK));
    apply(game, "spawn hero adventurer");
    uint64_t first = 0;
    OK(lockstow_advance(game, NULL, 0, &first));
    OK(lockstow_save(game, early, sizeof early, &early_size));
    for (int frame = 1; frame < 4; ++frame) {
        apply(game, "hero give coin");
        OK(lockstow_advance(game, NULL, 0, NULL));
    }
    OK(lockstow_save(game, late, sizeof late, &late_size));
    OK(lockstow_restore(game, early, early_size));
    CHECK(hash_of(game) == first);
    FAILS(lockstow_restore(game, late, late_size), LOCKSTOW_WRONG_STATE, "ahead of the recording");
    apply(game, "hero give herb");
    OK(lockstow_advance(game, NULL, 0, NULL));
    OK(lockstow_record_confirm(game, 10));
    OK(lockstow_record_finish(game));
    uint64_t frames = 0;
    OK(lockstow_verify(NULL, "rollback.lsr", &frames));
    CHECK(frames == 2);

    const uint64_t before = hash_of(game);
    late[late_size - 1] ^= 1;
    FAILS(lockstow_load(game, late, late_size), LOCKSTOW_BAD_DATA, "snapshot");
    CHECK(hash_of(game) == before);
    OK(lockstow_load(game, early, early_size));
    CHECK(hash_of(game) == first);
    OK(lockstow_game_free(game));
}

void test_rules(void) {
    queries_describe_an_actor();
    queries_describe_the_ground();
    commands_as_text_and_bytes_agree();
    a_recording_holds_commands_inputs_and_predicates();
    the_callers_own_rollback_records_no_misprediction();
}
