#include <boost/test/unit_test.hpp>
#include <lockstow/net/detail/messages.hpp>

#include "match.hpp"

namespace lockstow::test {

BOOST_AUTO_TEST_SUITE(policy)

/// A match that goes on for as long as a test needs.
struct LongMatch : Match {
    explicit LongMatch(std::uint8_t players, const LinkQuality& quality = {50ms})
        : Match(players, quality, 1, InputStyle::held) {
        defaults.end_frame.reset();
    }

    std::uint32_t frames_during(Time time, std::size_t on = 0) {
        const Frame before = machines[on]->confirmed_frame();
        run(time);
        return machines[on]->confirmed_frame() - before;
    }

    /// One machine updates only on every `ticks`th tick.
    void run_with_slow(Machine& slow, int ticks, Time time) {
        for (const Time end = network.now() + time; network.now() < end; step()) {
            std::optional<Session> asleep = std::exchange(slow.session, std::nullopt);
            for (int skipped = 1; skipped < ticks; ++skipped) step();
            slow.session = std::move(asleep);
        }
    }
};

BOOST_AUTO_TEST_CASE(by_default_a_guest_cannot_pause_for_ever_or_set_the_speed) {
    LongMatch match(2);
    match.start();
    BOOST_TEST(!match[1]->set_speed(10));
    BOOST_TEST(match[1]->set_paused(true));
    match.run(118s);
    BOOST_TEST(match[0]->paused());
    BOOST_TEST(match[0].all<Paused>().at(0).peer.value == 2U);
    BOOST_TEST(to_string(match[0].all<Paused>().at(0)).ends_with("by peer 0000000000000002"));
    match.run(2s);
    BOOST_TEST(!match[1].all<Resumed>().at(0).peer);
    BOOST_TEST(!match[1]->set_paused(true));

    // Nor does it help to ask behind the session's back.
    for (const net::Request& request : {net::Request{true, {}, false}, net::Request{{}, 10, false}}) {
        match[1].transport->send(match[0].id(), Channel::reliable, encoded(net::Message(request)));
    }
    BOOST_TEST(match.frames_during(2s) >= 115U);
}

BOOST_AUTO_TEST_CASE(the_policy_says_who_may_ask) {
    for (const Allowed who : {Allowed::no_one, Allowed::host, Allowed::players}) {
        for (const std::size_t asker : {std::size_t{0}, std::size_t{1}}) {
            LongMatch match(2);
            match.defaults.policy.may_pause = match.defaults.policy.may_change_speed = who;
            match.add();
            match.defaults.policy = {};
            match.start();
            const bool allowed = who == Allowed::players || (who == Allowed::host && asker == 0);
            BOOST_TEST(match[asker]->set_paused(true) == allowed);
            BOOST_TEST(match[asker]->set_speed(150) == allowed);
            match.run(1s);
            BOOST_TEST(match[1]->paused() == allowed);
            BOOST_REQUIRE(match[1].all<SpeedChanged>().size() == (allowed ? 1U : 0U));
            if (allowed) BOOST_TEST(match[1].all<SpeedChanged>()[0].peer.value == match[asker].id().value);
        }
    }
}

BOOST_AUTO_TEST_CASE(a_low_speed_uses_up_a_guests_time_and_the_host_has_no_limit) {
    LongMatch match(2);
    match.defaults.policy.may_change_speed = Allowed::players;
    match.defaults.policy.pause_seconds = 3;
    match.start();
    match[1]->set_speed(10);
    match.run(10s);
    BOOST_TEST(match[0].all<SpeedChanged>().at(1).percent == 100U);
    BOOST_TEST(match.frames_during(1s) >= 55U);
    BOOST_TEST((!match[1]->set_speed(99) && !match[1]->set_paused(true) && match[1]->set_speed(100)));
    match[0]->set_paused(true);
    match.run(6s);
    BOOST_TEST(match[1]->paused());
    BOOST_TEST(match[1]->set_paused(false));
    match.run(1s);
    BOOST_TEST(match[0].all<Resumed>().at(0).peer.value == 2U);
}

BOOST_AUTO_TEST_CASE(short_pauses_add_up_across_a_restart_and_a_new_host) {
    LongMatch match(3);
    match.defaults.policy.pause_seconds = 4;
    match.start();
    int pauses = 0;
    for (; pauses < 10 && match[2]->set_paused(true); ++pauses) {
        match.run(300ms);
        match[2]->set_paused(false);
        match.run(500ms);
    }
    BOOST_TEST(pauses == 4);
    BOOST_REQUIRE(match[0]->leave());
    match.run(1s);
    match.kill(match[2]);
    match.restart(match[2], match[1].id());
    BOOST_REQUIRE(match.run_until([&] { return match[2]->state() == SessionState::playing; }));
    BOOST_TEST(!match[2]->set_paused(true));
}

BOOST_AUTO_TEST_CASE(a_guest_that_updates_once_a_second_is_dropped_and_then_barred) {
    for (const std::uint32_t prediction : {0U, 8U}) {
        LongMatch match(3);
        match.defaults.prediction_frames = prediction;
        match.start();
        match.run_with_slow(match[2], 60, 18s);
        const PlayerLeft left = match[1].all<PlayerLeft>().at(0);
        BOOST_TEST(left.peer.value == 3U);
        BOOST_TEST(name_of(left.reason) == "too slow");
        BOOST_TEST(match[2]->reason() == "this peer was too slow, and held the match up");
        BOOST_TEST(match.frames_during(1s) >= 55U);

        match[2].rejoins = true;
        BOOST_REQUIRE(match.run_until([&] { return match[2]->state() == SessionState::playing; }));
        BOOST_TEST(match[2]->reason() == "");
        match.run_with_slow(match[2], 60, 18s);
        match.run(2s);
        BOOST_TEST(match[2]->reason() == "the host has barred this peer from the match");
        BOOST_TEST(match[0].all<PlayerLeft>().size() == 2U);
    }
}

BOOST_AUTO_TEST_CASE(no_guest_is_dropped_for_what_is_not_its_fault) {
    const auto drops = [](const std::function<void(LongMatch&)>& play) {
        LongMatch match(3, {100ms});
        match.defaults.policy.slow_seconds = 4;
        play(match);
        return match[0].all<PlayerLeft>().size();
    };
    for (const int ticks : {15, 60}) {
        BOOST_TEST(drops([&](LongMatch& match) {
                       match.defaults.prediction_frames = 0;
                       match.start();
                       match.run_with_slow(match[0], ticks, 30s);
                   }) == 0U,
                   "a slow host");
    }
    BOOST_TEST(drops([](LongMatch& match) {
                   match.defaults.prediction_frames = 0;
                   match.defaults.delay_frames = 0;
                   match.start();
                   BOOST_TEST(match.frames_during(10s) < 200U);
               }) == 0U,
               "too short a delay");
    BOOST_TEST(drops([](LongMatch& match) {
                   match.defaults.drop_after = 20s;
                   match.start();
                   match.network.lag(match[1].id(), 15s);
                   match.run(20s);
               }) == 0U,
               "one silence");
    BOOST_TEST(drops([](LongMatch& match) {
                   match.defaults.policy.slow_percent = 0;
                   match.start();
                   match.run_with_slow(match[1], 60, 15s);
               }) == 0U,
               "no limit");
}

BOOST_AUTO_TEST_CASE(drop_frees_the_seat_that_is_kept_for_a_crashed_player) {
    Match match(3);
    match.start();
    match.kill(match[2]);
    match.run(3s);
    BOOST_TEST(name_of(match[1].all<PlayerLeft>().at(0).reason) == "lost");
    match[0]->drop(match[2].id());
    Machine& next = match.add();
    BOOST_TEST(match.finish() == "");
    BOOST_TEST(match[1].all<PlayerJoined>().back().peer.value == next.id().value);
}

BOOST_AUTO_TEST_CASE(a_dropped_bot_stays_away_until_it_is_started_again) {
    for (const bool hears_of_it : {true, false}) {
        LongMatch match(3);
        match.start();
        match[2].rejoins = true;
        if (!hears_of_it) match.network.partition({match[2].id()});
        match.run(3s);
        match[0]->drop(match[2].id());
        match.network.heal();
        match.run(2s);
        BOOST_TEST(name_of(match[2]->state()) == "refused");
        BOOST_TEST(match[2]->reason() == "the host has sent this peer away");
        match.restart(match[2], match[0].id());
        match.run(3s);
        BOOST_TEST(name_of(match[2]->state()) == "playing");
    }
}

BOOST_AUTO_TEST_CASE(a_barred_peer_is_refused_by_the_next_host_too) {
    LongMatch match(3);
    match.add();
    Machine& spectator = match.add_spectator();
    match.run(500ms);
    match[0]->bar(spectator.id());
    match.start();
    match[0]->bar(match[3].id());
    match.run(1s);
    BOOST_TEST(name_of(match[2].all<PlayerLeft>().at(0).reason) == "sent away");
    BOOST_REQUIRE(match[0]->leave());
    match.run(1s);
    for (Machine* barred : {&spectator, &match[3]}) {
        match.restart(*barred, match[2].id());
        match.run(1s);
        BOOST_TEST((*barred)->reason() == "the host has barred this peer from the match");
        BOOST_TEST(((*barred)->reason_code() == ErrorCode::refused));
    }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace lockstow::test
