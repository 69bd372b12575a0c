#include <stdlib.h>

#include "race.h"

/// Frees the buffer.
static LockstowReplay* replay_in(LockstowBuffer* buffer) {
    size_t size = 0;
    OK(lockstow_buffer_bytes(buffer, NULL, 0, &size));
    void* bytes = malloc(size + 1);
    OK(lockstow_buffer_bytes(buffer, bytes, size, &size));
    LockstowReplay* replay = NULL;
    FAILS(lockstow_replay_from_bytes(bytes, 5, &replay), LOCKSTOW_BAD_DATA, "replay");
    OK(lockstow_replay_from_bytes(bytes, size, &replay));
    free(bytes);
    OK(lockstow_buffer_free(buffer));
    return replay;
}

static LockstowReplay* recorded_race(const LockstowGameType* type) {
    const LockstowSetup setup = {.players = 2};
    LockstowGame* game = NULL;
    OK(lockstow_game_new(type, &setup, &game));
    LockstowBuffer* buffer = NULL;
    OK(lockstow_buffer_new(&buffer));
    OK(lockstow_record_to_buffer(game, buffer, 0));
    for (int frame = 0; frame < 200; ++frame) {
        OK(run_frame(game, (uint8_t)(frame % 2)));
        if (frame == 20) OK(lockstow_record_mark(game, "here"));
    }
    OK(lockstow_record_finish(game));
    FAILS(lockstow_record_to_buffer(game, buffer, 0), LOCKSTOW_WRONG_STATE, "has a recording already");
    OK(lockstow_game_free(game));
    return replay_in(buffer);
}

static void test_reading_and_seeking(void) {
    LockstowGameType type = race_type;
    type.frames_per_second = 60000;
    type.rate_seconds = 1001;
    LockstowReplay* const replay = recorded_race(&type);
    LockstowReplayInfo info = {0};
    OK(lockstow_replay_info(replay, &info));
    CHECK(strcmp(info.game_id, "race") == 0 && info.complete && info.end_frame == 200 && info.rate_seconds == 1001);
    CHECK(info.result.ended && info.result.winners == 1 && info.result.detail == 199);
    LockstowMark mark;
    size_t count = 0;
    OK(lockstow_replay_marks(replay, &mark, 1, &count));
    CHECK(mark.frame == 20 && strcmp(mark.text, "here") == 0);

    LockstowRecordedFrame frame = {0};
    const uint32_t order[] = {150, 151, 3, 199};
    for (size_t at = 0; at < 4; ++at) {
        OK(lockstow_replay_frame(replay, order[at], &frame));
        CHECK(frame.frame == order[at] && *(const uint8_t*)frame.inputs[0].data == order[at] % 2);
    }
    CHECK(frame.hash == info.last_hash);
    FAILS(lockstow_replay_frame(replay, 200, &frame), LOCKSTOW_NOT_FOUND, "no frame 200");

    LockstowPlayback* playback = NULL;
    FAILS(lockstow_playback_new(replay, NULL, &playback), LOCKSTOW_BAD_DATA, "race");
    OK(lockstow_playback_new(replay, &type, &playback));
    LockstowTable* const runners = latest_race->runners;
    OK(lockstow_replay_free(replay));
    LockstowGame* game = NULL;
    OK(lockstow_playback_game(playback, &game));
    FAILS(run_frame(game, 1), LOCKSTOW_WRONG_STATE, "a playback has this game");
    OK(lockstow_playback_seek(playback, 200));
    CHECK(distance_of(runners, 0) == 100);
    FAILS(lockstow_playback_step(playback, NULL), LOCKSTOW_NOT_FOUND, "no more frames");
    OK(lockstow_playback_seek(playback, 29));
    OK(lockstow_playback_step(playback, &frame));
    CHECK(frame.frame == 29 && distance_of(runners, 0) == 15 && hash_of(game) == frame.hash);
    faulty_runners = runners;
    FAILS(lockstow_playback_step(playback, NULL), LOCKSTOW_MISMATCH, "frame 30");
    faulty_runners = NULL;
    OK(lockstow_playback_free(playback));
    FAILS(run_frame(game, 1), LOCKSTOW_BAD_ARGUMENT, "freed");
}

static void test_the_last_seconds_of_the_rules(void) {
    LockstowGame* game = new_rules_game();
    OK(lockstow_advance(game, NULL, 0, NULL));
    OK(lockstow_record_recent(game, 1, 0));
    for (int frame = 0; frame < 3000; ++frame) {
        if (frame == 2990) apply(game, "hero give potion*3");
        OK(lockstow_advance(game, NULL, 0, NULL));
    }
    LockstowBuffer* buffer = NULL;
    OK(lockstow_buffer_new(&buffer));
    OK(lockstow_record_dump(game, buffer));
    OK(lockstow_game_free(game));

    LockstowReplay* const replay = replay_in(buffer);
    LockstowReplayInfo info = {0};
    OK(lockstow_replay_info(replay, &info));
    CHECK(info.first_frame > 1000 && info.end_frame == 3001);
    LockstowPlayback* playback = NULL;
    OK(lockstow_playback_new(replay, NULL, &playback));
    OK(lockstow_playback_seek(playback, info.end_frame));
    OK(lockstow_playback_game(playback, &game));
    uint64_t potions = 0;
    OK(lockstow_count(game, 1, lockstow_id("potion"), &potions));
    CHECK(potions == 3);
    FAILS(lockstow_apply(game, LOCKSTOW_NOBODY, "hero give potion", NULL), LOCKSTOW_WRONG_STATE, "playback");
    OK(lockstow_playback_free(playback));
    OK(lockstow_replay_free(replay));
}

void test_replays(void) {
    test_reading_and_seeking();
    test_the_last_seconds_of_the_rules();
    LockstowReplay* replay = NULL;
    OK(lockstow_replay_open(LOCKSTOW_SOURCE_DIR "/tests/formats/v1/match.lsr", &replay));
    OK(lockstow_replay_free(replay));
    FAILS(lockstow_replay_open("missing.lsr", &replay), LOCKSTOW_SYSTEM_ERROR, "missing.lsr");
}
