#include <lockstow/net/desync_check.hpp>
#include <lockstow/replay/reader.hpp>
#include <lockstow/sim/core/cereal_object.hpp>

#include <boost/test/unit_test.hpp>

#include <filesystem>

#include "match.hpp"

namespace lockstow::test {

BOOST_AUTO_TEST_SUITE(desync)

void expect_windfall(const Desync& desync, Frame frame) {
    BOOST_TEST(desync.frame.value == frame.value);
    BOOST_TEST((desync.kind == DesyncKind::state));
    BOOST_TEST_REQUIRE(desync.fields.size() == 1U);
    BOOST_TEST(desync.fields[0].path == "scores[0].gold");
    BOOST_TEST(desync.cause == "windfall");
    BOOST_TEST(desync.problem == "");
}

BOOST_AUTO_TEST_CASE(every_peer_names_the_frame_the_field_and_the_odd_one_out) {
    for (std::uint32_t seed = 0; seed < 16; ++seed) {
        Match match(4, {.latency = 120ms, .jitter = 30ms, .loss_percent = 20}, seed);
        match.defaults.prediction_frames = seed / 4 % 2 * 8;
        match.defaults.policy.links = seed < 8 ? Links::direct : Links::relay;
        match.start();
        match.add_spectator();
        Machine& odd = match[seed % 4];
        odd.game->fault = Frame{300 + seed};
        match.run(30s);
        for (Machine& machine : match.machines) {
            BOOST_TEST(name_of(machine->state()) == "desynced");
            BOOST_TEST_REQUIRE(machine.all<Desync>().size() == 1U);
            const Desync desync = machine.all<Desync>()[0];
            expect_windfall(desync, *odd.game->fault);
            BOOST_TEST(*desync.fields[0].a == (&machine == &odd ? "1" : "0"));
            BOOST_TEST((desync.odd_peers == std::vector{odd.id()}));
        }
    }
}

BOOST_AUTO_TEST_CASE(the_report_is_two_replays_that_differ_in_that_field) {
    const std::filesystem::path folder = "desync_reports";
    std::filesystem::create_directory(folder);
    Match match(2);
    match.defaults.report_folder = folder.string();
    match.start();
    match[1].game->fault = Frame{90};
    match.run(5s);
    const Desync desync = match[0].all<Desync>().at(0);
    BOOST_TEST(desync.odd_peers.empty());
    BOOST_TEST_REQUIRE(desync.report_files.size() == 2U);
    for (std::uint64_t side = 0; side < 2; ++side) {
        const Result<Replay> replay = Replay::open(desync.report_files[static_cast<std::size_t>(side)]);
        BOOST_TEST_REQUIRE(static_cast<bool>(replay), replay.error().message);
        BOOST_TEST(replay->first_frame().value == 90U);
        BOOST_TEST(*replay->image(Frame{91})->read("scores", 0, "gold") == side);
    }
    std::filesystem::remove_all(folder);
}

BOOST_AUTO_TEST_CASE(a_match_resynchronises_from_the_majority_or_else_the_host) {
    for (const std::uint8_t players : {std::uint8_t{2}, std::uint8_t{3}}) {
        Match match(players);
        match.defaults.policy.on_desync = OnDesync::resynchronise;
        match.start();
        match[0].game->fault = Frame{100};
        match.run(20s);
        const bool host_stands = players == 2;
        for (Machine& machine : match.machines) {
            BOOST_TEST(name_of(machine->state()) == "finished");
            BOOST_TEST(machine.game->scores[Player{0}].gold == (host_stands ? 1U : 0U));
            BOOST_TEST(machine->confirmed_hash() == match[0]->confirmed_hash());
            BOOST_TEST(machine.all<StateLoaded>().size() == ((&machine == &match[0]) == host_stands ? 0U : 1U));
            BOOST_TEST(static_cast<bool>(machine->leave()));
            BOOST_TEST((*first_bad_frame(machine.recording) == machine.game->fault));
        }
    }
}

BOOST_AUTO_TEST_CASE(a_desync_search_outlives_its_host) {
    for (int delay = 0; delay < 40; delay += 2) {
        Match match(5);
        match.defaults.policy.on_desync = OnDesync::resynchronise;
        match.start();
        match[3].game->fault = Frame{100};
        match.run_until([&] { return match[3]->frame() > Frame{100}; });
        match.run(delay * tick);
        match.kill(match[0]);
        BOOST_TEST(match.finish() == "");
        BOOST_TEST_REQUIRE(match[4].all<Desync>().size() == 1U);
        expect_windfall(match[4].all<Desync>()[0], Frame{100});
    }
}

BOOST_AUTO_TEST_CASE(a_spectator_finds_its_own_desync_and_troubles_nobody) {
    Match match(2);
    match.defaults.policy.on_desync = OnDesync::resynchronise;
    match.start();
    Machine& spectator = match.add_spectator();
    spectator.game->fault = Frame{200};
    BOOST_TEST(match.finish() == "");
    expect_windfall(spectator.all<Desync>().at(0), Frame{200});
    BOOST_TEST(match[0].all<Desync>().empty());
}

BOOST_AUTO_TEST_CASE(a_write_that_bypasses_its_table_gives_one_notice) {
    Match match(2);
    match.defaults.prediction_frames = 0;
    match.start();
    match.run(2s);
    const std::uint32_t command = match[1].confirmed_commands.at(0);
    const_cast<Tally::Applied&>(match[1].game->applied[command]).times = 2;
    match.run(5s);
    BOOST_TEST(match[0].all<AuditFault>().empty());
    BOOST_TEST_REQUIRE(match[1].all<AuditFault>().size() == 1U);
    BOOST_TEST(to_string(match[1].all<AuditFault>()[0])
                   .starts_with("a write to applied[" + std::to_string(command) + "] bypassed"));
}

/// A game that is one cereal object.
struct Purse final : Game {
    struct State {
        std::int32_t coins = 0;
        std::int32_t debt = 0;

        LOCKSTOW_SERIALIZE(coins, debt)
    };

    Purse() {
        attach_object(store(), "purse", state);
        store().start();
    }
    [[nodiscard]] GameInfo info() const override { return {"purse"}; }
    void step(const Inputs& inputs) override {
        for (const auto& [player, coins] : inputs.as<std::int32_t>()) state.coins += coins;
        if (store().frame() == fault) ++state.debt;
    }

    State state;
    std::optional<Frame> fault;
};

BOOST_AUTO_TEST_CASE(a_cereal_object_is_rolled_back_compared_and_resynchronised) {
    SimNetwork network(1, {.latency = 80ms, .loss_percent = 10});
    SessionSettings settings;
    settings.end_frame = Frame{300};
    settings.report_folder = "";
    settings.policy.on_desync = OnDesync::resynchronise;
    std::array<Purse, 2> games;
    games[1].fault = Frame{123};
    std::vector<Session> sessions;
    sessions.reserve(games.size());
    for (Purse& game : games) sessions.emplace_back(game, MatchSetup{2}, network.add_peer(), settings);
    std::vector<std::string> reports;
    for (std::int32_t step = 0; step < 600; ++step) {
        network.advance(tick);
        for (Session& session : sessions) {
            session.hold(0, bytes_of(step / 5));
            session.update(network.now());
            for (const Notice& notice : session.notices()) {
                if (std::holds_alternative<Desync>(notice)) reports.push_back(to_string(notice));
            }
        }
    }
    BOOST_TEST_REQUIRE(reports.size() == 2U);
    BOOST_TEST(reports[0].starts_with("desync at frame 123\n  purse.debt: 0 vs 1"), reports[0]);
    BOOST_TEST(reports[1].starts_with("desync at frame 123\n  purse.debt: 1 vs 0"), reports[1]);
    BOOST_TEST(name_of(sessions[1].state()) == "finished");
    BOOST_TEST(sessions[1].stats().rollbacks > 10U);
    BOOST_TEST((games[1].state.debt == 0 && games[1].state.coins == games[0].state.coins));
}

BOOST_AUTO_TEST_CASE(hashes_and_reports_are_exchanged_without_a_session) {
    for (const bool by_input : {false, true}) {
        const MatchSetup setup = Tally::setup(1, InputStyle::held);
        std::array<Tally, 2> games{Tally(setup), Tally(setup)};
        const std::array<PeerId, 2> ids{PeerId{1}, PeerId{2}};
        std::array<DesyncCheck, 2> checks{DesyncCheck(games[0], setup, ids[0], {ids[1]}, ""),
                                          DesyncCheck(games[1], setup, ids[1], {ids[0]}, "")};
        if (!by_input) games[1].fault = Frame{1500};
        Random random = Random::stream(1, "loss");
        std::vector<Desync> found;
        // The bad frame then also changes many packets' worth of state.
        for (Tally& game : games) {
            game.after_step = [by_input](Tally& own) {
                if (by_input && own.store().frame() == Frame{1500}) own.add_noise(5000);
            };
        }
        for (std::uint32_t frame = 0; frame < 1600; ++frame) {
            for (std::size_t own = 0; own < 2; ++own) {
                const auto run = [&](std::string_view text) {
                    const std::array<Input, 1> inputs{Input{true, as_bytes(text)}};
                    games[own].advance({inputs});
                    checks[own].record({inputs});
                };
                // Someone else's rollback: a wrong guess, and a restore that forgets the store's history.
                const Bytes saved = games[own].store().save();
                run(own == 0 ? "guess" : "other guess");
                BOOST_REQUIRE(games[own].store().restore(saved));
                run(by_input && own == 1 && frame == 1500 ? "lie" : "truth");
                checks[own].confirm(Frame{frame});
                const std::size_t most = own == 0 || by_input ? default_packet_size : min_packet_size;
                const Bytes message = checks[own].message_for(ids[1 - own], most);
                BOOST_REQUIRE(message.size() <= most);
                if (random.chance(1, 2)) continue;
                if (auto desync = checks[1 - own].receive(ids[own], message)) found.push_back(*desync);
            }
        }
        BOOST_TEST_REQUIRE(found.size() == 2U);
        for (const Desync& desync : found) {
            if (!by_input) expect_windfall(desync, Frame{1500});
            BOOST_TEST(desync.frame.value == 1500U);
            BOOST_TEST((desync.kind == DesyncKind::inputs) == by_input);
        }
    }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace lockstow::test
