#include <lockstow/replay/reader.hpp>

#include <boost/test/unit_test.hpp>

#include "match.hpp"

namespace lockstow::test {

BOOST_AUTO_TEST_SUITE(the_end)

void end_by_step(Match& match, Frame sudden_death) {
    match.setup = Tally::with_end(match.setup, sudden_death);
    match.defaults.end_frame.reset();
    match.defaults.delay_frames = 1;
}

/// Has one machine's `step` end the match on `frame`, without any trace of that in its state.
void ends_on(Machine& machine, Frame frame, MatchResult result) {
    machine.game->after_step = [=](Tally& game) {
        if (game.store().frame() == frame) game.end_match(result);
    };
}

bool all_stopped(Match& match) {
    return match.run_until([&] {
        return std::none_of(match.machines.begin(), match.machines.end(), [](Machine& one) { return one->active(); });
    });
}

BOOST_AUTO_TEST_CASE(every_peer_finishes_on_the_frame_that_ends_the_match) {
    std::uint32_t ends_taken_back = 0;
    for (std::uint64_t seed = 1; seed <= 12; ++seed) {
        Match match(3, {60ms, 10ms, 10}, seed);
        end_by_step(match, Frame{60});
        if (seed % 4 == 0) match.defaults.prediction_frames = 0;
        std::map<const Tally*, std::set<Frame>> ends;
        std::map<const Tally*, std::optional<Frame>> ended;
        match.after_step = [&](Tally& game) {
            const Frame frame = game.store().frame();
            BOOST_TEST((!ended[&game] || frame <= *ended[&game]));
            ended[&game] = game.store().logs().result ? std::optional(frame) : std::nullopt;
            if (ended[&game]) ends[&game].insert(frame);
        };
        match.start();
        match.add_spectator();
        for (Machine& machine : match.machines) machine.input_percent = 40;
        BOOST_TEST(!match[0]->result());
        BOOST_TEST_REQUIRE(match.finish() == "");
        for (Machine& machine : match.machines) {
            BOOST_TEST_REQUIRE(machine->result().has_value());
            BOOST_TEST(machine->result()->detail + 1 == machine->frame().value);
            BOOST_TEST(machine->confirmed_frame().value == machine->frame().value);
            BOOST_TEST(Replay::from_bytes(machine.recording)->end_frame().value == machine->frame().value);
            ends_taken_back += ends[machine.game.get()].size() > 1 ? 1U : 0U;
        }
    }
    BOOST_TEST(ends_taken_back > 0U);
}

BOOST_AUTO_TEST_CASE(peers_that_leave_as_they_finish_strand_nobody_and_give_no_notice) {
    for (std::uint64_t seed = 1; seed <= 16; ++seed) {
        Match match(3, {40ms, 10ms, 25}, seed);
        end_by_step(match, Frame{40});
        if (seed % 2 == 0) match.defaults.policy.links = Links::relay;
        match.start();
        match.add_spectator();
        match.run_until([&] {
            bool any_active = false;
            for (Machine& machine : match.machines) {
                any_active |= machine->active();
                if (!machine->active()) BOOST_REQUIRE(machine->leave());
            }
            return !any_active;
        });
        BOOST_TEST(match.finish() == "");
        for (Machine& machine : match.machines) {
            BOOST_TEST(machine.all<PlayerLeft>().size() + machine.all<HostChanged>().size() == 0U, "seed " << seed);
        }
    }
}

BOOST_AUTO_TEST_CASE(one_who_comes_after_the_end_gets_the_result) {
    Match match(2);
    end_by_step(match, Frame{40});
    match.start();
    BOOST_REQUIRE(all_stopped(match));
    Machine& late = match.add_spectator();
    BOOST_TEST(match.finish() == "");
    BOOST_TEST(late.all<StateLoaded>().size() == 1U);
}

BOOST_AUTO_TEST_CASE(peers_that_differ_only_in_the_result_desync) {
    for (const bool guest_ends : {true, false}) {
        Match match(2);
        Frame last_told;
        match.defaults.on_confirmed = [&](const ConfirmedFrame& done) { last_told = std::max(last_told, done.frame); };
        match.start();
        ends_on(match[0], Frame{100}, MatchResult::won_by(Player{0}));
        if (guest_ends) ends_on(match[1], Frame{100}, MatchResult::won_by(Player{1}));
        BOOST_REQUIRE(all_stopped(match));
        BOOST_TEST(last_told.value == 99U);
        BOOST_TEST(match[0]->frame().value == 101U);
        for (Machine& machine : match.machines) {
            BOOST_TEST(name_of(machine->state()) == "desynced");
            BOOST_TEST(!machine->result());
            BOOST_TEST(machine.predicted.empty());
            BOOST_REQUIRE(machine->leave());
            const Replay replay = *Replay::from_bytes(machine.recording);
            BOOST_TEST((replay.complete() && !replay.result() && replay.end_frame() > Frame{100}));
            BOOST_TEST_REQUIRE(machine.all<Desync>().size() == 1U);
        }
        const Desync desync = match[0].all<Desync>()[0];
        BOOST_TEST(desync.frame.value == 100U);
        BOOST_TEST_REQUIRE(desync.fields.size() == 1U);
        BOOST_TEST(*desync.fields[0].a == "player 0 wins");
        BOOST_TEST(*desync.fields[0].b == (guest_ends ? "player 1 wins" : "play goes on"));
    }
}

BOOST_AUTO_TEST_CASE(a_resynchronisation_gives_all_the_end_of_the_majority) {
    for (const std::size_t odd : {0U, 2U}) {
        for (const std::uint32_t odd_end : {99U, 100U, 103U, 500U}) {
            Match match(3);
            match.defaults.policy.on_desync = OnDesync::resynchronise;
            match.start();
            match.add_spectator();
            for (Machine& machine : match.machines) ends_on(machine, Frame{100}, MatchResult::won_by(Player{1}));
            ends_on(match[odd], Frame{odd_end}, MatchResult::won_by(Player{2}));
            BOOST_REQUIRE(all_stopped(match));
            for (Machine& machine : match.machines) {
                BOOST_TEST_CONTEXT(odd << " ends on " << odd_end << ", and peer " << machine.id().value) {
                    BOOST_TEST((machine->result() == MatchResult::won_by(Player{1})));
                    BOOST_TEST(machine->frame().value == 101U);
                    BOOST_REQUIRE(machine->leave());
                    BOOST_TEST((Replay::from_bytes(machine.recording)->result() == machine->result()));
                }
            }
        }
    }
}

BOOST_AUTO_TEST_CASE(a_command_that_never_got_out_is_not_confirmed) {
    Match match(3);
    match.start();
    Machine& cut = match[2];
    cut.input_percent = 100;
    cut.rejoins = true;
    for (const std::size_t other : {0U, 1U})
        match.network.set_quality(cut.id(), match[other].id(), {.loss_percent = 100});
    match.run(3s);
    match.network.set_quality({50ms});
    BOOST_TEST(match.finish() == "");
    BOOST_TEST_REQUIRE(!cut.all<CommandsLost>().empty());
    BOOST_TEST(!cut.all<CommandsLost>()[0].commands.empty());
}

BOOST_AUTO_TEST_CASE(a_command_just_before_leaving_is_applied) {
    for (std::uint64_t seed = 1; seed <= 8; ++seed) {
        Match match(seed <= 4 ? 2 : 3, {50ms, 10ms, 20}, seed);
        match.defaults.end_frame = Frame{150};
        match.start();
        match.run(500ms);
        Machine& leaver = match[seed % 2];
        const Result<Frame> frame = leaver->submit(0, bytes_of(std::uint32_t{60'000}));
        BOOST_REQUIRE(frame && leaver->leave());
        match.kill(leaver);
        BOOST_REQUIRE(match.run_until([&] { return !match[1 - seed % 2]->active(); }));
        const Tally::Applied* const applied = match[1 - seed % 2].game->applied.find(60'000);
        BOOST_TEST((applied != nullptr && applied->frame == *frame));
    }
}

BOOST_AUTO_TEST_CASE(a_command_past_the_end_is_refused_or_reported) {
    for (const bool by_step : {false, true}) {
        Match match(2);
        match.defaults.end_frame = Frame{60};
        if (by_step) end_by_step(match, Frame{60});
        match.defaults.delay_frames = 6;
        match.start();
        match[0].input_percent = 100;
        BOOST_REQUIRE(all_stopped(match));
        const Result<Frame> refused = match[0]->submit(0, bytes_of(std::uint32_t{1}));
        BOOST_TEST((!refused && refused.error().code == ErrorCode::wrong_time));
        BOOST_TEST(match[0].all<CommandsLost>().size() == (by_step ? 1U : 0U));
        BOOST_TEST(match.finish() == "");
    }
}

BOOST_AUTO_TEST_CASE(a_rematch_on_the_same_transports_is_a_new_match_for_both) {
    for (const std::size_t first : {0U, 1U}) {
        for (const Time wait : {Time{}, Time(50ms), Time(7s)}) {
            for (const std::uint64_t seed : {7U, 8U}) {
                Match match(2, {40ms});
                match.start();
                for (Machine& machine : match.machines) machine.input_percent = 0;
                match.run(500ms);
                match.setup.seed = seed;
                match.rematch(match[first]);
                match.run(wait);
                match.rematch(match[1 - first]);
                BOOST_TEST(match.finish() == "");
                for (Machine& machine : match.machines) {
                    BOOST_TEST(machine.game->scores[Player{0}].frames == 600U);
                    BOOST_TEST(machine.game->scores[Player{1}].frames == 600U);
                    BOOST_TEST(machine.all<StateLoaded>().empty());
                }
            }
        }
    }
}

BOOST_AUTO_TEST_CASE(a_restarted_host_is_not_rejoined) {
    Match match(2);
    match.start();
    match.run(1s);
    match.kill(match[0]);
    BOOST_REQUIRE(match.run_until([&] { return !match[1]->active(); }));
    match.restart(match[0], match[0].id());
    match[1]->rejoin();
    match.run(1s);
    BOOST_TEST(name_of(match[1]->state()) == "refused");
    BOOST_TEST(match[1]->reason() == "the match is over: its host has begun another");
    BOOST_TEST(match[1].all<StateLoaded>().empty());
    BOOST_TEST(name_of(match[0]->state()) == "joining");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace lockstow::test
