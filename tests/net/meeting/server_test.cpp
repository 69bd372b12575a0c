#include "scene.hpp"

#include <boost/test/unit_test.hpp>

BOOST_AUTO_TEST_SUITE(server_suite)

using namespace lockstow;
using namespace lockstow::test;

BOOST_FIXTURE_TEST_CASE(packets_are_forwarded_only_within_a_match, Scene) {
    const Invitation one = invitation();
    const Invitation two = invitation();
    Caller& first = host(one);
    Caller& second = guest(one);
    Caller& other = host(two);
    BOOST_TEST((second.client->host() == first.id()));
    BOOST_TEST(second.client->own_address().address == second.machine.address());
    BOOST_TEST(reaches(first, second));
    BOOST_TEST(reaches(second, first));
    BOOST_TEST(!reaches(other, first));
    BOOST_TEST(first.got.empty());
    BOOST_TEST(server->counters().matches == 2U);
    BOOST_TEST(server->counters().peers == 3U);
    BOOST_TEST(server->counters().packets_forwarded == 2U);

    first.client->forward(second.id(), Bytes(net::max_sealed_size, 'x'));
    run(100ms);
    BOOST_TEST(second.got.back().second == std::string(net::max_sealed_size, 'x'));
}

BOOST_FIXTURE_TEST_CASE(a_match_ends_when_its_peers_leave_or_fall_silent, Scene) {
    const Invitation one = invitation();
    Caller& leaver = host(one);
    Caller& crasher = guest(one);
    leaver.client.reset();
    run(100ms);
    BOOST_TEST(server->counters().peers == 1U);
    crasher.frozen = true;
    run(32s);
    BOOST_TEST(server->counters().matches == 0U);
    BOOST_TEST_REQUIRE(log.size() == 2U);
    BOOST_TEST(log[0] == "match 1 opened");
    BOOST_TEST(log[1].starts_with("match 1 closed after 3"));
    BOOST_TEST(log[1].ends_with("s: 2 peers, 0 bytes forwarded"));

    Caller& late = guest(one);
    run(5s);
    BOOST_TEST(late.fails_with("no match for this invitation"));
}

BOOST_FIXTURE_TEST_CASE(an_invitation_with_another_privacy_is_to_another_match, Scene) {
    Invitation one = invitation();
    one.private_addresses = true;
    host(one);
    BOOST_TEST(guest(one).client->is_private());
    one.private_addresses = false;
    BOOST_TEST(!guest(one).client->admitted());
}

BOOST_FIXTURE_TEST_CASE(a_peer_keeps_its_place_through_a_new_port_and_a_long_outage, Scene) {
    const Invitation one = invitation();
    Caller& first = host(one);
    Caller& second = guest(one);
    const Endpoint before = first.client->own_address();
    first.machine.change_ports();
    reaches(first, second);
    run(100ms);
    BOOST_TEST(reaches(second, first));
    BOOST_TEST(first.client->own_address().port != before.port);
    BOOST_TEST(server->counters().peers == 2U);

    site.line.down = true;
    run(60s);
    BOOST_TEST(server->counters().matches == 0U);
    site.line.down = false;
    run(1500ms);
    BOOST_TEST(reaches(second, first));
    BOOST_TEST(first.client->failure().empty());
}

BOOST_AUTO_TEST_CASE(a_secret_admits_only_its_hosts_and_their_guests_even_after_a_restart) {
    const MatchKey secret{{1}};
    Scene scene({.secret = secret});
    BOOST_TEST(scene.host(scene.invitation()).fails_with("secret is missing or wrong"));
    BOOST_TEST(scene.host(scene.invitation(), MatchKey{{2}}).fails_with("secret is missing or wrong"));
    BOOST_TEST(scene.server->counters().matches == 0U);

    const Invitation one = scene.invitation();
    Caller& founder = scene.host(one, secret);
    Caller& heir = scene.guest(one);
    founder.client.reset();
    heir.client->set_hosting(true);
    scene.run(100ms);
    scene.restart();
    Caller& newcomer = scene.guest(one);
    scene.run(2s);
    BOOST_TEST((newcomer.client->host() == heir.id()));
    BOOST_TEST(scene.reaches(newcomer, heir));
    BOOST_TEST(scene.log.at(1).starts_with("match 1 still open after"));
    BOOST_TEST(scene.log.at(2) == "match 1 opened again by one of its peers");
}

BOOST_FIXTURE_TEST_CASE(the_host_is_succeeded_only_when_gone_and_by_a_player, Scene) {
    const Invitation one = invitation();
    Caller& founder = host(one);
    Caller& player = guest(one);
    Caller& spectator = guest(one);
    founder.client->set_players(std::array{founder.id(), player.id()});
    spectator.client->set_hosting(true);
    Caller& rival = host(one);
    run(5s);
    BOOST_TEST(rival.fails_with("already open"));
    BOOST_TEST((guest(one).client->host() == founder.id()));

    founder.frozen = true;
    run(4s);
    Caller& newcomer = guest(one);
    BOOST_TEST(!newcomer.client->host());
    player.client->set_hosting(true);
    run(400ms);
    BOOST_TEST((newcomer.client->host() == player.id()));
}

BOOST_FIXTURE_TEST_CASE(a_restarted_peer_replaces_itself_and_is_not_taken_for_the_host, Scene) {
    const Invitation one = invitation();
    const SeatToken token = SeatToken::random();
    Caller& old = add(internet.add(), {one, address, true}, token);
    Caller& other = guest(one);
    Caller& fresh = add(internet.add(), {one, address}, token);
    run(6s);
    BOOST_TEST(!fresh.client->host());
    BOOST_TEST(reaches(other, fresh));
    BOOST_TEST(old.fails_with("this seat token"));
}

BOOST_AUTO_TEST_CASE(each_limit_refuses_in_words) {
    const auto refusal = [](const MeetingLimits& limits, bool opens, bool same_machine) {
        Scene scene({.limits = limits});
        const Invitation one = scene.invitation();
        Caller& first = scene.host(one);
        Caller& second = scene.add(same_machine ? first.machine : scene.internet.add(),
                                   {opens ? scene.invitation() : one, scene.address, opens});
        scene.run(4500ms);
        std::string why(second.client->failure());
        // Room that is given back can be had again.
        first.client.reset();
        scene.run(500ms);
        BOOST_TEST((!opens || second.client->admitted()));
        return why;
    };
    BOOST_TEST(refusal({.matches = 1}, true, false).ends_with("is full"));
    BOOST_TEST(refusal({.peers = 1}, false, false).ends_with("is full"));
    BOOST_TEST(refusal({.peers_in_a_match = 1}, false, false).ends_with("in this match"));
    BOOST_TEST(refusal({.matches_for_an_address = 1}, true, true).ends_with("from this address"));
    BOOST_TEST(refusal({.peers_at_an_address = 1}, false, true).ends_with("from this address"));
    BOOST_TEST(refusal({.matches_for_an_address = 1, .peers_at_an_address = 1}, true, false).empty());
    BOOST_TEST(!MeetingServer::listen({.limits = {.entries_a_second = 0}}));
}

BOOST_AUTO_TEST_CASE(one_address_cannot_send_more_than_its_rate_or_use_up_anothers) {
    Scene scene({.limits = {.bytes_a_second = 20'000}});
    const Invitation one = scene.invitation();
    Caller& loud = scene.host(one);
    Caller& quiet = scene.guest(one);
    for (int step = 0; step < 200; ++step) {
        for (int packet = 0; packet < 3; ++packet) loud.client->forward(quiet.id(), Bytes(981));
        scene.run(10ms);
    }
    BOOST_TEST(quiet.got.size() >= 50U);
    BOOST_TEST(quiet.got.size() <= 60U);
    BOOST_TEST(scene.server->counters().packets_over_rate >= 500U);
    BOOST_TEST(scene.reaches(quiet, loud));
}

BOOST_FIXTURE_TEST_CASE(a_server_answers_from_the_address_that_was_asked, Scene) {
    const Invitation one = invitation();
    Caller& first = host(one);
    Caller& second = add(internet.add(Nat::port_restricted), {one, {site.add_address(), address.port}});
    BOOST_TEST(reaches(first, second));
    BOOST_TEST(reaches(second, first));
}

BOOST_FIXTURE_TEST_CASE(peers_get_in_through_loss_or_are_told_that_nobody_answers, Scene) {
    site.line.loss_percent = 25;
    const Invitation one = invitation();
    Caller& first = host(one);
    run(3s);
    for (int count = 0; count < 10; ++count) guest(one);
    run(4s);
    for (const Caller& caller : callers) BOOST_TEST((caller.client->host() == first.id()));

    server.reset();
    Caller& late = guest(one);
    run(5s);
    BOOST_TEST(late.client->failure() == "no meeting server answers at " + address.text());
    BOOST_TEST(first.client->failure().empty());
}

BOOST_AUTO_TEST_SUITE_END()
