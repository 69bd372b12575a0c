#include <lockstow/replay/verify.hpp>

#include <boost/test/unit_test.hpp>

#include "../../../tools/bench/display_match.hpp"
#include "match.hpp"

namespace lockstow::test {

BOOST_AUTO_TEST_SUITE(pacing)

using bench::DisplayMatch;
using Peer = DisplayMatch::Peer;

void add_players(DisplayMatch& match, const bench::Display& display, const SessionSettings& settings = {}) {
    match.add(display, settings);
    match.add(display, settings);
    match.run(5s);
    match.start_counting();
}

BOOST_AUTO_TEST_CASE(the_targets_of_the_benchmark_hold) {
    const bench::PacingFigures worst = bench::measure_pacing(1, 1, 60s);
    BOOST_TEST(worst.updates_a_minute_without_a_frame <= 1);
    BOOST_TEST(worst.uneven_percent <= 0.25);
    BOOST_TEST(worst.delay_changes <= 3);
    BOOST_TEST(worst.replayed_percent <= 67);
    BOOST_TEST(worst.presses_lost == 0U);
}

BOOST_AUTO_TEST_CASE(each_refresh_moves_the_picture_on_by_the_same_amount) {
    for (const std::int64_t hertz : {60, 120, 144}) {
        DisplayMatch match(2, {30ms, 2ms});
        add_players(match, {hertz * 1000, 2ms});
        std::optional<Fixed> shown;
        match.run(10s, [&](Peer& peer, std::uint32_t frames) {
            if (&peer != &match.peers[0]) return;
            const Fixed fraction = peer.session.frame_fraction();
            const std::int64_t moved = frames * Fixed::raw_one + fraction.raw() - shown.value_or(fraction).raw();
            if (shown) BOOST_REQUIRE(std::abs(moved - Fixed::raw_one * 60 / hertz) <= 1);
            shown = fraction;
        });
        if (hertz == 60) BOOST_TEST((shown == Fixed::from_int(1)));
    }
}

BOOST_AUTO_TEST_CASE(the_picture_stands_still_in_a_stall) {
    DisplayMatch match(1, {30ms});
    add_players(match, {144'000});
    match.network.lag(PeerId{2}, 2s);
    match.run(500ms);
    match.run(1s,
              [](Peer& peer, std::uint32_t) { BOOST_REQUIRE((peer.session.frame_fraction() == Fixed::from_int(1))); });
}

BOOST_AUTO_TEST_CASE(a_loop_that_sleeps_until_the_next_frame_gets_one_each_time_at_the_exact_rate) {
    DisplayMatch match(1, {30ms});
    match.rate = FrameRate{115, 2};
    const auto sleep = [&](Peer& peer, std::uint32_t) {
        peer.next = match.network.now() + peer.session.until_next_frame();
    };
    match.add({}, {});
    match.add({}, {});
    match.run(5s, sleep);
    match.start_counting();
    match.run(20s, sleep);
    for (const Peer& peer : match.peers) {
        BOOST_TEST(peer.counts.uneven_percent() == 0);
        BOOST_TEST(peer.counts.updates == 1150U);
    }
}

BOOST_AUTO_TEST_CASE(an_exact_rate_is_a_term_of_the_match_and_is_recorded) {
    DisplayMatch match(1, {30ms});
    Bytes recording;
    for (const FrameRate rate :
         {FrameRate{60'000, 1001}, FrameRate{120'000, 2002}, FrameRate{60, 1}, FrameRate{60, 0}}) {
        match.rate = rate;
        match.add({}, {});
    }
    match.peers[0].session.record(memory_sink(recording));
    match.run(1s);
    BOOST_TEST(name_of(match.peers[1].session.state()) == "playing");
    BOOST_TEST(match.peers[2].session.reason() == "the frame rate differs: the host has 60000/1001, you have 60");
    BOOST_TEST(match.peers[3].session.reason() == "exact_rate must be from 1 to 1000 frames a second");
    BOOST_REQUIRE(match.peers[0].session.leave());
    BOOST_TEST((Replay::from_bytes(recording)->header().game.exact_rate == FrameRate{60'000, 1001}));
}

BOOST_AUTO_TEST_CASE(a_game_that_keeps_the_time_runs_one_frame_a_call_and_stays_level_by_slowing_down) {
    DisplayMatch match(1, {50ms});
    SessionSettings settings;
    settings.one_frame_per_update = true;
    match.add({}, settings);
    match.add({}, settings);
    const auto wait = [&](Peer& peer, std::uint32_t) {
        const Time frame = &peer == &match.peers[0] ? tick * 98 / 100 : tick;
        peer.next = match.network.now() + frame + peer.session.slowdown();
    };
    match.run(5s, wait);
    match.start_counting();
    match.run(20s, wait);
    for (const Peer& peer : match.peers) {
        BOOST_TEST(peer.counts.uneven_percent() == 0);
        BOOST_TEST(std::abs(peer.session.links().at(0).frames_ahead.raw()) < 2 * Fixed::raw_one);
    }
    match.network.lag(PeerId{2}, 1s);
    match.peers[0].session.set_speed(50);
    match.run(8s, wait);
    BOOST_TEST(match.peers[0].counts.without_a_frame > 0U);
    BOOST_TEST(match.peers[0].counts.with_several + match.peers[1].counts.with_several == 0U);
    BOOST_TEST((match.peers[0].session.slowdown() > tick * 3 / 4));
}

BOOST_AUTO_TEST_CASE(with_rollback_the_delay_is_held_until_it_is_measured_again) {
    DisplayMatch match(1, {110ms});
    add_players(match, {});
    Session& host = match.peers[0].session;
    BOOST_TEST(host.stats().delay_frames == 4U);
    match.network.set_quality({10ms});
    match.run(10s);
    BOOST_TEST(match.peers[0].counts.delay_changes == 0U);
    host.measure_delay_again();
    match.run(tick);
    BOOST_TEST(host.stats().delay_frames == 1U);
    BOOST_TEST(match.peers[1].session.stats().delay_frames == 4U);
}

BOOST_AUTO_TEST_CASE(no_tap_is_lost_between_frames_or_in_a_stall) {
    for (const std::int64_t hertz : {60, 1000}) {
        DisplayMatch match(1, {30ms});
        match.tap_percent = hertz == 60 ? 10 : 1;
        add_players(match, {hertz * 1000});
        match.network.lag(PeerId{2}, 1500ms);
        match.run(2s);
        match.tap_percent = 0;
        match.run(2s);
        BOOST_TEST(match.peers[0].session.stats().stalled_frames > 60U);
        BOOST_TEST(match.taps > 60U);
        BOOST_TEST(match.peers[1].game.presses() == match.taps);
    }
}

BOOST_AUTO_TEST_CASE(a_button_that_stays_down_is_one_press_and_a_pause_keeps_only_one) {
    SimNetwork network(1);
    bench::PressCounter game({});
    Session session(game, {1}, network.add_peer());
    const auto play = [&](std::uint8_t held, std::uint8_t pressed) {
        for (int frame = 0; frame < 30; ++frame) {
            session.hold(0, bytes_of(held));
            BOOST_REQUIRE(session.press(0, bytes_of(pressed)));
            network.advance(tick);
            session.update(network.now());
        }
    };
    play(1, 1);
    BOOST_TEST(game.presses() == 1U);
    session.set_paused(true);
    play(0, 0);
    play(0, 1);
    session.set_paused(false);
    play(0, 0);
    BOOST_TEST(game.presses() == 2U);
    BOOST_TEST(!session.press(1, bytes_of(std::uint8_t{1})));
}

BOOST_AUTO_TEST_CASE(the_ping_leaves_out_the_wait_for_an_update) {
    DisplayMatch match(1, {21ms});
    add_players(match, {30'000, 1ms});
    for (const Peer& peer : match.peers) BOOST_TEST((std::chrono::abs(peer.session.links().at(0).ping - 42ms) < 2ms));
}

BOOST_AUTO_TEST_CASE(a_spectator_on_a_lossy_link_runs_one_frame_for_each_refresh) {
    DisplayMatch match(1, {.latency = 50ms, .jitter = 10ms, .loss_percent = 5});
    add_players(match, {60'000, 1ms});
    const Peer& spectator = match.add({60'000, 4ms}, {.local_players = 0});
    match.run(10s);
    match.start_counting();
    match.run(60s);
    BOOST_TEST(spectator.counts.uneven_percent() <= 0.25);
    BOOST_TEST(match.peers[0].session.frame().value - spectator.session.frame().value < 75U);
}

BOOST_AUTO_TEST_CASE(a_delayed_spectator_is_sent_nothing_newer_and_sees_the_end_after_the_host_has_left) {
    DisplayMatch match(1, {30ms});
    SessionSettings settings;
    settings.policy.spectator_delay_seconds = 20;
    settings.end_frame = Frame{2400};
    add_players(match, {}, settings);
    Session& host = match.peers[0].session;
    Peer& spectator = match.add({}, {.local_players = 0});
    match.run(19s);
    BOOST_TEST(name_of(spectator.session.state()) == "joining");
    match.run(6s);
    const auto in_hand = static_cast<std::uint32_t>(-spectator.session.links().at(0).frames_ahead.floor());
    BOOST_TEST(spectator.session.frame().value > 200U);
    BOOST_TEST(spectator.session.frame().value + in_hand + 1200 <= host.frame().value);

    match.start_counting();
    match.run(11s);
    BOOST_REQUIRE(name_of(host.state()) == "finished");
    BOOST_REQUIRE(host.leave());
    match.run(12s);
    BOOST_TEST(spectator.counts.uneven_percent() == 0);
    match.run(15s);
    BOOST_TEST(name_of(spectator.session.state()) == "finished");
    BOOST_TEST(spectator.session.confirmed_hash() == host.confirmed_hash());
}

BOOST_AUTO_TEST_CASE(a_delayed_spectator_goes_on_with_a_new_host) {
    Match match(3);
    match.defaults.policy.spectator_delay_seconds = 3;
    match.defaults.end_frame = Frame{900};
    match.start();
    Machine& spectator = match.add_spectator();
    match.run(5s);
    const Frame left_at = match[0]->frame();
    BOOST_REQUIRE(match[0]->leave());
    match.kill(match[0]);
    match.run(2s);
    BOOST_TEST(spectator->frame().value + 170 <= left_at.value);
    BOOST_TEST(match.finish() == "");
}

BOOST_AUTO_TEST_CASE(input_of_the_wrong_size_is_told_once) {
    SimNetwork network(1);
    bench::PressCounter game({});
    Session session(game, {1}, network.add_peer());
    std::vector<std::string> told;
    for (int frame = 0; frame < 30; ++frame) {
        if (frame == 5) session.hold(0, bytes_of(std::uint8_t{1}));
        if (frame == 10) session.hold(0, bytes_of(std::uint32_t{1}));
        session.update(frame * tick);
        for (const Notice& notice : session.notices()) {
            if (std::holds_alternative<WrongInputSize>(notice)) told.push_back(to_string(notice));
        }
    }
    BOOST_REQUIRE(told.size() == 1U);
    BOOST_TEST(
        told[0] ==
        "the input of player 0 at frame 9 has a size of 4, but the game reads a type of size 1, and so gets zeros");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace lockstow::test
