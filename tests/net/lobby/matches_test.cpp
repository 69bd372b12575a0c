#include "party.hpp"

namespace lockstow::test {

BOOST_AUTO_TEST_SUITE(lobby_matches)

BOOST_AUTO_TEST_CASE(every_rematch_gives_the_seats_that_were_chosen) {
    for (std::uint64_t seed = 1; seed <= 4; ++seed) {
        Party party(3, 4, seed);
        const std::vector<std::vector<std::vector<Player>>> plans{{{Player{2}}, {Player{1}}, {Player{0}}, {}},
                                                                  {{}, {Player{0}, Player{2}}, {}, {Player{1}}},
                                                                  {{Player{1}}, {}, {Player{2}}, {Player{0}}}};
        for (const auto& plan : plans) {
            for (Machine& machine : party.machines) BOOST_CHECK(machine.lobby.choose_seats({}));
            party.run(2s);
            for (std::size_t index = 0; index < 4; ++index) BOOST_CHECK(party[index].lobby.choose_seats(plan[index]));
            party.start();
            party.until_over();
            party.check_agree({0, 1, 2, 3});
            for (std::size_t index = 0; index < 4; ++index) {
                BOOST_CHECK(party[index].endings.back().seats == plan[index]);
            }
        }
        BOOST_CHECK(party[3].number == 3 && party[3].endings.size() == 3);
    }
}

BOOST_AUTO_TEST_CASE(an_old_matchs_packets_never_reach_a_new_one) {
    Party party(2, 2);
    party[1].wire.keeps = true;
    party.start();
    party.until_over();
    party[1].wire.keeps = false;
    party.start();
    party.until_under_way();
    for (const Bytes& packet : party[1].wire.kept) party[1].wire.send(party[0].id(), Channel::reliable, packet);
    party.until_over();
    party.check_agree({0, 1});
    BOOST_TEST(party[0].endings.at(0).hash != party[0].endings.at(1).hash);
}

BOOST_AUTO_TEST_CASE(a_late_comer_watches_and_then_takes_a_leavers_seat) {
    Party party(3, 3);
    party.end = Frame{600};
    party.start();
    party.until_under_way();
    party.arrive();
    BOOST_CHECK(party[1].session->leave());
    party[1].lobby.leave();
    party.until_over();
    party.check_agree({0, 2, 3});
    BOOST_CHECK(party[3].lobby.choose_seats({Player{1}}));
    party.end = Frame{90};
    party.start();
    party.until_over();
    party.check_agree({0, 2, 3});
    BOOST_CHECK(party[3].endings.at(0).seats.empty() && party[3].endings.at(1).seats == std::vector{Player{1}});
    party.arrive();
    party.run(1s);
    BOOST_TEST(party[4].number == 0U);
}

BOOST_AUTO_TEST_CASE(a_match_can_start_with_an_empty_seat) {
    Party party(3, 2);
    BOOST_CHECK(party[1].lobby.choose_seats({Player{2}}) && party[1].lobby.set_ready(true));
    BOOST_CHECK(party.host().set_ready(true));
    party.run(2s);
    BOOST_CHECK(!party.host().can_start() && party.host().start());
    party.until_over();
    party.check_agree({0, 1});
    BOOST_CHECK(party[1].endings.back().seats == std::vector{Player{2}});
}

BOOST_AUTO_TEST_CASE(a_match_is_called_off_if_a_player_will_never_come) {
    for (const std::string_view how : {"leaves", "crashes", "declines"}) {
        Party party(3, 3);
        party[2].takes_matches = false;
        party.start();
        party.run(2s);
        if (how == "leaves") party[2].lobby.leave();
        if (how == "crashes") party[2].runs = false;
        if (how == "declines") BOOST_CHECK(party[2].lobby.take_match());
        party.until_over();
        for (const std::size_t index : {0U, 1U}) {
            BOOST_TEST(name_of(party[index].endings.at(0).state) == "cut off");
            BOOST_CHECK(party[index].lobby.state() == LobbyState::open);
        }
    }
}

BOOST_AUTO_TEST_CASE(a_match_that_has_not_begun_gives_way_to_the_next) {
    Party party(2, 2);
    party[1].takes_matches = false;
    party.start();
    party.start();
    party.run(2s);
    party[1].takes_matches = true;
    party.until_over();
    party.check_agree({0, 1});
    BOOST_CHECK(party[0].endings.at(0).state == SessionState::cut_off && party[0].endings.back().match == 2);
}

BOOST_AUTO_TEST_CASE(a_match_outlives_its_host_and_the_lobby_says_why_it_does_not) {
    for (const std::string_view why :
         {"the host has closed the lobby", "the host has fallen silent", "the cable is cut"}) {
        Party party(3, 4);
        party.end = Frame{400};
        party.start();
        party.until_under_way();
        party.run(1s);
        if (why == "the host has closed the lobby") {
            BOOST_CHECK(party[0].session->leave());
            party.host().leave();
        }
        party[0].runs = false;
        for (Machine& machine : party.machines) machine.wire.lost = PeerId{why == "the cable is cut" ? 1U : 0U};
        party.until_over();
        party.check_agree({1, 2, 3});
        party.until([&] { return !party[1].lobby.active(); });
        BOOST_CHECK(party[1].lobby.state() == LobbyState::cut_off);
        BOOST_TEST(party[1].lobby.reason().message == why);
    }
}

BOOST_AUTO_TEST_CASE(a_player_who_restarts_gets_the_match_and_the_seat_back) {
    Party party(3, 3);
    party.end = Frame{600};
    party.start();
    party.until_under_way();
    party.network.restart(party[1].id(), party[0].id());
    party[1].session.reset();
    party[1].seats.clear();
    party[1].lobby = Lobby(party[1].wire);
    party.until_over();
    party.check_agree({0, 1, 2});
    BOOST_CHECK(party[1].endings.back().seats == std::vector{Player{1}});
}

BOOST_AUTO_TEST_CASE(a_guest_comes_back_after_an_outage_but_not_after_being_sent_away) {
    Party party(2, 2);
    party.network.partition({party[1].id()});
    party.run(16s);
    BOOST_CHECK(party[1].lobby.state() == LobbyState::cut_off && party.host().peers().size() == 1);
    party.network.heal();
    party[1].lobby.rejoin();
    party.end = Frame{300};
    party.arrive({.local_players = 0});
    party.start();
    party.until_under_way();
    BOOST_CHECK(party.host().drop(party[2].id()));
    party.until_over();
    party.check_agree({0, 1});
    BOOST_CHECK(party[2].lobby.state() == LobbyState::refused);
    BOOST_CHECK(party[2].endings.at(0).state != SessionState::finished);
    party[2].lobby = Lobby(party[2].wire);
    party.run(2s);
    BOOST_TEST(party[2].lobby.reason().message == "the host has sent this peer away");
}

void act_at_random(Party& party, Random& random) {
    Machine& machine = party[static_cast<std::size_t>(random.below(party.machines.size()))];
    const bool guest = machine.id() != party[0].id();
    const std::uint64_t action = random.below(20);
    if (action == 0 && guest) {
        machine.session.reset();
        if (random.chance(1, 2)) {
            machine.lobby.leave();
        } else {
            party.network.restart(machine.id(), party[0].id());
        }
        machine.lobby = Lobby(machine.wire);
    } else if (action == 1) {
        party.network.lag(machine.id(), 1500ms);
    } else if (action == 2) {
        machine.session.reset();
    } else if (machine.lobby.state() == LobbyState::open) {
        const Player seat{static_cast<std::uint8_t>(random.below(3))};
        BOOST_CHECK(action < 6 ? machine.lobby.choose_seats({seat}) : machine.lobby.set_ready(true));
    }
    if (party.host().can_start()) BOOST_CHECK(party.host().start());
}

BOOST_AUTO_TEST_CASE(whatever_peers_do_no_match_hangs_and_the_next_one_is_played) {
    for (std::uint64_t seed = 1; seed <= 4; ++seed) {
        BOOST_TEST_INFO_SCOPE("seed " << seed);
        Party party(3, 4, seed);
        Random random = Random::stream(seed, "peers");
        for (int turn = 0; turn < 100; ++turn) {
            act_at_random(party, random);
            party.run(150ms);
        }
        party.run(3s);
        party.until_over();
        for (Machine& machine : party.machines) BOOST_REQUIRE(machine.lobby.choose_seats({}));
        party.run(2s);
        BOOST_CHECK(party[3].lobby.choose_seats({Player{0}, Player{2}}) && party[1].lobby.choose_seats({Player{1}}));
        party.start();
        party.until_over();
        party.check_agree({0, 1, 2, 3});
        for (Machine& machine : party.machines) BOOST_TEST(machine.endings.back().match == party[0].number);
    }
}

BOOST_AUTO_TEST_CASE(seat_owners_that_contradict_the_other_settings_are_refused) {
    SimNetwork network(1);
    Transport& transport = network.add_peer();
    const MatchSetup setup = Tally::setup(2, InputStyle::held);
    for (const std::vector<PeerId>& owners : {std::vector{PeerId{1}}, std::vector{PeerId{2}, PeerId{3}}}) {
        Tally game(setup);
        SessionSettings settings;
        settings.seat_owners = owners;
        BOOST_CHECK(Session(game, setup, transport, settings).reason_code() == ErrorCode::bad_argument);
    }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace lockstow::test
