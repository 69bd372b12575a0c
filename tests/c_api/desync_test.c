#include "check.h"

#include <stdlib.h>

typedef enum Bug { uninitialised_read, member_left_out, local_player_first } Bug;

typedef struct Saved {
    int32_t position, health, mana;
} Saved;

/// One machine. Its bugs are all in the system "combat", and change `health`.
typedef struct Fighter {
    Saved saved;
    bool attached;         ///< as a plain struct, not through `save` and `load`
    uint32_t cooldown;     ///< `save` leaves it out
    uint8_t leftovers[2];  ///< scratch memory, as this machine's allocator left it
    unsigned local_player;
    Bug bug;
    LockstowGame* game;
    LockstowTransport* transport;
    LockstowSession* session;
    uint32_t desync_frame;
} Fighter;

static int32_t damage(Fighter* fighter, uint32_t frame) {
    static const int32_t blows[2] = {3, 4};
    if (fighter->bug == member_left_out) return ++fighter->cooldown % 7 == 0 ? 5 : 0;
    if (frame != 40) return 0;
    if (fighter->bug == local_player_first) return blows[fighter->local_player];
    fighter->leftovers[0] = 3;
    return fighter->leftovers[0] + fighter->leftovers[1];
}

static void step(void* context, LockstowGame* game, const LockstowInput* inputs, size_t players) {
    Fighter* fighter = context;
    uint32_t frame = 0;
    OK(lockstow_frame(game, &frame));
    OK(lockstow_label(game, "movement"));
    for (size_t player = 0; player < players; ++player) {
        if (inputs[player].size == 1) fighter->saved.position += *(const uint8_t*)inputs[player].data;
    }
    OK(lockstow_label(game, "combat"));
    fighter->saved.health -= damage(fighter, frame);
    OK(lockstow_label(game, "rest"));
    ++fighter->saved.mana;
}

static void save(void* context, LockstowWriter* out) {
    const Fighter* fighter = context;
    OK(lockstow_write(out, &fighter->saved, sizeof fighter->saved));
}

static bool load(void* context, const void* data, size_t size) {
    Fighter* fighter = context;
    if (size == sizeof fighter->saved) memcpy(&fighter->saved, data, size);
    return size == sizeof fighter->saved;
}

static void visit(void* context, LockstowVisitor* visitor) {
    const Fighter* fighter = context;
    OK(lockstow_visit_int(visitor, "position", fighter->saved.position));
    OK(lockstow_visit_int(visitor, "health", fighter->saved.health));
    OK(lockstow_visit_int(visitor, "mana", fighter->saved.mana));
}

static bool attach(void** context, LockstowGame* game, const LockstowSetup* setup) {
    (void)setup;
    const LockstowField fields[] = {LOCKSTOW_NUMBER(Saved, position, LOCKSTOW_FIELD_SIGNED),
                                    LOCKSTOW_NUMBER(Saved, health, LOCKSTOW_FIELD_SIGNED),
                                    LOCKSTOW_NUMBER(Saved, mana, LOCKSTOW_FIELD_SIGNED)};
    return lockstow_attach_struct(game, "state", &((Fighter*)*context)->saved, sizeof(Saved), fields, 3) == LOCKSTOW_OK;
}

static void start(Fighter* fighter) {
    const LockstowGameType plain = {.id = "fight", .context = fighter, .create = attach, .step = step, .build = "r17"};
    const LockstowGameType type = {
        .id = "fight", .context = fighter, .step = step, .save = save, .load = load, .visit = visit, .build = "r17"};
    const LockstowSetup setup = {.players = 2};
    OK(lockstow_game_new(fighter->attached ? &plain : &type, &setup, &fighter->game));
    FAILS(lockstow_label(fighter->game, "early"), LOCKSTOW_WRONG_STATE, "only step");
    LockstowSessionSettings settings;
    OK(lockstow_session_defaults(&settings));
    // Only the guest rolls back.
    settings.prediction_frames = fighter->local_player * 8;
    settings.delay_frames = 0;
    settings.drop_after_milliseconds = 60000;
    settings.report_folder = NULL;
    OK(lockstow_session_new(fighter->game, fighter->transport, &settings, &fighter->session));
    LockstowSession* second = NULL;
    FAILS(lockstow_session_new(fighter->game, fighter->transport, &settings, &second), LOCKSTOW_WRONG_STATE,
          "a game of its own");
}

static void check_desync(const Fighter* fighter, const LockstowNotice* notice) {
    const LockstowDesync* desync = notice->desync;
    const bool outside = fighter->bug == member_left_out;
    if (!outside) CHECK(notice->frame == 40);
    CHECK(desync->field_count == 1 && strcmp(desync->fields[0].path, "state.health") == 0);
    CHECK(strcmp(desync->fields[0].a, desync->fields[0].b) != 0 && !desync->inputs_differ);
    CHECK(strcmp(desync->cause, "combat") == 0 && strstr(notice->text, desync->explanation) != NULL);
    CHECK(desync->finding == (outside ? LOCKSTOW_FINDING_OUTSIDE_STORE : LOCKSTOW_FINDING_MACHINE_OR_PEER));
    CHECK(desync->a.rerun == (outside ? LOCKSTOW_OTHER_RESULT : LOCKSTOW_SAME_RESULT));
    CHECK(strcmp(desync->b.build, "r17") == 0 && desync->a.report_file == NULL);
    // The host runs each frame once, and has struck on every seventh.
    const char* hosts = fighter->local_player == 0 ? desync->fields[0].a : desync->fields[0].b;
    if (outside) CHECK(strtol(hosts, NULL, 10) == -5 * (long)((notice->frame + 1) / 7));
}

static void update(Fighter* fighter, int64_t tick) {
    const uint8_t stride = (uint8_t)(tick % 6);  // differs across a stall of the host
    OK(lockstow_session_hold(fighter->session, 0, &stride, 1));
    OK(lockstow_session_update(fighter->session, tick * 16667));
    LockstowNotice notices[16];
    size_t size = 0;
    OK(lockstow_session_notices(fighter->session, notices, 16, &size));
    for (const LockstowNotice* notice = notices; notice != notices + size; ++notice) {
        CHECK((notice->desync != NULL) == (notice->kind == LOCKSTOW_NOTICE_DESYNC));
        if (notice->desync == NULL) continue;
        check_desync(fighter, notice);
        fighter->desync_frame = notice->frame;
    }
}

static void the_notice_over_udp_names_frame_field_and_system(Bug bug, bool attached) {
    Fighter host = {.leftovers = {0x11, 0x11}, .local_player = 0, .bug = bug, .desync_frame = LOCKSTOW_NONE};
    Fighter guest = {.leftovers = {0x22, 0x22}, .local_player = 1, .bug = bug, .desync_frame = LOCKSTOW_NONE};
    host.attached = guest.attached = attached;
    char key[33];
    OK(lockstow_random_key(key));
    LockstowUdpSettings udp = {.key = key};
    OK(lockstow_udp_open(&udp, &host.transport));
    OK(lockstow_udp_port(host.transport, &udp.port));
    udp.host = "127.0.0.1";
    OK(lockstow_udp_open(&udp, &guest.transport));
    start(&host);
    start(&guest);
    for (int64_t tick = 1; tick < 5000 && guest.desync_frame == LOCKSTOW_NONE; ++tick) {
        if (tick % 16 >= 4) update(&host, tick);
        update(&guest, tick);
        OK(lockstow_udp_wait(guest.transport, 1));
    }
    CHECK(host.desync_frame != LOCKSTOW_NONE && host.desync_frame == guest.desync_frame);
    Fighter* const both[2] = {&host, &guest};
    for (size_t side = 0; side < 2; ++side) {
        FAILS(lockstow_game_free(both[side]->game), LOCKSTOW_WRONG_STATE, "free that session first");
        OK(lockstow_session_free(both[side]->session));
        OK(lockstow_transport_free(both[side]->transport));
        OK(lockstow_game_free(both[side]->game));
    }
}

void test_desyncs(void) {
    char key[33];
    if (lockstow_random_key(key) == LOCKSTOW_WRONG_STATE) return;  // a build without ENet
    for (int attached = 0; attached < 2; ++attached) {
        the_notice_over_udp_names_frame_field_and_system(uninitialised_read, attached != 0);
        the_notice_over_udp_names_frame_field_and_system(member_left_out, attached != 0);
        the_notice_over_udp_names_frame_field_and_system(local_player_first, attached != 0);
    }
}
