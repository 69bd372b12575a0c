#include "race.h"

typedef struct Visitor {
    LockstowTransport* transport;
    LockstowLobby* lobby;
    LockstowGame* game;
    LockstowSession* session;
    LockstowResult result;
    uint32_t match_number;
    bool greeted;
} Visitor;

static void start_match(Visitor* visitor, LockstowMatch* match) {
    LockstowSetup setup = {0};
    LockstowMatchInfo info = {0};
    OK(lockstow_match_setup(match, &setup));
    OK(lockstow_match_info(match, &info));
    CHECK(setup.seed == 5 && info.seat_owners[0] == 2 && info.seat_owners[1] == 1);
    visitor->match_number = info.number;
    OK(lockstow_game_new(&race_type, &setup, &visitor->game));
    OK(lockstow_match_play(match, visitor->game, NULL, &visitor->session));
    LockstowSession* second = NULL;
    FAILS(lockstow_match_play(match, visitor->game, NULL, &second), LOCKSTOW_WRONG_STATE, "has had its session");
    OK(lockstow_match_free(match));
}

static void visit_once(Visitor* visitor, uint8_t pace, int64_t now) {
    OK(lockstow_lobby_update(visitor->lobby, now));
    LockstowLobbyNotice notices[4] = {{0}};
    size_t count = 0;
    OK(lockstow_lobby_notices(visitor->lobby, notices, 4, &count));
    for (size_t at = 0; at < count; ++at) {
        if (notices[at].kind != LOCKSTOW_LOBBY_NOTICE_MESSAGE) continue;
        visitor->greeted = strcmp(notices[at].name, "guest") == 0 && memcmp(notices[at].data, "hi", 2) == 0;
    }
    LockstowMatch* match = NULL;
    if (visitor->session == NULL) OK(lockstow_lobby_take_match(visitor->lobby, &match));
    if (match != NULL) start_match(visitor, match);
    if (visitor->session == NULL) return;
    OK(lockstow_session_hold(visitor->session, 0, &pace, 1));
    OK(lockstow_session_update(visitor->session, now));
    LockstowSessionInfo info = {0};
    OK(lockstow_session_info(visitor->session, &info));
    if (info.active) return;
    visitor->result = info.result;
    OK(lockstow_session_leave(visitor->session));
    OK(lockstow_session_free(visitor->session));
    OK(lockstow_game_free(visitor->game));
    visitor->session = NULL;
}

static void pass_time(LockstowSimNetwork* network, Visitor* visitors, int frames) {
    for (int64_t now = 0; frames > 0; --frames) {
        OK(lockstow_sim_advance(network, 16667, &now));
        visit_once(&visitors[0], 2, now);
        visit_once(&visitors[1], 1, now);
    }
}

void test_lobby(void) {
    const LockstowLinkQuality quality = {.latency_microseconds = 30000, .loss_percent = 5 * LOCKSTOW_FIXED_ONE};
    LockstowSimNetwork* network = NULL;
    OK(lockstow_sim_new(1, &quality, &network));
    Visitor visitors[2] = {{0}};
    const LockstowSetup setup = {.players = 2, .seed = 5};
    const LockstowLobbySettings settings[] = {{.name = "host"}, {.name = "guest"}};
    for (size_t at = 0; at < 2; ++at) {
        OK(lockstow_sim_add_peer(network, &visitors[at].transport));
        OK(lockstow_lobby_new(visitors[at].transport, &race_type, at == 0 ? &setup : NULL, &settings[at],
                              &visitors[at].lobby));
    }
    LockstowLobby* const host = visitors[0].lobby;
    LockstowLobby* const guest = visitors[1].lobby;
    LockstowSetup offered = {0};
    FAILS(lockstow_lobby_setup(guest, &offered), LOCKSTOW_WRONG_STATE, "not open");
    FAILS(lockstow_transport_free(visitors[0].transport), LOCKSTOW_WRONG_STATE, "a lobby");
    pass_time(network, visitors, 60);

    OK(lockstow_lobby_setup(guest, &offered));
    CHECK(offered.players == 2 && offered.seed == 5);
    OK(lockstow_lobby_choose_seats(host, 2));
    OK(lockstow_lobby_choose_seats(guest, 1));
    OK(lockstow_lobby_set_choice(guest, "ninja", 5));
    OK(lockstow_lobby_send(guest, 0, "hi", 2));
    CHECK(lockstow_lobby_set_setup(guest, &setup) != LOCKSTOW_OK);
    pass_time(network, visitors, 30);
    LockstowLobbyPeer peers[2] = {{0}};
    size_t count = 0;
    OK(lockstow_lobby_peers(host, peers, 2, &count));
    CHECK(count == 2 && peers[1].seats == 1 && peers[1].choice_size == 5 && visitors[0].greeted);

    for (uint8_t match = 1; match <= 2; ++match) {
        OK(lockstow_lobby_set_ready(host, true));
        OK(lockstow_lobby_set_ready(guest, true));
        pass_time(network, visitors, 30);
        LockstowLobbyInfo info = {0};
        OK(lockstow_lobby_info(host, &info));
        CHECK(info.can_start && info.state == LOCKSTOW_LOBBY_OPEN);
        const uint8_t goal = (uint8_t)(20 * match);
        OK(lockstow_lobby_start(host, &goal, 1));
        pass_time(network, visitors, 200);
        for (size_t at = 0; at < 2; ++at) {
            const LockstowResult result = visitors[at].result;
            CHECK(visitors[at].match_number == match && result.ended && result.winners == 2);
            CHECK(result.detail >= goal / 2U - 1 && result.detail < goal / 2U + 9);
        }
    }

    OK(lockstow_lobby_drop(host, 2));
    pass_time(network, visitors, 30);
    LockstowLobbyInfo info = {0};
    OK(lockstow_lobby_info(guest, &info));
    CHECK(!info.active && strlen(info.reason) != 0);
    OK(lockstow_sim_free(network));
    for (size_t at = 0; at < 2; ++at) {
        OK(lockstow_lobby_leave(visitors[at].lobby));
        OK(lockstow_lobby_free(visitors[at].lobby));
        OK(lockstow_transport_free(visitors[at].transport));
    }
}
