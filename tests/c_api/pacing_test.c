#include <stdio.h>

#include "race.h"

/// Two peers of a race over a simulated network. The guest learns the setup from the host.
typedef struct Pair {
    LockstowSimNetwork* network;
    LockstowTransport* transports[2];
    LockstowGame* games[2];
    LockstowTable* runners[2];
    LockstowSession* sessions[2];
    uint32_t confirmed;
    char desync[256];
} Pair;

static void count_confirmed(void* context, uint32_t frame, const LockstowInput* inputs, size_t players, uint64_t hash) {
    Pair* pair = context;
    CHECK(frame == pair->confirmed++ && players == 2 && inputs[0].present && hash != 0);
    FAILS(lockstow_session_leave(pair->sessions[0]), LOCKSTOW_WRONG_STATE, "a callback");
}

static int64_t update_pair(Pair* pair, int frames) {
    int64_t now = 0;
    for (; frames > 0; --frames) {
        OK(lockstow_sim_advance(pair->network, 16667, &now));
        for (size_t at = 0; at < 2 && pair->sessions[at] != NULL; ++at) {
            LockstowUpdateCounts counts = {0};
            OK(lockstow_session_update_and_count(pair->sessions[at], now, &counts));
            CHECK(counts.local_players == 0 || (counts.local_players == 1 && counts.players[0] == at));
            LockstowNotice notices[8] = {{0}};
            size_t count = 0;
            OK(lockstow_session_events(pair->sessions[at], NULL, 0, &count));
            CHECK(counts.events == count);
            OK(lockstow_session_notices(pair->sessions[at], notices, 8, &count));
            CHECK(counts.notices == count);
            for (const LockstowNotice* notice = notices; notice != notices + count; ++notice) {
                if (notice->desync == NULL || notice->desync->field_count == 0) continue;
                snprintf(pair->desync, sizeof pair->desync, "%u %s %s", (unsigned)notice->frame,
                         notice->desync->fields[0].path, notice->desync->cause);
            }
        }
    }
    return now;
}

static void open_pair(Pair* pair) {
    const LockstowLinkQuality quality = {.latency_microseconds = 40000};
    OK(lockstow_sim_new(2, &quality, &pair->network));
    LockstowSessionSettings settings;
    OK(lockstow_session_defaults(&settings));
    settings.report_folder = NULL;
    settings.may_pause = LOCKSTOW_ALLOWED_HOST;
    settings.context = pair;
    LockstowSetup setup = {.players = 2, .seed = 11};
    for (size_t at = 0; at < 2; ++at) {
        OK(lockstow_sim_add_peer(pair->network, &pair->transports[at]));
        if (at == 1) {
            LockstowSetupQuery* query = NULL;
            OK(lockstow_query_new(pair->transports[1], &race_type, &query));
            bool answered = false;
            setup.seed = 0;
            for (int tries = 0; tries < 60 && !answered; ++tries)
                OK(lockstow_query_poll(query, update_pair(pair, 1), &answered, &setup));
            CHECK(answered && setup.seed == 11 && setup.settings_size == 0);
            OK(lockstow_query_free(query));
        }
        OK(lockstow_game_new(&race_type, &setup, &pair->games[at]));
        pair->runners[at] = latest_race->runners;
        settings.on_confirmed = at == 0 ? count_confirmed : NULL;
        OK(lockstow_session_new(pair->games[at], pair->transports[at], &settings, &pair->sessions[at]));
    }
}

static void close_pair(Pair* pair) {
    for (size_t at = 0; at < 2; ++at) {
        OK(lockstow_session_leave(pair->sessions[at]));
        OK(lockstow_session_free(pair->sessions[at]));
        OK(lockstow_game_free(pair->games[at]));
        OK(lockstow_transport_free(pair->transports[at]));
    }
    OK(lockstow_sim_free(pair->network));
}

static void test_presses_policy_and_outages(void) {
    Pair pair = {0};
    open_pair(&pair);
    LockstowBuffer* buffer = NULL;
    OK(lockstow_buffer_new(&buffer));
    OK(lockstow_session_record_to_buffer(pair.sessions[0], buffer, 0, NULL, 0));
    update_pair(&pair, 60);
    const uint8_t released = 0;
    const uint8_t button = 4;
    OK(lockstow_session_press(pair.sessions[1], 0, &button, 1));
    OK(lockstow_session_hold(pair.sessions[1], 0, &released, 1));
    OK(lockstow_session_measure_delay_again(pair.sessions[1]));
    update_pair(&pair, 60);
    CHECK(distance_of(pair.runners[0], 1) == button && pair.confirmed > 60);
    FAILS(lockstow_session_set_paused(pair.sessions[1], true), LOCKSTOW_WRONG_STATE, "policy");
    FAILS(lockstow_session_bar(pair.sessions[1], 1), LOCKSTOW_WRONG_STATE, "only the host");

    LockstowSessionInfo before = {0};
    LockstowSessionInfo after = {0};
    OK(lockstow_session_info(pair.sessions[0], &before));
    CHECK(before.frame_fraction > 0 && before.frame_fraction <= LOCKSTOW_FIXED_ONE && !before.result.ended);
    CHECK(before.until_next_frame_microseconds > 0 && before.until_next_frame_microseconds < 40000);
    const uint64_t guest = 2;
    OK(lockstow_sim_partition(pair.network, &guest, 1));
    update_pair(&pair, 60);
    OK(lockstow_session_info(pair.sessions[0], &after));
    CHECK(after.frame < before.frame + 30);
    OK(lockstow_sim_heal(pair.network));
    update_pair(&pair, 90);
    OK(lockstow_session_info(pair.sessions[0], &after));
    CHECK(after.frame > before.frame + 60);
    FAILS(lockstow_sim_lag(pair.network, 3, 1000), LOCKSTOW_BAD_ARGUMENT, "the peer is 3");

    OK(lockstow_session_bar(pair.sessions[0], guest));
    update_pair(&pair, 30);
    OK(lockstow_session_info(pair.sessions[1], &after));
    CHECK(!after.active);
    close_pair(&pair);
    size_t size = 0;
    OK(lockstow_buffer_bytes(buffer, NULL, 0, &size));
    CHECK(size > 200);
    OK(lockstow_buffer_free(buffer));
}

static void test_a_desync_in_a_table(void) {
    Pair pair = {0};
    open_pair(&pair);
    faulty_runners = pair.runners[1];
    update_pair(&pair, 150);
    check_at(strcmp(pair.desync, "30 runners[1].distance running") == 0, pair.desync, __FILE__, __LINE__);
    faulty_runners = NULL;
    close_pair(&pair);
}

void test_pacing(void) {
    test_presses_policy_and_outages();
    test_a_desync_in_a_table();
}
