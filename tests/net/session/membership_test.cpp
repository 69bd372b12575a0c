#include <boost/test/unit_test.hpp>

#include "match.hpp"

namespace lockstow::test {

BOOST_AUTO_TEST_SUITE(membership)

bool is(Machine& machine, SessionState state) { return machine->state() == state; }

BOOST_AUTO_TEST_CASE(the_handshake_names_what_differs) {
    const auto refusal = [](const std::function<void(MatchSetup&, GameInfo&, SessionSettings&)>& change) {
        Match match(2);
        match.add();
        MatchSetup setup = match.setup;
        SessionSettings settings;
        Tally game(setup);
        change(setup, game.about, settings);
        Session session(game, setup, match.network.add_peer(), settings);
        match.run_until([&] { return session.update(match.network.now()), !session.active(); }, 1s);
        BOOST_TEST(name_of(session.state()) == "refused");
        return session.reason();
    };
    BOOST_TEST(refusal([](auto&, auto& info, auto&) { info.id = "duel\x1b"; }) ==
               "the game differs: the host has tally, you have duel?");
    BOOST_TEST(refusal([](auto&, auto& info, auto&) { info.rules_version = 3; }) ==
               "the rules version differs: the host has 1, you have 3");
    BOOST_TEST(refusal([](auto& setup, auto&, auto&) { setup.content += " "; }).starts_with("the content differs"));
    BOOST_TEST(refusal([](auto& setup, auto&, auto&) { setup.seed = 8; }).starts_with("the seed differs"));
    BOOST_TEST(refusal([](auto& setup, auto&, auto&) { setup.settings = {}; }).find("settings differs") !=
               std::string::npos);
    BOOST_TEST(refusal([](auto&, auto&, auto& own) { own.history_frames = 64; }).find("history_frames") !=
               std::string::npos);
}

BOOST_AUTO_TEST_CASE(a_joiner_can_ask_for_the_setup_first) {
    Match match(5);
    match.add();
    SetupQuery query(match.network.add_peer());
    std::optional<Result<MatchSetup>> answer;
    match.run_until([&] { return answer || (answer = query.poll(match.network.now())); });
    BOOST_TEST((*answer)->players == 5U);
    BOOST_TEST((*answer)->settings == match.setup.settings);
}

BOOST_AUTO_TEST_CASE(a_full_match_refuses_and_keeps_a_dropped_players_seat) {
    Match match(3);
    match.defaults.policy.max_spectators = 1;
    match.start();
    match.kill(match[2]);
    match.run(3s);
    Machine& stranger = match.add();
    match.add_spectator();
    Machine& crowd = match.add_spectator();
    match.run(500ms);
    BOOST_TEST(stranger->reason() == "the match is full: a dropped player's seat is kept for them");
    BOOST_TEST(crowd->reason() == "the match is full: it has no room for another spectator");
    BOOST_TEST((crowd->reason_code() == ErrorCode::refused));
}

BOOST_AUTO_TEST_CASE(all_agree_on_a_dropped_players_last_frame) {
    Match match(4, {100ms});
    match.add();
    Machine& spectator = match.add_spectator();
    match.start();
    match.run(2s);
    // Its last inputs reach one player, and not the host.
    Machine& victim = match[4];
    match.network.set_quality(victim.id(), match[0].id(), {.loss_percent = 100});
    match.network.set_quality(victim.id(), match[2].id(), {.loss_percent = 100});
    match.run(80ms);
    const Frame sent = victim->frame() + victim->stats().delay_frames;
    match.kill(victim);
    BOOST_TEST(match.finish() == "");
    for (Machine* machine : {&match[0], &spectator, &match[2], &match[3]}) {
        BOOST_TEST(machine->all<PlayerLeft>().at(0).frame.value == sent.value);
        BOOST_TEST(machine->game->scores[Player{3}].frames == sent.value);
    }
}

BOOST_AUTO_TEST_CASE(a_player_who_is_fully_caught_up_can_be_dropped) {
    Match match(3);
    match.defaults.prediction_frames = 0;
    match.start();
    match.run(1s);
    match.kill(match[1]);
    match.run(1s);
    const Frame stalled_at = match[2]->frame();
    BOOST_TEST(match[0]->frame().value == stalled_at.value);
    match.run(2s);
    BOOST_TEST(match[2].all<PlayerLeft>().at(0).frame.value == stalled_at.value);
    BOOST_TEST(match.finish() == "");
}

BOOST_AUTO_TEST_CASE(a_spectator_that_comes_and_goes_never_stalls_a_player) {
    Match match(2);
    match.start();
    match.run(1s);
    const std::uint64_t stalled = match[0]->stats().stalled_frames;
    Machine& leaver = match.add_spectator();
    Machine& frozen = match.add_spectator();
    match.run(2s);
    BOOST_TEST(is(leaver, SessionState::watching));
    BOOST_TEST(leaver.all<StateLoaded>().size() == 1U);
    BOOST_TEST(static_cast<bool>(leaver->leave()));
    match.kill(leaver);
    match.network.lag(frozen.id(), 4s);
    match.run(200ms);
    BOOST_TEST(match[0]->stats().spectators == 1U);
    BOOST_TEST(match.finish() == "");
    BOOST_TEST(match[0]->stats().stalled_frames == stalled);
}

BOOST_AUTO_TEST_CASE(another_peer_takes_over_from_a_lost_host) {
    Match match(3);
    match.add();
    Machine& spectator = match.add_spectator();
    match.start();
    match.run(2s);
    match.kill(match[0]);
    BOOST_TEST(match.finish() == "");
    for (Machine* machine : {&spectator, &match[2], &match[3]}) {
        BOOST_TEST(machine->all<HostChanged>().at(0).host.value == match[2].id().value);
        BOOST_TEST(machine->all<PlayerLeft>().at(0).frame.value == match[2].all<PlayerLeft>().at(0).frame.value);
    }
    BOOST_TEST(spectator.all<StateLoaded>().empty());
}

BOOST_AUTO_TEST_CASE(a_commit_that_reached_only_one_player_is_adopted_by_all) {
    for (const std::size_t witness : {std::size_t{1}, std::size_t{3}}) {
        Match match(5);
        match.start();
        match.run(1s);
        // Only the host gets the victim's last inputs, so a new decision would end it sooner.
        for (std::size_t other = 1; other < 4; ++other) {
            match.network.set_quality(match[4].id(), match[other].id(), {.loss_percent = 100});
        }
        match.run(100ms);
        match.kill(match[4]);
        match.run_until([&] { return !match[0].all<PlayerLeft>().empty(); });
        for (std::size_t other = 1; other < 4; ++other) {
            if (other != witness) match.network.set_quality(match[0].id(), match[other].id(), {.loss_percent = 100});
        }
        match.run(200ms);
        match.kill(match[0]);
        BOOST_TEST(match[witness].all<PlayerLeft>().size() == 1U);
        BOOST_TEST(match[2].all<PlayerLeft>().empty());
        BOOST_TEST(match.finish() == "");
        BOOST_TEST(match[2].all<PlayerLeft>().at(0).frame.value == match[0].all<PlayerLeft>().at(0).frame.value);
    }
}

BOOST_AUTO_TEST_CASE(a_host_that_leaves_hands_over_at_once_even_to_one_player) {
    Match match(2);
    match.start();
    match.run(1s);
    BOOST_TEST(static_cast<bool>(match[0]->leave()));
    match.kill(match[0]);
    match.run(200ms);
    BOOST_TEST(match[1]->host().value == match[1].id().value);
    BOOST_TEST(match.finish() == "");
}

BOOST_AUTO_TEST_CASE(a_headless_host_relays_and_the_match_ends_with_it) {
    Match match(3);
    match.defaults.policy.links = Links::relay;
    match.add_spectator();
    match.start();
    match.network.set_quality(match[1].id(), match[2].id(), {.loss_percent = 100});
    match.run(3s);
    BOOST_TEST(match[0]->confirmed_frame().value > 150U);
    BOOST_TEST(match[1]->links().at(1).relayed);
    match.kill(match[0]);
    match.run(3s);
    BOOST_TEST(match[2].all<CutOff>().at(0).reason == "the host is gone, and all links went through it");
}

BOOST_AUTO_TEST_CASE(the_host_stands_in_for_a_broken_direct_link) {
    Match match(3);
    match.start();
    match.network.set_quality(match[1].id(), match[2].id(), {.loss_percent = 100});
    match.run(4s);
    BOOST_TEST(match[1]->links().at(1).relayed);
    match.network.set_quality({50ms});
    match.run(2s);
    BOOST_TEST(!match[1]->links().at(1).relayed);
    BOOST_TEST(match.finish() == "");
    BOOST_TEST(match[0].all<PlayerLeft>().empty());
}

BOOST_AUTO_TEST_CASE(in_an_even_split_the_hosts_half_plays_on_and_the_other_may_fork) {
    Match match(4);
    match.start();
    match.run(1s);
    match.network.partition({match[2].id(), match[3].id()});
    match.run(4s);
    BOOST_TEST((is(match[0], SessionState::playing) && is(match[1], SessionState::playing)));
    BOOST_TEST((is(match[2], SessionState::cut_off) && is(match[3], SessionState::cut_off)));
    match[2]->fork();
    match.run(300ms);
    match[3]->fork();
    match.run(12s);
    for (Machine& machine : match.machines) BOOST_TEST(is(machine, SessionState::finished));
    BOOST_TEST((!match[1]->forked() && match[2]->forked() && match[3]->forked()));
    BOOST_TEST(match[0]->confirmed_hash() == match[1]->confirmed_hash());
    BOOST_TEST(match[2]->confirmed_hash() == match[3]->confirmed_hash());
    BOOST_TEST(match[3].game->scores[Player{2}].frames == 600U);
}

BOOST_AUTO_TEST_CASE(a_host_in_the_minority_is_cut_off_and_comes_back_as_a_player) {
    Match match(3);
    match.start();
    match.run(1s);
    match.network.partition({match[0].id()});
    match.run(3s);
    BOOST_TEST(match[0]->reason() == "too few of the players can be reached");
    BOOST_TEST((match[0]->reason_code() == ErrorCode::network));
    BOOST_TEST((match[0].all<CutOff>().at(0).code == ErrorCode::network));
    match.network.heal();
    match[0]->rejoin();
    BOOST_TEST(match.finish() == "");
    BOOST_TEST(match[0]->host().value == match[1].id().value);
    BOOST_TEST(match[2].all<PlayerJoined>().back().player.value == 0U);
}

void cut_every_link(Match& match) {
    for (Machine& machine : match.machines) match.network.partition({machine.id()});
}

BOOST_AUTO_TEST_CASE(a_match_resumes_after_an_outage_that_cut_everyone_off) {
    for (std::uint64_t seed = 1; seed <= 12; ++seed) {
        BOOST_TEST_INFO_SCOPE("seed " << seed);
        Match match(static_cast<std::uint8_t>(3 + seed % 3), {50ms, 10ms, seed % 2 == 0 ? 20.0 : 0.0}, seed);
        match.defaults.end_frame = Frame{240};
        match.defaults.policy.links = seed % 4 == 0 ? Links::relay : Links::direct;
        match.start();
        match.add_spectator().rejoins = true;
        match.run(1500ms);
        cut_every_link(match);
        // Some ask while the network is still down, and the others only later.
        for (std::size_t index = 0; index < seed % 5 && index < match.setup.players; ++index)
            match[index].rejoins = true;
        match.run(seed == 3 ? 10s : 3s);
        match.network.heal();
        match.run(300ms);
        for (std::size_t index = 0; index < match.setup.players; ++index) {
            BOOST_TEST(!match[index].all<CutOff>().empty());
            match[index].rejoins = true;
        }
        BOOST_TEST(match.finish() == "");
        for (Machine& machine : match.machines) {
            BOOST_TEST(machine.all<PlayerLeft>().empty());
            BOOST_TEST((!machine->forked() && machine->reason().empty()));
        }
    }
}

BOOST_AUTO_TEST_CASE(after_an_outage_only_a_majority_resumes_and_the_rest_join_it_later) {
    Match match(5);
    match.defaults.end_frame = Frame{900};
    match.start();
    match.run(1s);
    cut_every_link(match);
    match.run(3s);
    match.network.heal();
    match.network.partition({match[0].id(), match[1].id()});
    for (Machine& machine : match.machines) machine.rejoins = true;
    match.run(5s);
    BOOST_TEST((is(match[0], SessionState::joining) && is(match[1], SessionState::joining)));
    BOOST_TEST(match[4]->host().value == match[2].id().value);
    BOOST_TEST(match[4]->confirmed_frame().value > 180U);
    match.network.heal();
    BOOST_TEST(match.finish() == "");
    BOOST_TEST(match[4].all<PlayerJoined>().size() == 7U);
}

BOOST_AUTO_TEST_CASE(a_peer_that_finds_nobody_is_cut_off_again_and_can_leave_while_it_looks) {
    Match match(2);
    match.start();
    match.kill(match[0]);
    match.run(3s);
    match[1]->rejoin();
    BOOST_TEST(match[1]->reason() == "");
    match.run(29s);
    BOOST_TEST(is(match[1], SessionState::joining));
    match.run(2s);
    BOOST_TEST(match[1]->reason() == "no host answers");
    match[1]->rejoin();
    BOOST_REQUIRE(match[1]->leave());
    match.run(7s);
    BOOST_TEST(is(match[1], SessionState::left));
}

BOOST_AUTO_TEST_CASE(a_restarted_player_reclaims_its_seat_and_hears_what_was_lost) {
    Match match(3);
    match.start();
    match.run(1s);
    match[1].input_percent = 100;
    match.network.partition({match[1].id()});
    match.run(5 * tick);
    match.kill(match[1]);
    match.network.heal();
    match.restart(match[1], match[0].id());
    match.run(1500ms);
    BOOST_TEST(match[1]->players()[0].value == 1U);
    BOOST_TEST(match[1].all<CommandsLost>().at(0).commands.size() == 5U);
    BOOST_TEST(match.finish() == "");
}

BOOST_AUTO_TEST_CASE(a_player_joins_late_while_the_match_goes_on) {
    Match match(3);
    match.defaults.players_to_start = 2;
    match.start();
    match.run(3s);
    const std::uint64_t stalled = match[1]->stats().stalled_frames;
    Machine& late = match.add();
    BOOST_TEST(match.finish() == "");
    const PlayerJoined joined = match[1].all<PlayerJoined>().back();
    BOOST_TEST(joined.peer.value == late.id().value);
    BOOST_TEST(late.game->scores[Player{2}].frames == 600 - joined.frame.value);
    BOOST_TEST(match[1]->stats().stalled_frames == stalled);
}

BOOST_AUTO_TEST_CASE(a_snapshot_that_the_game_rejects_is_not_used) {
    Match match(2);
    match.start();
    match.run(1s);
    Machine& spectator = match.add_spectator();
    spectator.game->refuses_snapshots = true;
    match.run(1s);
    BOOST_TEST(spectator->reason().find("too much gold") != std::string::npos);
    BOOST_TEST((spectator->reason_code() == ErrorCode::invalid_state));
    BOOST_TEST(spectator->frame().value == 0U);
}

BOOST_AUTO_TEST_CASE(the_host_can_send_everyone_away) {
    Match match(3);
    match.start();
    match[0]->drop(match[1].id());
    match[0]->drop(match[2].id());
    match.run(1s);
    BOOST_TEST((is(match[1], SessionState::cut_off) && is(match[2], SessionState::cut_off)));
    BOOST_TEST(is(match[0], SessionState::playing));
    BOOST_TEST(match[0].all<PlayerLeft>().size() == 2U);
}

BOOST_AUTO_TEST_CASE(a_server_decides_the_roster_without_votes_or_timeouts) {
    Match match(4);
    match.defaults.policy.roster_from_server = true;
    for (int peers = 0; peers < 4; ++peers) match.add();
    const auto tell = [&](const std::vector<PeerId>& roster) {
        for (Machine& machine : match.machines) {
            if (machine.session) machine->set_roster(roster);
        }
    };
    tell({{1}, {2}, {3}});
    match.run(2s);
    BOOST_TEST(is(match[0], SessionState::joining));
    tell({{1}, {2}, {3}, {4}});
    match.run(2s);
    match.kill(match[0]);
    match.kill(match[1]);
    match.run(6s);
    BOOST_TEST((is(match[3], SessionState::playing) && match[3].all<PlayerLeft>().empty()));
    tell({{4}});
    match.step();
    BOOST_TEST(match[2]->reason() == "the server has dropped this peer");
    BOOST_TEST((match[2]->reason_code() == ErrorCode::refused));
    match.kill(match[2]);
    BOOST_TEST(match.finish() == "");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace lockstow::test
