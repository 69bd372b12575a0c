#include <boost/test/unit_test.hpp>

#include "match.hpp"

namespace lockstow::test {

BOOST_AUTO_TEST_SUITE(play)

std::uint32_t frames_in(Match& match, Machine& machine, Time time) {
    const Frame before = machine->frame();
    match.run(time);
    return machine->frame() - before;
}

BOOST_AUTO_TEST_CASE(lockstep_finds_a_delay_of_4_at_100_ms_and_never_stalls) {
    for (const std::optional<std::uint32_t> delay : {std::optional(4U), std::optional<std::uint32_t>()}) {
        Match match(2);
        match.defaults.prediction_frames = 0;
        match.defaults.delay_frames = delay;
        match.defaults.end_frame = Frame{1200};
        match.start();
        match.run(5s);
        const std::uint64_t stalled = match[0]->stats().stalled_frames + match[1]->stats().stalled_frames;
        BOOST_TEST(frames_in(match, match[0], 600 * tick) == 600U);
        BOOST_TEST(match[0]->stats().stalled_frames + match[1]->stats().stalled_frames == stalled);
        BOOST_TEST(match[0]->stats().delay_frames == 4U);
        BOOST_TEST(match[1]->stats().delay_frames == 4U);
        BOOST_TEST(match[0]->stats().rollbacks == 0U);
        BOOST_TEST(match[0].cancelled_events == 0U);
        BOOST_TEST(match.finish() == "");
    }
}

BOOST_AUTO_TEST_CASE(the_delay_follows_the_latency_up_and_down) {
    Match match(2, {10ms});
    match.defaults.prediction_frames = 0;
    match.defaults.end_frame = Frame{1800};
    match.start();
    match.run(4s);
    BOOST_TEST(match[0]->stats().delay_frames == 2U);
    match.network.set_quality({150ms});
    match.run(9s);
    BOOST_TEST(match[0]->stats().delay_frames == 10U);
    match.network.set_quality({10ms});
    match.run(12s);
    BOOST_TEST(match[0]->stats().delay_frames == 2U);
    BOOST_TEST(match.finish() == "");
}

BOOST_AUTO_TEST_CASE(rollback_cancels_wrong_events_and_confirms_each_command_once) {
    Match match(3, {80ms});
    match.start();
    BOOST_TEST(match.finish() == "");
    for (Machine& machine : match.machines) {
        BOOST_TEST(machine->stats().rollbacks > 20U);
        BOOST_TEST(machine.cancelled_events > 5U);
        BOOST_TEST(machine.confirmed_commands.size() == machine.game->applied.size());
        BOOST_TEST(machine.confirmed_commands == match[0].confirmed_commands);
    }
}

BOOST_AUTO_TEST_CASE(held_input_is_predicted_to_stay_the_same) {
    Match match(2, {80ms}, 1, InputStyle::held);
    match.start();
    match.run(1s);
    match[0].input_percent = match[1].input_percent = 0;
    BOOST_TEST(match[1]->hold(0, as_bytes("up")));
    match.run(1s);
    const std::uint64_t rollbacks = match[0]->stats().rollbacks;
    BOOST_TEST(rollbacks > 0U);
    BOOST_TEST(match.finish() == "");
    BOOST_TEST(match[0]->stats().rollbacks == rollbacks);
}

BOOST_AUTO_TEST_CASE(a_rollback_that_falls_due_during_a_stall_is_made) {
    Match match(3, {100ms});
    match.defaults.delay_frames = 0;
    match.start();
    for (Machine& machine : match.machines) machine.input_percent = 0;
    match.run(2s);
    // Peer 2's command is held up until peer 0 has stalled for want of both others' input.
    const Frame frame = *match[2]->submit(0, bytes_of(std::uint32_t{9000}));
    match.network.lag(match[2].id(), 1s);
    match.network.lag(match[1].id(), 1500ms);
    match.run(900ms);
    const Frame stalled_at = match[0]->frame();
    BOOST_TEST(frame.value < stalled_at.value);
    BOOST_TEST(match[0].game->applied.find(9000) == nullptr);
    match.run(400ms);
    BOOST_TEST(match[0]->frame().value <= stalled_at.value + 1);
    BOOST_TEST(match[0].game->applied.find(9000) != nullptr);
    BOOST_TEST(match.finish() == "");
}

BOOST_AUTO_TEST_CASE(drifting_clocks_and_a_late_start_converge_without_stalls) {
    Match match(2, {100ms});
    match.defaults.prediction_frames = 20;
    match.defaults.end_frame = Frame{3000};
    match.start();
    match[1].drift_per_million = -10'000;
    BOOST_TEST(match[0]->frame().value >= match[1]->frame().value + 5);
    match.run(5s);
    for (int step = 0; step < 2000; ++step) {
        BOOST_REQUIRE(frames_in(match, match[0], tick) <= 2U);
        BOOST_REQUIRE(std::abs(static_cast<int>(match[0]->frame() - match[1]->frame())) <= 3);
    }
    BOOST_TEST(match[0]->stats().stalled_frames == 0U);
    BOOST_TEST(match.finish() == "");
}

BOOST_AUTO_TEST_CASE(pause_and_speed_take_effect_on_one_frame) {
    Match match(3);
    match.defaults.end_frame = Frame{900};
    match.defaults.policy.may_change_speed = Allowed::players;
    match.start();
    match.run(1s);
    match[2]->set_paused(true);
    match.run(10s);
    const Frame stop = match[0].all<Paused>().at(0).frame;
    for (Machine& machine : match.machines) {
        BOOST_TEST(machine.all<Paused>().at(0).frame.value == stop.value);
        BOOST_TEST(machine->confirmed_frame().value == stop.value);
        BOOST_TEST(machine->frame().value == stop.value);
    }
    match[1]->set_paused(false);
    match[1]->set_speed(200);
    match.run(2s);
    BOOST_TEST(match[2].all<Resumed>().size() == 1U);
    BOOST_TEST(match[2].all<SpeedChanged>().at(0).frame.value == match[0].all<SpeedChanged>().at(0).frame.value);
    BOOST_TEST(frames_in(match, match[2], 2s) >= 235U);
    BOOST_TEST(match.finish() == "");
}

BOOST_AUTO_TEST_CASE(runahead_shows_a_command_sooner) {
    const auto ticks_until_shown = [](std::uint32_t runahead) {
        Match match(2);
        match.defaults.delay_frames = 5;
        match.defaults.runahead_frames = runahead;
        match.start();
        match.run(2s);
        BOOST_REQUIRE(match[0]->submit(0, bytes_of(std::uint32_t{9000})));
        const Time start = match.network.now();
        match.run_until([&] { return match[0].game->applied.find(9000) != nullptr; });
        const auto ticks = (match.network.now() - start) / tick;
        BOOST_TEST(match.finish() == "");
        return ticks;
    };
    BOOST_TEST(ticks_until_shown(0) == 6);
    BOOST_TEST(ticks_until_shown(3) == 3);
}

BOOST_AUTO_TEST_CASE(the_largest_inputs_flow_on_every_frame) {
    for (const Links links : {Links::direct, Links::relay}) {
        Match match(3, {.latency = 30ms, .loss_percent = 3});
        match.defaults.policy.links = links;
        match.defaults.end_frame = Frame{200};
        match.start();
        match[1].input_percent = 0;
        Bytes large(max_input_size);
        const Time start = match.network.now();
        for (std::uint32_t command = 9001; command <= 9100; ++command) {
            std::memcpy(&large[large.size() - 4], &command, 4);
            BOOST_REQUIRE(match.run_until([&] { return static_cast<bool>(match[1]->submit(0, large)); }));
            match.step();
        }
        BOOST_TEST((match.network.now() - start < 3s));
        BOOST_TEST(match.finish() == "");
        for (std::uint32_t command = 9001; command <= 9100; ++command) {
            BOOST_TEST(match[2].game->applied[command].times == 1U);
        }
    }
}

BOOST_AUTO_TEST_CASE(input_past_the_limits_is_refused) {
    Match match(1);
    match.add();
    const Bytes large(max_input_size);
    BOOST_TEST(match[0]->submit(0, Bytes(max_input_size + 1)).error().message ==
               "a command may have at most 8192 bytes");
    BOOST_TEST(match[0]->submit(1, large).error().message == "this player has no seat");
    BOOST_TEST((match[0]->submit(1, large).error().code == ErrorCode::wrong_time));
    BOOST_TEST((match[0]->submit(0, Bytes(max_input_size + 1)).error().code == ErrorCode::over_limit));
    BOOST_TEST(!match[0]->hold(0, {}));
    for (std::uint32_t frame = 0; frame < 16; ++frame) BOOST_TEST(match[0]->submit(0, large)->value == frame);
    BOOST_TEST(match[0]->submit(0, large).error().message == "too many commands are waiting to be sent");
    BOOST_TEST(match.finish() == "");
}

BOOST_AUTO_TEST_CASE(a_setting_out_of_range_is_named) {
    Match match(2);
    match.defaults.prediction_frames = 61;
    match.add();
    match.step();
    BOOST_TEST(name_of(match[0]->state()) == "refused");
    BOOST_TEST(match[0]->reason() == "prediction_frames is 61, and must be from 0 to 60");
    BOOST_TEST((match[0]->reason_code() == ErrorCode::bad_argument));
}

BOOST_AUTO_TEST_CASE(frame_numbers_and_clocks_wrap_on_the_wire) {
    Match match(2, {.latency = 50ms, .loss_percent = 20}, 1, InputStyle::commands, Frame{(1U << 17U) - 2500});
    match.defaults.end_frame = Frame{(1U << 17U) + 2500};
    match.start();
    match.run(67s);
    BOOST_TEST((match[0]->links().at(0).ping < 110ms));
    BOOST_TEST(match.finish() == "");
}

BOOST_AUTO_TEST_CASE(a_lag_of_several_seconds_is_ridden_out) {
    Match match(3);
    match.defaults.drop_after = SessionSettings().drop_after;
    match.start();
    match.run(2s);
    match.network.lag(match[1].id(), 4500ms);
    BOOST_TEST(match.finish() == "");
    BOOST_TEST(match[0]->stats().stalled_frames > 200U);
    BOOST_TEST(match[0].all<LinkInterrupted>().size() == 1U);
    BOOST_TEST(match[0].all<LinkRestored>().size() == 1U);
    BOOST_TEST(match[0].all<PlayerLeft>().empty());
}

BOOST_AUTO_TEST_CASE(a_link_reports_its_ping_and_loss) {
    Match match(2, {.latency = 100ms, .loss_percent = 20});
    match.start();
    match.run(8s);
    const LinkStats link = match[0]->links().at(0);
    BOOST_TEST((link.ping >= 198ms && link.ping <= 202ms));
    BOOST_TEST((link.loss_percent >= 12 && link.loss_percent <= 28));
    BOOST_TEST(!link.relayed);
}

BOOST_AUTO_TEST_CASE(sixteen_seats_on_four_machines_with_32_spectators) {
    Match match(16, {.latency = 60ms, .jitter = 10ms, .loss_percent = 10});
    match.defaults.local_players = 4;
    match.add();
    for (int spectators = 0; spectators < 32; ++spectators) match.add_spectator();
    match.start();
    BOOST_TEST(match[0]->stats().spectators == 32U);
    BOOST_TEST(match.finish() == "");
    BOOST_TEST(match[1].game->scores[Player{15}].frames == 600U);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace lockstow::test
