#include <lockstow/net/detail/lobby/match_transport.hpp>

#include "party.hpp"

namespace lockstow::test {

BOOST_AUTO_TEST_SUITE(lobby_room)

using Kind = LobbyNotice::Kind;

bool fails_with(const Status& status, ErrorCode code) { return !status && status.error().code == code; }

BOOST_AUTO_TEST_CASE(all_see_who_is_there_with_seat_choice_and_ping) {
    Party party(2, 2);
    BOOST_CHECK(party[1].lobby.set_choice(as_bytes("monk")));
    party.arrive({.name = "c\n"});
    party.network.set_quality(party[2].id(), party[0].id(), {200ms});
    party.run(8s);
    for (Machine& machine : party.machines) {
        const std::span<const LobbyPeer> peers = machine.lobby.peers();
        BOOST_REQUIRE(peers.size() == 3);
        BOOST_CHECK(peers[0].seats == std::vector{Player{0}} && peers[1].seats == std::vector{Player{1}});
        BOOST_CHECK(peers[2].seats.empty() && peers[2].name.find('\n') == std::string::npos);
        BOOST_TEST(as_text(peers[1].choice) == "monk");
        BOOST_CHECK(peers[0].ping == 0ms && peers[1].ping > 60ms && peers[1].ping < 150ms);
        BOOST_CHECK(peers[2].ping > 220ms && peers[2].ping < 310ms);
        BOOST_CHECK(machine.lobby.self()->id == machine.id() && machine.lobby.setup() == party.setup);
    }
    party[1].lobby.leave();
    party[2].runs = false;
    party.run(3s);
    BOOST_TEST(party[0].heard(Kind::left) == "b ");
    party.run(15s);
    BOOST_TEST(party.host().peers().size() == 1U);
}

BOOST_AUTO_TEST_CASE(messages_come_once_and_in_one_order_before_and_during_a_match) {
    Party party(2, 3);
    party.end = Frame{400};
    for (int line = 0; line < 20; ++line) {
        if (line == 10) party.start();
        for (Machine& machine : party.machines) BOOST_CHECK(machine.lobby.send(as_bytes(std::to_string(line))));
        party.run(200ms);
    }
    party.run(2s);
    BOOST_REQUIRE(party[1].session);
    const std::string all = party[0].heard(Kind::message);
    BOOST_TEST(std::count(all.begin(), all.end(), ' ') == 60);
    BOOST_CHECK(party[1].lobby.send(as_bytes("psst"), party[2].id()));
    party.run(2s);
    BOOST_TEST(party[0].heard(Kind::message) == all);
    BOOST_TEST(party[1].heard(Kind::message) == all);
    BOOST_TEST(party[2].heard(Kind::message) == all + "bpsst ");
}

BOOST_AUTO_TEST_CASE(of_two_who_choose_one_seat_one_is_told) {
    Party party(4, 3);
    for (const std::size_t index : {1U, 2U}) {
        BOOST_CHECK(party[index].lobby.choose_seats({Player{3}}));
        BOOST_CHECK(party[index].lobby.set_ready(true));
    }
    party.run(2s);
    const std::size_t loser = party[1].heard(Kind::seats_refused).empty() ? 2 : 1;
    BOOST_TEST(!party[loser].heard(Kind::seats_refused).empty());
    const std::span<const LobbyPeer> peers = party.host().peers();
    BOOST_CHECK(peers[loser].seats.at(0).value == loser && !peers[loser].ready);
    BOOST_CHECK(peers[3 - loser].seats == std::vector{Player{3}} && peers[3 - loser].ready);
}

BOOST_AUTO_TEST_CASE(ready_holds_only_for_the_setup_that_was_seen) {
    Party party(2, 2);
    BOOST_CHECK(party[1].lobby.set_ready(true));
    party.setup.settings.push_back(1);
    BOOST_CHECK(party.host().set_setup(party.setup) && party.host().set_ready(true));
    party.run(2s);
    BOOST_CHECK(!party.host().can_start() && fails_with(party.host().start(), ErrorCode::wrong_time));
    BOOST_CHECK(party[1].lobby.set_ready(true));
    party.run(2s);
    ++party.setup.seed;
    BOOST_CHECK(party.host().set_setup(party.setup) && party.host().can_start() && !party[1].lobby.can_start());
    party[1].takes_matches = false;
    party.setup.settings.push_back(2);
    BOOST_CHECK(party.host().start(party.setup.settings) && !party.host().can_start());
    party.run(2s);
    BOOST_CHECK(party[1].lobby.take_match().value().setup() == party.setup);
}

BOOST_AUTO_TEST_CASE(content_goes_only_to_those_who_lack_it) {
    Party party(2, 0);
    party.setup.content.assign(100'000, 'x');
    party.arrive();
    BOOST_CHECK(party.arrive({}, party.setup.content).lobby.setup() == party.setup);
    BOOST_TEST(party[0].wire.bytes_sent < 5000U);
    BOOST_CHECK(party.arrive({}, "older").lobby.setup() == party.setup);
    BOOST_CHECK(party[2].wire.trusted.at(0) == party[0].id());
    party.start();
    party.until_over();
    party.check_agree({0, 1, 2});
    BOOST_TEST(party[0].wire.bytes_sent < 150'000U);
}

BOOST_AUTO_TEST_CASE(mistakes_get_errors) {
    Party party(2, 0);
    party.arrive({.max_peers = 2});
    Lobby& guest = party.add().lobby;
    BOOST_CHECK(fails_with(guest.set_ready(true), ErrorCode::wrong_time));
    party.run(2s);
    BOOST_CHECK(fails_with(guest.start(), ErrorCode::wrong_time));
    BOOST_CHECK(fails_with(guest.choose_seats({Player{2}}), ErrorCode::bad_argument));
    BOOST_CHECK(fails_with(guest.set_choice(Bytes(max_lobby_choice_size + 1)), ErrorCode::over_limit));
    BOOST_CHECK(fails_with(guest.send(Bytes(max_lobby_message_size + 1)), ErrorCode::over_limit));
    BOOST_CHECK(fails_with(guest.send({}, PeerId{9}), ErrorCode::not_found));
    BOOST_CHECK(fails_with(party.host().set_setup({.players = 17}), ErrorCode::bad_argument));
    BOOST_TEST(party.arrive().lobby.reason().message == "the lobby is full");
    BOOST_CHECK(party.arrive({.name = std::string(33, 'n')}).lobby.reason().code == ErrorCode::over_limit);

    Tally game(party.setup);
    Session bare(game, party.setup, party.network.add_peer());
    party.until([&] {
        bare.update(party.network.now());
        return !bare.active();
    });
    BOOST_TEST(bare.reason() == "the host runs a lobby, which must be joined first");
}

BOOST_AUTO_TEST_CASE(a_guest_at_its_limit_is_kept_through_a_lag_and_one_past_it_is_not) {
    Party party(2, 2);
    std::size_t sent = 0;
    party.network.lag(party[1].id(), 10s);
    for (int frame = 0; frame < 700; ++frame) {
        while (party[1].lobby.send({})) ++sent;
        BOOST_CHECK(party[1].lobby.set_ready(frame % 2 == 0));
        party.run(1us);
    }
    party.run(5s);
    BOOST_CHECK(sent > 260 && sent < 280);
    BOOST_TEST(party[0].heard(Kind::message).size() == 2 * sent);
    net::lobby::Outbox unlimited{party[1].wire, {}};
    for (int count = 0; count < 2000; ++count) unlimited.to_host(net::lobby::Wish{});
    party.until([&] { return !party[1].lobby.active(); });
    BOOST_TEST(party[1].lobby.reason().message == "this peer has sent too much");
}

BOOST_AUTO_TEST_CASE(damaged_and_oversized_messages_change_nothing) {
    Party party(2, 2, 1, {10ms});
    net::lobby::Outbox guest{party[1].wire, {}};
    guest.to_host(net::lobby::Said{{}, Bytes(max_lobby_message_size + 1)});
    guest.to_host(net::lobby::Wish{.choice = Bytes(max_lobby_choice_size + 1)});
    guest.to_host(net::lobby::Wish{.seats = 4});
    guest.to_guest(party[0].id(), net::lobby::Dismissed{});
    net::lobby::Outbox host{party[0].wire, {}};
    host.to_guest(party[1].id(), net::lobby::SentSetup{{.players = 200}});
    host.to_guest(party[1].id(), net::lobby::MatchStarted{1, 1, {}, {party.setup}});
    host.to_guest(party[1].id(), net::lobby::PeerList{0, std::vector<net::lobby::Entry>(max_lobby_peers + 1)});
    for (const std::uint8_t tag : Bytes{0x70, 0x71, 0x72}) {
        for (std::uint8_t index = 0; index < 10; ++index) {
            party[0].wire.send(party[1].id(), Channel::reliable, Bytes{tag, index, 0xFF});
            party[1].wire.send(party[0].id(), Channel::reliable, Bytes{tag, index, 0xFF});
        }
    }
    party.run(1s);
    for (Machine& machine : party.machines) {
        BOOST_REQUIRE(machine.lobby.peers().size() == 2);
        const LobbyPeer& peer = machine.lobby.peers()[1];
        BOOST_CHECK(peer.choice.empty() && peer.seats == std::vector{Player{1}});
        BOOST_CHECK(machine.heard(Kind::message).empty() && !machine.session && machine.lobby.setup() == party.setup);
    }
}

BOOST_AUTO_TEST_CASE(a_long_setup_and_long_messages_cross_a_slow_link_in_short_packets) {
    Party party(3, 0, 1, {.latency = 40ms, .loss_percent = 10, .bits_per_second = 1'000'000});
    party.network.set_max_packet_size(300);
    party.setup.settings.resize(200'000);
    for (int count = 0; count < 3; ++count) party.add();
    party.until([&] { return party[1].lobby.peers().size() == 3 && party[2].lobby.peers().size() == 3; });
    const std::string words(max_lobby_message_size, 'w');
    BOOST_CHECK(party[1].lobby.send(as_bytes(words)));
    party.start();
    party.until_under_way();
    party.until_over();
    party.check_agree({0, 1, 2});
    BOOST_TEST(party[2].heard(Kind::message) == "b" + words + " ");
    for (Machine& machine : party.machines) {
        BOOST_CHECK(machine.lobby.setup() == party.setup && party.network.traffic(machine.id()).oversized == 0);
    }
}

BOOST_AUTO_TEST_CASE(a_match_keeps_its_datagrams_and_its_queue_in_bounds) {
    SimNetwork network(1);
    Wire wire(network.add_peer());
    Transport& other = network.add_peer();
    net::lobby::MatchTransport match(wire, {});
    match.send(other.self(), Channel::unreliable, Bytes(match.max_packet_size()));
    BOOST_TEST(other.receive().value().bytes.size() == default_packet_size);

    match.deliver(other.self(), Bytes(max_datagram_size + 1));
    BOOST_TEST(!match.receive());
    for (int count = 0; count < 1000; ++count) match.deliver(other.self(), Bytes(1000));
    std::size_t kept = 0;
    while (!match.receive().value().lost) ++kept;
    BOOST_CHECK(kept > 200 && kept < 300 && !match.receive());
    match.trust(other.self());
    for (int count = 0; count < 1000; ++count) match.deliver(other.self(), Bytes(1000));
    for (kept = 0; match.receive().value_or(Packet{}).bytes.size() == 1000;) ++kept;
    BOOST_CHECK(kept == 1000 && wire.trusted == std::vector{other.self()});
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace lockstow::test
