#include "net/enet/online_match.hpp"

#include <lockstow/net/enet/detail/meeting/client.hpp>

namespace lockstow::test {

OnlineMatch::OnlineMatch(std::uint8_t players, std::uint64_t seed)
    : internet(seed), setup(Tally::setup(players, InputStyle::held)), random_(Random::stream(seed, "online match")) {
    settings.report_folder = "";
    internet.while_waiting = [this] { update_peers(); };
}

EnetSettings OnlineMatch::next_network_settings() {
    EnetSettings next = network;
    next.bind = "0.0.0.0";
    if (!next.token) {
        for (std::uint8_t& byte : next.token.emplace().bytes) byte = random_.between<std::uint8_t>(0, 255);
    }
    return next;
}

Machine& OnlineMatch::serve(bool private_addresses) {
    Machine& site = internet.add();
    MeetingSettings own;
    own.bind = "0.0.0.0";
    own.port = host_port;
    own.network = &site;
    server = *MeetingServer::listen(own);
    host_address = {site.address(), host_port};
    invitation_ = Invitation{{site.name(), host_port}, key, private_addresses};
    return site;
}

net::UdpTransport::Made OnlineMatch::meet(Machine& machine, bool hosting) {
    std::unique_ptr<net::UdpTransport> transport =
        *net::UdpTransport::open_towards(machine, host_address, key, next_network_settings());
    const net::meeting::Client::Settings own{invitation_.value(), host_address, hosting};
    transport->meet_through(std::make_unique<net::meeting::Client>(transport->socket(), transport->identity(), own),
                            hosting);
    return transport;
}

OnlineMatch::Peer& OnlineMatch::host(Machine& machine) {
    if (invitation_) return add(machine, meet(machine, true), 1);
    EnetSettings own = next_network_settings();
    own.port = host_port;
    host_address = {machine.address(), host_port};
    return add(machine, net::UdpTransport::listen(machine, key, own), 1);
}

OnlineMatch::Peer& OnlineMatch::join(Machine& machine, std::uint8_t local_players) {
    if (invitation_) return add(machine, meet(machine, false), local_players);
    const std::string text = host_address.text();
    const std::string name = text.substr(0, text.find(':'));
    return add(machine, net::UdpTransport::connect(machine, name, host_address.port, key, next_network_settings()),
               local_players);
}

OnlineMatch::Peer& OnlineMatch::add(Machine& machine, net::UdpTransport::Made transport, std::uint8_t local_players) {
    LOCKSTOW_ASSERT(transport);
    Peer& peer = peers.emplace_back(Peer{&machine, std::move(*transport), make_game(), {}});
    SessionSettings own = settings;
    own.local_players = local_players;
    peer.session.emplace(*peer.game, setup, *peer.transport, own);
    peer.update_at = internet.now() + Time(random_.between<std::int64_t>(0, update_interval.count()));
    return peer;
}

void OnlineMatch::crash(Peer& peer) {
    Line& line = peer.machine->line;
    const bool was_down = std::exchange(line.down, true);
    peers.remove_if([&](const Peer& one) { return &one == &peer; });
    line.down = was_down;
}

void OnlineMatch::quit(Peer& peer) {
    const Status left = peer.session->leave();
    LOCKSTOW_ASSERT(left);
    peer.update_at = Time::max();
    peer.transport->close(std::chrono::seconds(2));
    peers.remove_if([&](const Peer& one) { return &one == &peer; });
}

void OnlineMatch::update_peers() {
    for (Peer& peer : peers) {
        if (internet.now() < peer.update_at) continue;
        peer.update_at = std::max(peer.update_at + update_interval, internet.now() + update_interval / 2);
        Session& session = *peer.session;
        if (peer.is(SessionState::cut_off)) session.rejoin();
        if (peer.is(SessionState::playing) && random_.chance(1, 10))
            session.hold(0, std::array<std::uint8_t, 2>{random_.between<std::uint8_t>(0, 255), 0});
        session.update(internet.now());
        for (const Notice& notice : session.notices()) peer.players_left += std::holds_alternative<PlayerLeft>(notice);
    }
    if (server) server->serve({});
}

bool OnlineMatch::run_until(Time longest, const std::function<bool()>& done) {
    for (const Time end = internet.now() + longest; !done();) {
        if (internet.now() >= end) return false;
        Time next = std::min(end, internet.now() + update_interval);
        for (const Peer& peer : peers) next = std::min(next, peer.update_at);
        internet.advance(std::max(next - internet.now(), Time{}));
        update_peers();
    }
    return true;
}

void OnlineMatch::run(Time time) {
    run_until(time, [] { return false; });
}

bool OnlineMatch::all_take_part_within(Time longest) {
    Frame latest;
    for (const Peer& peer : peers) latest = std::max(latest, peer.session->frame());
    return run_until(longest, [&] {
        return std::all_of(peers.begin(), peers.end(), [&](const Peer& peer) {
            return (peer.is(SessionState::playing) || peer.is(SessionState::watching)) &&
                   peer.session->confirmed_frame() > latest;
        });
    });
}

bool OnlineMatch::finishes_within(Time longest) {
    return run_until(longest, [&] {
        return std::all_of(peers.begin(), peers.end(), [&](const Peer& peer) {
            return peer.is(SessionState::finished) &&
                   peer.session->confirmed_hash() == peers.front().session->confirmed_hash();
        });
    });
}

std::string OnlineMatch::states() const {
    std::string text = "at " + std::to_string(internet.now().count() / 1000) + " ms";
    for (const Peer& peer : peers) {
        const Session& session = *peer.session;
        text.append("; ").append(enum_names(SessionState{})[static_cast<std::size_t>(session.state())]);
        text.append(" at ")
            .append(std::to_string(session.confirmed_frame().value))
            .append(" ")
            .append(session.reason());
    }
    return text;
}

}  // namespace lockstow::test
