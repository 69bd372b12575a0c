#include "play.hpp"

#include "built_in.hpp"
#include "drawing.hpp"
#include "watch.hpp"

#include <lockstow/net/enet/invitation.hpp>
#include <lockstow/net/sim_network.hpp>
#include <lockstow/sim/core/wire.hpp>

#include <filesystem>
#include <iostream>

// The verb: it opens a window and a transport, and passes the player's controls to a `Peer`.

namespace duel {

namespace {

using cli::Call;
using cli::Option;
using cli::Report;

/// Another peer in this process, at the far end of a simulated network.
class Bot {
public:
    Bot(Transport& transport, const PeerSettings& own) : peer_(transport, {}, {{.name = "bot"}, own.session, {}}) {}

    void update(std::chrono::microseconds now) {
        const LobbyPeer* const self = peer_.lobby.self();
        if (!peer_.session && self != nullptr && !self->ready) peer_.check(peer_.lobby.set_ready(true));
        ByteWriter input;
        if (peer_.session && !peer_.session->players().empty()) {
            peer_.game->random_input(peer_.session->players()[0], random_, {}, input);
        }
        peer_.update(now, ByteReader(input.span()).raw<Pad>(), {});
        peer_.news.clear();
    }

private:
    Peer peer_;
    Random random_;
};

void use_lobby(Peer& peer, const Controls& controls) {
    Lobby& lobby = peer.lobby;
    if (lobby.state() != LobbyState::open) return;
    if (controls.has(Menu::greet))
        peer.check(lobby.send(as_bytes(peer.game && !peer.session ? "good game" : "good luck")));
    if (peer.session) return;
    if (controls.has(Menu::confirm)) peer.check(lobby.set_ready(!lobby.self()->ready));
    if (!controls.has(Menu::side)) return;
    // The next side that is free, and after the last, none.
    const std::vector<Player>& own = lobby.self()->seats;
    std::vector<Player> free;
    for (Player side{static_cast<std::uint8_t>(own.empty() ? 0 : own[0].value + 1)}; side.value < 2; ++side.value) {
        const auto has_it = [&](const LobbyPeer& one) { return one.seats == std::vector{side}; };
        if (free.empty() && std::none_of(lobby.peers().begin(), lobby.peers().end(), has_it)) free.push_back(side);
    }
    peer.check(lobby.choose_seats(free));
}

/// The main loop, until the player quits. `clock` gives the time for each update.
Result<Report> run(const Call& call, Window& window, Peer& peer,
                   const std::function<std::chrono::microseconds()>& clock) {
    Stage stage;
    std::vector<std::string> shown;
    const auto tell = [&] {
        for (std::string& line : std::exchange(peer.news, {})) {
            call.print(line + "\n");
            shown.push_back(std::move(line));
            if (shown.size() > 4) shown.erase(shown.begin());
        }
    };
    for (Controls controls; !controls.has(Menu::quit); controls = window.poll()) {
        const bool joining = peer.lobby.state() == LobbyState::joining;
        use_lobby(peer, controls);
        peer.update(clock(), controls.held, controls.pressed);
        if (joining && !peer.lobby.active()) return peer.lobby.reason();
        tell();

        draw_backdrop(window);
        if (peer.game)
            stage.draw(window, *peer.game, peer.session ? peer.session->frame_fraction() : Fixed::from_int(1));
        peer.session ? draw_overlay(window, *peer.session) : draw_lobby(window, peer);
        draw_news(window, shown);
        window.present();
    }
    peer.leave();
    tell();
    return Report{.exit = peer.failed ? cli::Exit::finding : cli::Exit::ok};
}

Result<Report> play_bot(const Call& call, Window& window, const MatchSetup& setup, const PeerSettings& settings) {
    const std::chrono::microseconds latency(500 * call.number<std::int64_t>("--rtt"));
    SimNetwork network(setup.seed, {latency, latency / 10, call.number<std::uint8_t>("--loss") * 1.0});
    Peer peer(network.add_peer(), setup, settings);
    Bot bot(network.add_peer(), settings);
    const std::chrono::microseconds start = steady_time();
    return run(call, window, peer, [&] {
        network.advance(steady_time() - start - network.now());
        bot.update(network.now());
        return network.now();
    });
}

using Opened = Result<std::unique_ptr<EnetTransport>>;

bool is_hosting(const Call& call) { return call.has("--host") || call.has("--via"); }

// Neither an invitation nor a key is shown in the window, which may be on a stream.
Opened host_via_server(const Call& call, const MatchKey& key, EnetSettings network) {
    const Result<NetworkAddress> server = NetworkAddress::parse(call.text("--via"));
    if (!server) return server.error();
    if (call.has("--secret")) {
        const Result<MatchKey> secret = MatchKey::parse(call.text("--secret"));
        if (!secret) return secret.error().in("--secret");
        network.server_secret = *secret;
    }
    const Invitation invitation{*server, key, call.has("--private")};
    Opened transport = EnetTransport::listen_via(invitation, network);
    if (transport) std::cerr << "invitation: " + invitation.text() + "\n";
    return transport;
}

Opened open_transport(const Call& call, EnetSettings network) {
    if (call.has("--join") && !call.has("--key")) {
        const Result<Invitation> invitation = Invitation::parse(call.text("--join"));
        if (!invitation) return invitation.error().followed_by("; an address needs the host's --key");
        return EnetTransport::connect(*invitation, network);
    }
    const Result<MatchKey> key = call.has("--key") ? MatchKey::parse(call.text("--key")) : MatchKey::random();
    if (!key) return key.error();
    if (call.has("--via")) return host_via_server(call, *key, network);
    const auto port = call.number<std::uint16_t>("--port");
    if (call.has("--join")) return EnetTransport::connect(call.text("--join"), port, *key, network);
    network.port = port;
    Opened transport = EnetTransport::listen(*key, network);
    if (transport && !call.has("--key")) call.print("the key is " + key->text() + "\n");
    return transport;
}

Result<Report> play_online(const Call& call, Window& window, const MatchSetup& setup, const PeerSettings& settings) {
    EnetSettings network;
    if (call.has("--bind")) network.bind = call.text("--bind");
    network.connect_timeout = settings.session.drop_after;
    network.timeout = 2 * settings.lobby.drop_after;
    const Opened opened = open_transport(call, network);
    if (!opened) return opened.error();
    EnetTransport& transport = **opened;

    Peer peer(transport, setup, settings);
    if (call.has("--via")) {
        peer.news.push_back("hosting via " + call.text("--via"));
    } else if (call.has("--host")) {
        peer.news.push_back("hosting on " + network.bind.value_or("127.0.0.1") + ":" +
                            std::to_string(transport.port()));
    }
    std::map<PeerId, std::string_view> told;
    Result<Report> report = run(call, window, peer, [&] {
        for (const PeerRoute& route : transport.routes()) {
            const std::string_view way = route.relayed ? "relayed" : "direct";
            for (const LobbyPeer& other : peer.lobby.peers()) {
                if (other.id == route.peer && std::exchange(told[other.id], way) != way)
                    peer.news.push_back("the link to " + other.name + " is " + std::string(way));
            }
        }
        return steady_time();
    });
    transport.close();
    return report;
}

Result<PeerSettings> peer_settings(const Call& call) {
    PeerSettings settings;
    settings.lobby.name = call.has("--name") ? call.text("--name") : call.has("--join") ? "guest" : "host";
    if (settings.lobby.name.size() > max_lobby_name_size) return Error{"--name is too long", ErrorCode::over_limit};
    settings.session.drop_after = std::chrono::seconds(call.number<std::int64_t>("--timeout"));
    settings.lobby.drop_after = 3 * settings.session.drop_after;
    settings.session.policy.slow_seconds = static_cast<std::uint16_t>(5 + call.number("--timeout"));
    if (call.has("--delay")) settings.session.delay_frames = call.number<std::uint32_t>("--delay");
    if (call.has("--record-dir")) {
        const std::string& folder = settings.record_folder.emplace(call.text("--record-dir"));
        std::error_code error;
        std::filesystem::create_directories(folder, error);
        if (error) return Error{error.message(), ErrorCode::io}.in(folder);
    }
    return settings;
}

Result<Report> play(const Call& call) {
    const std::array modes{is_hosting(call), call.has("--join"), call.has("--watch")};
    if (std::count(modes.begin(), modes.end(), true) > 1) {
        return Error{"give only one of --host or --via, --join and --watch", ErrorCode::bad_argument};
    }
    if (!call.has("--via") && (call.has("--private") || call.has("--secret")))
        return Error{"--private and --secret need --via", ErrorCode::bad_argument};
    if (call.has("--host") && !call.has("--via") && !call.has("--key") && call.wants_json()) {
        return Error{"with --json no key is printed, so --host needs a --key", ErrorCode::bad_argument};
    }
    if (call.has("--watch")) {
        const Status watched = watch(call, call.text("--watch"));
        return watched ? Result<Report>(Report{}) : watched.error();
    }
    const Result<std::optional<std::string>> content = call.file_text("--content");
    if (!content) return content.error();
    const Terms terms{call.number<std::uint8_t>("--rounds"), call.number<std::uint8_t>("--health")};
    const MatchSetup setup{2, call.number("--seed"), content->value_or(std::string(content_toml)), encoded(terms)};
    if (const auto game = make_game<Duel>(setup); !game) return call.about_content(game.error());
    const Result<PeerSettings> settings = peer_settings(call);
    if (!settings) return settings.error();
    const Result<std::unique_ptr<Window>> window = Window::open();
    if (!window) return window.error();
    return (is_hosting(call) || call.has("--join") ? play_online : play_bot)(call, **window, setup, *settings);
}

}  // namespace

void add_play_verb(cli::Program& program) {
    program.verbs.push_back(
        {"play",
         "Fight in a window: against a bot, unless told to host, join or watch",
         "play --rtt 120",
         {Option::flag("--host", "Host a lobby over UDP"),
          Option::text("--via", "ADDRESS:PORT", "Host it through this meeting server, and print an invitation"),
          Option::flag("--private", "Keep every link on that server, so that nobody learns another's address"),
          Option::text("--secret", "SECRET", "That server's, if it has one"),
          Option::text("--join", "TEXT", "Join a lobby by its invitation, or with --key at an IPv4 address or name"),
          Option::text("--watch", "REPLAY", "Watch a recording"),
          Option::number("--port", "The host's UDP port; 0 to host on any that is free", 0, 65'535).by_default("7777"),
          Option::text("--bind", "ADDRESS",
                       "The IPv4 address to listen on; a host's is loopback by default, 0.0.0.0 for all"),
          Option::text("--key", "KEY", "32 hex digits or a passphrase; without it, a host makes one and prints it"),
          Option::text("--name", "NAME", "What the others see"),
          Option::number("--rounds", "Rounds to win a match", 1, 9).by_default("2"),
          Option::number("--health", "Health at the start of a round", 1, 255).by_default("100"),
          Option::number("--seed", "The random seed", 0, UINT64_MAX).by_default("0"),
          Option::text("--content", "CONTENT.toml", "Other content than the duel's own"),
          Option::number("--delay", "Frames of input delay; without it, the delay is measured", 0, max_delay_frames),
          Option::number("--timeout", "Seconds of silence that drop a peer; a slow one gets five more", 1, 600)
              .by_default("5"),
          Option::number("--rtt", "The round trip to the bot, in milliseconds", 0, 1000).by_default("80"),
          Option::number("--loss", "The percentage of packets lost on the way to the bot", 0, 50).by_default("2"),
          Option::text("--record-dir", "DIR", "Record each match there, as match1.lsr and so on")},
         play});
}

}  // namespace duel
