// Two peers in one process play over UDP on the loopback address, and the host's recording is verified.

#include "must.h"
#include "tug.h"

typedef struct Peer {
    LockstowGame* game;
    LockstowTransport* transport;
    LockstowSession* session;
} Peer;

static Peer open_peer(const LockstowUdpSettings* udp) {
    Peer peer;
    const LockstowSetup setup = {.players = 2, .seed = 7};
    must(lockstow_game_new(&tug_type, &setup, &peer.game));
    must(lockstow_udp_open(udp, &peer.transport));
    LockstowSessionSettings settings;
    must(lockstow_session_defaults(&settings));
    settings.end_frame = 120;
    must(lockstow_session_new(peer.game, peer.transport, &settings, &peer.session));
    return peer;
}

static LockstowSessionInfo play(const Peer* peer, uint8_t pull, int64_t now_microseconds) {
    must(lockstow_session_hold(peer->session, 0, &pull, 1));
    must(lockstow_session_update(peer->session, now_microseconds));
    LockstowSessionInfo info;
    must(lockstow_session_info(peer->session, &info));
    return info;
}

static void close_peer(const Peer* peer) {
    must(lockstow_session_leave(peer->session));
    must(lockstow_session_free(peer->session));
    must(lockstow_transport_free(peer->transport));
    must(lockstow_game_free(peer->game));
}

int main(void) {
    char key[33];
    must(lockstow_random_key(key));
    LockstowUdpSettings udp = {.key = key};
    const Peer host = open_peer(&udp);
    must(lockstow_session_record(host.session, "tug.lsr"));
    udp.host = "127.0.0.1";
    must(lockstow_udp_port(host.transport, &udp.port));
    const Peer guest = open_peer(&udp);

    // A game would read a steady clock. This one counts, so the match takes less than its two seconds.
    LockstowSessionInfo a = {.active = true}, b = {.active = true};
    for (int64_t tick = 0; (a.active || b.active) && tick < 20000; ++tick) {
        a = play(&host, (uint8_t)(tick / 50 % 4), tick * 4000);
        b = play(&guest, (uint8_t)(tick / 30 % 4), tick * 4000);
        must(lockstow_udp_wait(host.transport, 1));
    }
    close_peer(&guest);
    close_peer(&host);

    uint64_t frames;
    must(lockstow_verify(&tug_type, "tug.lsr", &frames));
    const bool agreed = a.state == LOCKSTOW_FINISHED && a.confirmed_hash == b.confirmed_hash && frames == 120;
    printf("%u frames; the peers %s\n", (unsigned)frames, agreed ? "agree" : "do not agree");
    return agreed ? EXIT_SUCCESS : EXIT_FAILURE;
}
