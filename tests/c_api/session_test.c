#include "check.h"

#include <stdio.h>
#include <stdlib.h>

#define MAILBOX_SIZE 256
#define LATENCY_TICKS 4
#define PACKET_SIZE 256

typedef struct Letter {
    void* data;
    size_t size;
    int64_t due;
} Letter;

/// One end of a link that delivers in order, after a delay.
typedef struct End {
    struct End* other;
    uint64_t id;
    Letter letters[MAILBOX_SIZE];
    size_t posted, taken;
    int64_t tick;
    LockstowGame* game;
    LockstowTransport* transport;
    LockstowSession* session;
    LockstowSessionInfo info;
    int own_events[3];  ///< by status
    int potions_used;
    int joined;
    size_t machines;
    uint32_t desync_frame;
    bool desync_names_field;
} End;

static void post(void* context, uint64_t to, bool reliable, const void* data, size_t size) {
    (void)reliable;
    End* from = context;
    End* other = from->other;
    CHECK(size <= PACKET_SIZE && to == other->id && other->posted - other->taken < MAILBOX_SIZE - 1);
    Letter* letter = &other->letters[other->posted++ % MAILBOX_SIZE];
    free(letter->data);
    *letter = (Letter){memcpy(malloc(size), data, size), size, from->tick + LATENCY_TICKS};
    if (from->session != NULL) FAILS(lockstow_session_leave(from->session), LOCKSTOW_WRONG_STATE, "callback");
}

static bool take(void* context, LockstowPacket* packet) {
    End* end = context;
    const Letter* letter = &end->letters[end->taken % MAILBOX_SIZE];
    if (end->taken == end->posted || letter->due > end->tick) return false;
    ++end->taken;
    *packet = (LockstowPacket){end->other->id, letter->data, letter->size, false};
    return true;
}

static void hear_players(void* context, const uint64_t* peers, size_t count) {
    if (count == 0) return;
    CHECK(peers[0] == 1);
    ((End*)context)->machines = count;
}

static void connect_ends(End ends[2], uint32_t prediction_frames) {
    for (unsigned side = 0; side < 2; ++side) {
        ends[side].other = &ends[1 - side];
        ends[side].id = side + 1;
    }
    for (End* end = ends; end != ends + 2; ++end) {
        const LockstowTransportType type = {.context = end, .self = end->id, .host = 1, .send = post, .receive = take};
        OK(lockstow_transport_new(&type, &end->transport));
        FAILS(lockstow_transport_set_max_packet_size(end->transport, 255), LOCKSTOW_BAD_ARGUMENT, "bytes");
        OK(lockstow_transport_set_max_packet_size(end->transport, PACKET_SIZE));
        OK(lockstow_transport_on_players(end->transport, hear_players));
        LockstowSessionSettings settings;
        OK(lockstow_session_defaults(&settings));
        settings.prediction_frames = 61;
        FAILS(lockstow_session_new(end->game, end->transport, &settings, &end->session), LOCKSTOW_BAD_ARGUMENT,
              "prediction_frames");
        settings.prediction_frames = prediction_frames;
        settings.delay_frames = 1;
        settings.end_frame = 100;
        settings.report_folder = NULL;
        OK(lockstow_session_new(end->game, end->transport, &settings, &end->session));
        FAILS(lockstow_transport_on_players(end->transport, NULL), LOCKSTOW_WRONG_STATE, "a session has");
        end->info.active = true;
    }
}

static void update(End* end) {
    OK(lockstow_session_update(end->session, ++end->tick * 16667));
    OK(lockstow_session_info(end->session, &end->info));
    size_t size = 0;
    LockstowSessionEvent events[256];
    OK(lockstow_session_events(end->session, events, 256, &size));
    for (const LockstowSessionEvent* event = events; event != events + size; ++event) {
        if (event->type == 5) {
            CHECK(event->size == sizeof event->frame && memcmp(event->data, &event->frame, event->size) == 0);
            ++end->own_events[event->status];
        } else if (event->status == LOCKSTOW_CONFIRMED &&
                   (int32_t)event->rules.kind == lockstow_event_kind_named("used")) {
            ++end->potions_used;
        }
    }
    LockstowNotice notices[16];
    OK(lockstow_session_notices(end->session, notices, 16, &size));
    for (const LockstowNotice* notice = notices; notice != notices + size; ++notice) {
        if (notice->kind == LOCKSTOW_NOTICE_PLAYER_JOINED && notice->player < 2) ++end->joined;
        if (notice->kind != LOCKSTOW_NOTICE_DESYNC) continue;
        end->desync_frame = notice->frame;
        end->desync_names_field = strstr(notice->text, "state.total") != NULL;
    }
}

static bool goes_on(const End ends[2]) { return (ends[0].info.active || ends[1].info.active) && ends[0].tick < 2000; }

static void play_held(End ends[2]) {
    while (goes_on(ends)) {
        for (End* end = ends; end != ends + 2; ++end) {
            const uint8_t input = (uint8_t)(((uint64_t)end->tick / 7 + end->id) % 3);
            OK(lockstow_session_hold(end->session, 0, &input, 1));
            update(end);
        }
    }
}

static void close_ends(End ends[2]) {
    for (End* end = ends; end != ends + 2; ++end) {
        FAILS(lockstow_game_free(end->game), LOCKSTOW_WRONG_STATE, "a session has");
        FAILS(lockstow_transport_free(end->transport), LOCKSTOW_WRONG_STATE, "a session has");
        OK(lockstow_session_leave(end->session));
        OK(lockstow_session_free(end->session));
        OK(lockstow_transport_free(end->transport));
        OK(lockstow_game_free(end->game));
    }
    for (size_t index = 0; index < 2 * MAILBOX_SIZE; ++index) free(ends[index % 2].letters[index / 2].data);
}

static bool file_has(const char* path, const char* text) {
    FILE* file = fopen(path, "rb");
    if (file == NULL) return false;
    const char* wanted = text;
    for (int letter = fgetc(file); letter != EOF && *wanted != 0; letter = fgetc(file)) {
        if (letter != *wanted) wanted = text;
        if (letter == *wanted) ++wanted;
    }
    fclose(file);
    return *wanted == 0;
}

static void rollback_drives_the_callers_game(void) {
    Counter counters[2] = {{0}, {0}};
    End ends[2] = {{.game = new_counter_game(&counters[0])}, {.game = new_counter_game(&counters[1])}};
    connect_ends(ends, 8);
    LockstowSession* host = ends[0].session;
    const LockstowMetadata map = {"map", "hillside"};
    remove("session.lsr");
    FAILS(lockstow_session_record(host, "no folder/session.lsr"), LOCKSTOW_SYSTEM_ERROR, "no folder");
    FAILS(lockstow_session_record_with(host, "session.lsr", 0, NULL, 1), LOCKSTOW_BAD_ARGUMENT, "metadata");
    OK(lockstow_session_record_with(host, "session.lsr", LOCKSTOW_RECORD_CHANGES, &map, 1));
    FAILS(lockstow_advance(ends[0].game, NULL, 0, NULL), LOCKSTOW_WRONG_STATE, "a session has");
    FAILS(lockstow_session_hold(host, 1, "", 1), LOCKSTOW_BAD_ARGUMENT, "local player 1");
    FAILS(lockstow_session_hold(host, 0, "", 8193), LOCKSTOW_BAD_ARGUMENT, "size");
    FAILS(lockstow_session_submit(host, 0, "", 1, NULL), LOCKSTOW_WRONG_STATE, "hold");
    FAILS(lockstow_session_update(host, -1), LOCKSTOW_BAD_ARGUMENT, "time");
    FAILS(lockstow_session_set_speed(host, 0), LOCKSTOW_BAD_ARGUMENT, "percent");
    FAILS(lockstow_session_set_delay(host, 61), LOCKSTOW_BAD_ARGUMENT, "frames");
    FAILS(lockstow_session_drop(host, 1), LOCKSTOW_BAD_ARGUMENT, "the host itself");
    FAILS(lockstow_session_fork(host), LOCKSTOW_WRONG_STATE, "not cut off");
    play_held(ends);
    OK(lockstow_session_mark(host, "the end"));
    OK(lockstow_session_flush_recording(host));
    CHECK(file_has("session.lsr", "the end"));

    uint64_t coins = 0;
    OK(lockstow_count(ends[0].game, 1, lockstow_id("coin"), &coins));
    for (const End* end = ends; end != ends + 2; ++end) {
        CHECK(end->info.state == LOCKSTOW_FINISHED && end->info.rollbacks > 0 && end->joined == 2);
        CHECK(end->info.local_players == 1 && end->info.players[0] == end->id - 1);
        CHECK(coins > 0 && end->own_events[LOCKSTOW_CONFIRMED] == (int)coins);
        CHECK(end->own_events[LOCKSTOW_PREDICTED] == (int)coins + end->own_events[LOCKSTOW_CANCELLED]);
    }
    CHECK(ends[0].info.confirmed_hash == ends[1].info.confirmed_hash && counters[0].total == counters[1].total);
    LockstowLink link;
    size_t size = 0;
    OK(lockstow_session_links(host, &link, 1, &size));
    CHECK(ends[0].machines == 2 && ends[1].machines == 2);
    uint64_t received = 1, total = 1, waiting = 1;
    OK(lockstow_session_download(host, &received, &total));
    OK(lockstow_session_bytes_to_upload(host, &waiting));
    CHECK(received == 0 && total == 0 && waiting == 0);
    CHECK(size == 1 && link.peer == 2 && link.ping_microseconds > 100000);
    close_ends(ends);

    const LockstowGameType type = counter_type(NULL);
    uint64_t frames = 0;
    OK(lockstow_verify(&type, "session.lsr", &frames));
    CHECK(frames == 100);
}

static void a_desync_names_frame_and_field(void) {
    Counter counters[2] = {{0}, {.fault_frame = 40}};
    End ends[2] = {{.game = new_counter_game(&counters[0])}, {.game = new_counter_game(&counters[1])}};
    connect_ends(ends, 8);
    play_held(ends);
    CHECK(ends[0].info.state == LOCKSTOW_DESYNCED && ends[0].desync_frame == 40 && ends[0].desync_names_field);
    close_ends(ends);
}

static void lockstep_carries_commands_of_the_rules(void) {
    const LockstowSetup setup = {.players = 2, .content = test_content(), .cheats = true};
    End ends[2] = {{0}, {0}};
    OK(lockstow_game_new(NULL, &setup, &ends[0].game));
    OK(lockstow_game_new(NULL, &setup, &ends[1].game));
    connect_ends(ends, 0);
    const char* const script[] = {"spawn hero adventurer", "actor1 give potion*2", "actor1 press 1"};
    size_t sent = 0;
    while (goes_on(ends)) {
        update(&ends[0]);
        update(&ends[1]);
        if (ends[0].info.state != LOCKSTOW_PLAYING || sent == 3) continue;
        uint8_t wire[64];
        size_t size = 0;
        uint32_t due = 0;
        OK(lockstow_encode_command(ends[0].game, script[sent++], wire, sizeof wire, &size));
        OK(lockstow_session_submit(ends[0].session, 0, wire, size, &due));
        CHECK(due >= ends[0].info.frame);
    }
    CHECK(ends[1].info.state == LOCKSTOW_FINISHED && ends[1].info.rollbacks == 0 && ends[1].potions_used == 1);
    FAILS(lockstow_apply(ends[0].game, 0, "hero press 1", NULL), LOCKSTOW_WRONG_STATE, "a session has");
    close_ends(ends);
}

static void send_nowhere(void* context, uint64_t to, bool reliable, const void* data, size_t size) {
    (void)context, (void)to, (void)reliable, (void)data, (void)size;
}

static bool receive_nonsense(void* context, LockstowPacket* packet) {
    static const LockstowPacket packets[] = {
        {0, "abc", 3, false}, {1, "abc", 3, false}, {2, NULL, 5, false}, {0, NULL, 0, true}, {1, "gone", 4, true}};
    size_t* calls = context;
    const size_t index = (*calls)++ % 6;
    if (index < 5) *packet = packets[index];
    return index < 5;
}

static void a_session_survives_a_faulty_transport_and_clock(void) {
    Counter counter = {0};
    size_t calls = 0;
    const LockstowTransportType type = {
        .context = &calls, .self = 1, .host = 1, .send = send_nowhere, .receive = receive_nonsense};
    End end = {.game = new_counter_game(&counter)};
    OK(lockstow_transport_new(&type, &end.transport));
    LockstowSessionSettings settings;
    OK(lockstow_session_defaults(&settings));
    settings.players_to_start = 1;
    OK(lockstow_session_new(end.game, end.transport, &settings, &end.session));
    const int64_t times[] = {500000, 600000, 0, INT64_C(1) << 62, 1};
    for (size_t index = 0; index < 5; ++index) OK(lockstow_session_update(end.session, times[index]));
    OK(lockstow_session_info(end.session, &end.info));
    CHECK(end.info.state == LOCKSTOW_PLAYING && end.info.frame > 0 && end.info.frame < 1000);
    OK(lockstow_session_free(end.session));
    OK(lockstow_transport_free(end.transport));
    OK(lockstow_game_free(end.game));
}

void test_sessions(void) {
    a_session_survives_a_faulty_transport_and_clock();
    rollback_drives_the_callers_game();
    a_desync_names_frame_and_field();
    lockstep_carries_commands_of_the_rules();
}
