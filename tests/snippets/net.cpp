// The blocks of netcode.md, pacing.md, lobby.md, invitations.md and serving.md.

#include "your_game.hpp"

#include <lockstow/net/enet/enet_transport.hpp>
#include <lockstow/net/enet/invitation.hpp>
#include <lockstow/net/enet/meeting_server.hpp>
#include <lockstow/net/lobby.hpp>
#include <lockstow/net/session.hpp>
#include <lockstow/net/sim_network.hpp>

namespace your_game::netcode {

void draw(const Game& game, Fixed fraction);
void draw(const Lobby& lobby, const Game* game);
void draw_bar(std::uint64_t done, std::uint64_t total);
void present();
void report(const Status& status);
void fail(const std::string& message);
bool pressed_start();

Status play(bool hosting, const std::string& address, const MatchKey& key, const MatchSetup& setup) {
    auto transport = hosting ? EnetTransport::listen(key, {.bind = "0.0.0.0", .port = 7777})
                             : EnetTransport::connect(address, 7777, key);
    if (!transport) return transport.error();

    auto game = make_game<Duel>(setup);
    if (!game) return game.error();

    Session session(**game, setup, **transport);
    if (Status recording = session.record("match.lsr"); !recording) return recording;
    while (session.active()) {
        session.hold(0, bytes_of(read_pad()));
        session.press(0, bytes_of(newly_pressed()));  // so that the shortest tap gets a frame
        session.update(now());
        for (const Notice& notice : session.notices()) log(to_string(notice));
        draw(**game, session.frame_fraction());
    }
    Status recorded = session.leave();
    (*transport)->close();
    return recorded;
}

struct Fight : Game {
    struct Fighter {
        Fixed health;
    };
    std::array<Fighter, 2> fighters;

    void step(const Inputs& /*inputs*/) override {
        if (fighters[1].health <= 0) end_match(MatchResult::won_by(Player{0}));
    }
};

void show_progress(const Session& session) {
    if (auto download = session.download()) draw_bar(download->received_bytes, download->total_bytes);
}

SessionSettings ranked_settings() {
    SessionSettings ranked;
    ranked.policy.pause_seconds = 30;
    ranked.policy.may_change_speed = Allowed::no_one;
    ranked.policy.slow_percent = 80;
    return ranked;
}

void simulate(std::uint64_t seed, Game& host_game, Game& other_game, const MatchSetup& setup,
              const SessionSettings& settings) {
    SimNetwork network(seed, {.latency = 80ms, .jitter = 10ms, .loss_percent = 15});
    Session host(host_game, setup, network.add_peer(), settings);
    Session other(other_game, setup, network.add_peer(), settings);
    while (host.active() || other.active()) {
        network.advance(16'667us);
        host.update(network.now());
        other.update(network.now());
    }
}

Status record(Session& session) {
    if (Status recording = session.record("match.lsr", {.metadata = {{"map", "hillside"}}}); !recording)
        return recording;
    return {};
}

void follow_the_display(Session& session, const Game& game) {
    Pad pad;
    while (session.active()) {
        while (const auto event = next_input_event()) {
            pad.apply(*event);
            session.hold(0, bytes_of(pad));
            session.press(0, bytes_of(Pad{.buttons = pad.buttons}));
        }
        session.update(now());
        draw(game, session.frame_fraction());
        present();  // waits for the display
    }
}

void keep_the_time(Session& session, std::chrono::microseconds& next_tick, std::chrono::microseconds frame_time) {
    session.update(now());
    next_tick += frame_time + session.slowdown();
}

void play_from_a_lobby(Transport& transport, const MatchSetup& setup) {
    Lobby lobby(transport, setup, {.name = "Ada"});  // A guest needs no setup.
    std::unique_ptr<Duel> game;
    std::optional<Session> session;

    while (lobby.active() || session) {
        lobby.update(now());
        if (!session) {
            if (pressed_start()) report(lobby.set_ready(true));
            if (lobby.can_start()) report(lobby.start());
            if (auto match = lobby.take_match()) {
                game = *make_game<Duel>(match->setup());
                session = match->play(*game);
            }
        }
        if (session) {
            session->hold(0, bytes_of(read_pad()));
            session->press(0, bytes_of(newly_pressed()));
            session->update(now());
            if (!session->active()) {
                report(session->leave());
                session.reset();
            }
        }
        draw(lobby, game.get());
    }
    lobby.leave();
}

void start_with_choices(Lobby& lobby) {
    Bytes characters(lobby.setup().players);
    for (const LobbyPeer& peer : lobby.peers()) {
        for (const Player seat : peer.seats) characters[seat.value] = peer.choice.empty() ? 0 : peer.choice[0];
    }
    report(lobby.start(characters));
}

void invite() {
    // The host. A new invitation has a random key.
    const Invitation invitation{.server = {"meet.example.org", 7777}};
    auto transport = EnetTransport::listen_via(invitation);
    if (transport) show(invitation.text());
}

void accept_invitation(std::string_view pasted) {
    // A guest.
    const Result<Invitation> invitation = Invitation::parse(pasted);
    if (!invitation) return show(invitation.error().message);
    auto transport = EnetTransport::connect(*invitation);
}

void serve(const volatile bool& running) {
    auto server = lockstow::MeetingServer::listen({.bind = "0.0.0.0", .port = 7777});
    if (!server) return fail(server.error().message);
    while (running) (*server)->serve(std::chrono::milliseconds(100));
}

}  // namespace your_game::netcode
