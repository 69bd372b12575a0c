#include <boost/test/unit_test.hpp>
#include <sim/core/assertion_in.hpp>

#include <stdexcept>

#include "match.hpp"

namespace lockstow::test {

BOOST_AUTO_TEST_SUITE(mistakes)

BOOST_AUTO_TEST_CASE(two_sessions_on_one_game_are_named_and_one_after_another_is_allowed) {
    SimNetwork network(1);
    const MatchSetup setup = Tally::setup(2, InputStyle::held);
    Tally game(setup);
    Transport& transport = network.add_peer();
    Session first(game, setup, transport);
    first = Session(game, setup, transport);
    BOOST_TEST(assertion_in([&] { first.update(0us); }) == "");
    const Session second(game, setup, network.add_peer());
    BOOST_TEST(assertion_in([&] { first.update(tick); }).starts_with("two sessions run one game"));
}

BOOST_AUTO_TEST_CASE(a_game_that_is_freed_before_its_session_is_named) {
    Match match(2);
    match.start();
    match.run(1s);
    Machine& host = match[0];
    host.game.reset();
    const std::string expected = "a session is used after its game was freed; the game must outlive it";
    BOOST_TEST(assertion_in([&] { host->update(match.network.now()); }) == expected);
    BOOST_TEST(assertion_in([&] { static_cast<void>(host->frame()); }) == expected);
    BOOST_TEST(assertion_in([&] { static_cast<void>(host->leave()); }) == expected);
}

BOOST_AUTO_TEST_CASE(what_is_written_before_the_session_survives_a_rollback_of_the_first_frame) {
    SimNetwork network(1, {.latency = 50ms});
    const MatchSetup setup = Tally::setup(2, InputStyle::held);
    SessionSettings settings;
    settings.delay_frames = 0;
    settings.end_frame = Frame{30};
    std::array<Tally, 2> games{Tally(setup), Tally(setup)};
    std::deque<Session> sessions;
    for (Tally& game : games) {
        game.scores.edit(Player{1}).gold = 500;
        sessions.emplace_back(game, setup, network.add_peer(), settings).hold(0, as_bytes("pad"));
    }
    for (int step = 0; step < 120; ++step) {
        network.advance(tick);
        for (Session& session : sessions) session.update(network.now());
    }
    // The inputs never change, so only the first frame can have been mispredicted.
    BOOST_TEST(sessions[0].stats().rollbacks > 0U);
    for (const Session& session : sessions) BOOST_TEST(name_of(session.state()) == "finished");
    for (const Tally& game : games) BOOST_TEST(game.scores[Player{1}].gold == 500U);
}

BOOST_AUTO_TEST_CASE(an_exception_from_any_step_leaves_the_match_sound) {
    for (std::uint32_t seed = 0; seed < 12; ++seed) {
        Match match(4, {.latency = 60ms, .jitter = 20ms, .loss_percent = 5}, seed,
                    seed % 2 == 0 ? InputStyle::commands : InputStyle::held);
        match.defaults.players_to_start = 3;
        match.defaults.delay_frames = 1;
        match.defaults.policy.on_desync = OnDesync::resynchronise;
        std::uint32_t in_rollbacks = 0;
        match.after_step = [&, reached = std::map<const Tally*, Frame>()](Tally& game) mutable {
            const Frame frame = game.store().frame();
            const bool again = frame + 1 < reached[&game];
            reached[&game] = std::max(reached[&game], frame + 1);
            if (!match.random.chance(1, 25)) return;
            in_rollbacks += again ? 1U : 0U;
            throw ScriptError{};
        };
        match.start();
        match.add_spectator();
        match.run(2s);
        match.add();
        match.run(3s);
        match.kill(match[seed % 3]);
        BOOST_TEST(match.finish() == "", "seed " << seed);
        BOOST_TEST(in_rollbacks > 10U);
        for (const Machine& machine : match.machines) {
            BOOST_TEST(machine.all<Desync>().empty());
            if (machine.session) BOOST_TEST(machine.all<PlayerLeft>().size() == 1U);
        }
    }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace lockstow::test
