#include <stdio.h>

#include "check.h"

static void run_frames(LockstowGame* game, uint8_t value, int frames) {
    const LockstowInput input = {true, &value, 1};
    for (int frame = 0; frame < frames; ++frame) OK(lockstow_advance(game, &input, 1, NULL));
}

static void own_state_and_the_rules_rewind_and_load_together(void) {
    Counter counter = {0}, other = {0};
    LockstowGame* game = new_counter_game(&counter);
    run_frames(game, 1, 3);
    const uint64_t after_three = hash_of(game);
    static uint8_t snapshot[16384];
    size_t size = 0;
    OK(lockstow_save(game, snapshot, sizeof snapshot, &size));
    run_frames(game, 7, 1);
    CHECK(counter.total == 10 && hash_of(game) != after_three);
    run_frames(game, 1, 2);
    OK(lockstow_rewind(game, 3));
    CHECK(counter.total == 3 && hash_of(game) == after_three);

    LockstowGame* second = new_counter_game(&other);
    OK(lockstow_load(second, snapshot, size));
    uint64_t coins = 0;
    OK(lockstow_count(second, 1, lockstow_id("coin"), &coins));
    CHECK(other.total == 3 && coins == 3 && hash_of(second) == after_three);
    size_t bare_size = 0;
    OK(lockstow_save_for_this_build(second, snapshot, sizeof snapshot, &bare_size));
    run_frames(second, 7, 1);
    OK(lockstow_restore(second, snapshot, bare_size));
    CHECK(bare_size < size && hash_of(second) == after_three);
    OK(lockstow_game_free(second));
    OK(lockstow_game_free(game));
}

static void verify_finds_the_frame_of_a_fault(void) {
    Counter counter = {.fault_frame = 6};
    LockstowGame* game = new_counter_game(&counter);
    remove("counter.lsr");
    remove("counter.1.lsr");
    OK(lockstow_record_start(game, "counter.lsr", 0));
    run_frames(game, 1, 10);
    OK(lockstow_record_flush(game));
    const LockstowGameType type = counter_type(NULL);
    FAILS(lockstow_verify(&type, "counter.lsr", NULL), LOCKSTOW_MISMATCH, "frame 6");
    OK(lockstow_record_finish(game));
    OK(lockstow_record_start(game, "counter.lsr", 0));
    OK(lockstow_record_finish(game));
    OK(lockstow_game_free(game));

    uint64_t frames = 0;
    FAILS(lockstow_verify(&type, "counter.1.lsr", &frames), LOCKSTOW_MISMATCH, "frame 6");
    CHECK(frames == 6);
    FAILS(lockstow_verify(NULL, "counter.lsr", NULL), LOCKSTOW_BAD_DATA, "counter");
    char* arguments[] = {"counter", "verify", "counter.1.lsr"};
    CHECK(lockstow_main(&type, 3, arguments) == 1);
    FILE* file = fopen("counter.lsr", "ab");
    CHECK(file != NULL && fputs("junk", file) >= 0 && fclose(file) == 0);
    FAILS(lockstow_verify(&type, "counter.lsr", NULL), LOCKSTOW_BAD_DATA, "No frame is lost");
    arguments[1] = "info";
    CHECK(lockstow_main(&type, 3, arguments) == 0);
}

static int meddlings;

static void meddle(LockstowGame* game) {
    ++meddlings;
    size_t size = 0;
    FAILS(lockstow_advance(game, NULL, 0, NULL), LOCKSTOW_WRONG_STATE, "callbacks");
    FAILS(lockstow_rewind(game, 0), LOCKSTOW_WRONG_STATE, "callbacks");
    FAILS(lockstow_save(game, NULL, 0, &size), LOCKSTOW_WRONG_STATE, "callbacks");
    FAILS(lockstow_game_free(game), LOCKSTOW_WRONG_STATE, "callbacks");
    FAILS(lockstow_emit(game, LOCKSTOW_RULES_EVENT, "", 0), LOCKSTOW_BAD_ARGUMENT, "type");
    FAILS(lockstow_emit(game, 1, "", 65536), LOCKSTOW_BAD_ARGUMENT, "size");
}

static void calls_at_the_wrong_time_are_errors(void) {
    Counter counter = {.in_step = meddle};
    LockstowGame* game = new_counter_game(&counter);
    run_frames(game, 2, 1);
    CHECK(meddlings == 1);
    FAILS(lockstow_apply(game, LOCKSTOW_NOBODY, "hero give coin", NULL), LOCKSTOW_WRONG_STATE, "create or step");
    FAILS(lockstow_emit(game, 1, "", 0), LOCKSTOW_WRONG_STATE, "only step");
    FAILS(lockstow_record_finish(game), LOCKSTOW_WRONG_STATE, "not being recorded");

    counter.refuse_loads = true;
    FAILS(lockstow_rewind(game, 0), LOCKSTOW_CALLBACK_FAILED, "load refused");
    FAILS(lockstow_advance(game, NULL, 0, NULL), LOCKSTOW_CALLBACK_FAILED, "load refused");
    OK(lockstow_game_free(game));
}

static bool refuse_with_a_reason(void** context, LockstowGame* game, const LockstowSetup* setup) {
    (void)context, (void)setup;
    OK(lockstow_fail(game, "there is no such map"));
    return false;
}

static void create_may_refuse(void) {
    LockstowGameType type = counter_type(NULL);
    const LockstowSetup setup = {.players = 2, .content = test_content()};
    LockstowGame* game = NULL;
    FAILS(lockstow_game_new(&type, &setup, &game), LOCKSTOW_CALLBACK_FAILED, "create");
    CHECK(game == NULL);
    type.create = refuse_with_a_reason;
    FAILS(lockstow_game_new(&type, &setup, &game), LOCKSTOW_CALLBACK_FAILED, "there is no such map");
}

static void note_whether_labels_matter(void* context, LockstowGame* game, const LockstowInput* inputs, size_t players) {
    (void)inputs, (void)players;
    const bool* flag = NULL;
    OK(lockstow_labels_matter(game, &flag));
    *(bool*)context = *flag;
}

static bool attach_a_number(void** context, LockstowGame* game, const LockstowSetup* setup) {
    static int64_t number;
    (void)context, (void)setup;
    return lockstow_attach_struct(game, "number", &number, sizeof number, NULL, 0) == LOCKSTOW_OK;
}

static void labels_matter_to_rows_and_to_a_change_track(void) {
    for (int sort = 0; sort < 3; ++sort) {
        bool matter = sort == 0;
        const LockstowGameType type = {.id = "labels",
                                       .uses_rules = sort == 1,
                                       .context = &matter,
                                       .create = attach_a_number,
                                       .step = note_whether_labels_matter};
        LockstowGame* game = NULL;
        OK(lockstow_game_new(&type, &(LockstowSetup){.players = 1, .content = test_content()}, &game));
        OK(lockstow_record_recent(game, 1, sort == 2 ? LOCKSTOW_RECORD_CHANGES : 0));
        run_frames(game, 0, 1);
        CHECK(matter == (sort != 0));
        OK(lockstow_game_free(game));
    }
}

void test_games(void) {
    own_state_and_the_rules_rewind_and_load_together();
    verify_finds_the_frame_of_a_fault();
    calls_at_the_wrong_time_are_errors();
    create_may_refuse();
    labels_matter_to_rows_and_to_a_change_track();
}
