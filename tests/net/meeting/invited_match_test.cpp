#include <boost/test/unit_test.hpp>

#include <lockstow/net/enet/detail/meeting/entry.hpp>
#include <lockstow/net/enet/meeting_server.hpp>
#include <lockstow/net/lobby.hpp>

#include "net/enet/online_match.hpp"

// Sessions and lobbies, the transport, the client and the server together, on a simulated internet.

BOOST_AUTO_TEST_SUITE(invited_match_suite)

using namespace lockstow;
using namespace lockstow::test;
using namespace std::chrono_literals;

namespace {

struct InvitedMatch : OnlineMatch {
    InvitedMatch() : OnlineMatch(3) {}

    net::UdpTransport::Made open(bool hosting) {
        return net::meeting::enter_match(internet.add(Nat::symmetric), invitation, {}, hosting);
    }
    void start_with(Nat nat) {
        host(internet.add(nat));
        join(internet.add(nat));
        join(internet.add(nat));
        BOOST_TEST_REQUIRE(all_take_part_within(3s), states());
    }

    Machine& site = serve();
    Invitation invitation{{site.name(), host_port}, key};
};

}  // namespace

BOOST_FIXTURE_TEST_CASE(relayed_players_keep_their_seats_through_a_restart_of_the_server, InvitedMatch) {
    settings.end_frame = Frame{240};
    start_with(Nat::symmetric);
    server.reset();
    run(1s);
    server = *MeetingServer::listen({.bind = "0.0.0.0", .port = host_port, .network = &site});
    BOOST_TEST(all_take_part_within(1s), states());
    BOOST_TEST(finishes_within(12s), states());
    for (const Peer& peer : peers) {
        BOOST_TEST(peer.players_left == 0);
        for (const PeerRoute& route : peer.transport->routes()) BOOST_TEST(route.relayed);
    }
}

BOOST_FIXTURE_TEST_CASE(the_invitation_leads_to_the_next_host, InvitedMatch) {
    settings.end_frame = Frame{420};
    start_with(Nat::port_restricted);
    crash(peers.front());
    // It comes while the server still names the host that has gone.
    join(internet.add(Nat::port_restricted), 0);
    BOOST_TEST(all_take_part_within(10s), states());
    BOOST_TEST(finishes_within(20s), states());
}

BOOST_FIXTURE_TEST_CASE(those_who_cannot_get_in_are_told_why, InvitedMatch) {
    const Peer& guest = join(internet.add(Nat::port_restricted));
    run(6s);
    BOOST_TEST(guest.session->reason().find("no match for this invitation") != std::string::npos, states());

    const net::UdpTransport::Made first = open(true);
    BOOST_TEST(static_cast<bool>(first));
    server.reset();
    const net::UdpTransport::Made unheard = open(true);
    BOOST_TEST((!unheard && unheard.error().code == ErrorCode::network));
    BOOST_TEST(unheard.error().message.starts_with("no meeting server answers at"));
    invitation.server.port = 0;
    BOOST_TEST((open(true).error().code == ErrorCode::bad_argument));
}

BOOST_FIXTURE_TEST_CASE(a_lobby_meets_by_invitation, InvitedMatch) {
    const auto hosting = *open(true);
    const auto joining = *open(false);
    Lobby first(*hosting, setup, {.name = "first"});
    Lobby second(*joining, {}, {.name = "second"});
    BOOST_TEST(run_until(3s, [&] {
        first.update(internet.now());
        second.update(internet.now());
        return first.peers().size() == 2 && second.peers().size() == 2;
    }));
}

BOOST_AUTO_TEST_SUITE_END()
