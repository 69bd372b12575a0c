#include <lockstow/sim/core/struct_object.hpp>

#include <boost/test/unit_test.hpp>

#include "arena_match.hpp"
#include "match.hpp"

namespace lockstow::test {

BOOST_AUTO_TEST_SUITE(attached_state)

struct Field final : Game {
    struct State {
        std::array<double, 2048> heights{};
    };

    Field(std::string name, bool one_build) : build(std::move(name)) {
        if (one_build) attach_struct_for_one_build(store(), "field", state);
    }
    [[nodiscard]] GameInfo info() const override { return {.id = "field", .build = build}; }
    void step(const Inputs& inputs) override {
        for (const auto& [player, place] : inputs.as<std::uint8_t>()) state.heights[place] += 0.5;
    }

    std::string build;
    State state;
};

/// Two peers, a tenth of a second apart there and back.
struct FieldMatch {
    FieldMatch(Field& host, Field& guest)
        : sessions{Session(host, MatchSetup{2}, network.add_peer()),
                   Session(guest, MatchSetup{2}, network.add_peer())} {}

    void run(int steps) {
        for (int step = 0; step < steps; ++step) {
            network.advance(tick);
            for (Session& session : sessions) {
                session.hold(0, bytes_of(static_cast<std::uint8_t>(step / 3)));
                session.update(network.now());
            }
        }
    }

    SimNetwork network{1, {.latency = 50ms}};
    std::array<Session, 2> sessions;
};

BOOST_AUTO_TEST_CASE(a_state_for_one_build_refuses_another_build) {
    const auto refusal = [](Field host, Field guest) {
        FieldMatch match(host, guest);
        match.run(60);
        const Session& session = match.sessions[1];
        BOOST_TEST(name_of(session.state()) == (session.reason().empty() ? "playing" : "refused"));
        BOOST_TEST((session.reason().empty() || session.reason_code() == ErrorCode::refused));
        return session.reason();
    };
    BOOST_TEST(refusal({"r17", true}, {"r17", true}) == "");
    BOOST_TEST(refusal({"r17", false}, {"r18", false}) == "");
    const std::string toolchain = *Field("", true).store().required_build();
    const std::string start = "this game's state is for one build, and the build differs: the host has ";
    BOOST_TEST(refusal({"r17", true}, {"", true}) ==
               start + "\"r17, by " + toolchain + "\", you have \"" + toolchain + '"');
    BOOST_TEST(refusal({"r17", false}, {"r17", true}).starts_with(start + "no such state"));
}

BOOST_AUTO_TEST_CASE(a_steady_session_holds_few_copies_of_its_state) {
    Field host("", true);
    Field guest("", true);
    FieldMatch match(host, guest);
    match.run(300);
    // What a hiccup has taken is given back.
    match.network.set_quality(PeerId{2}, PeerId{1}, {.latency = 900ms});
    match.run(300);
    BOOST_TEST(guest.store().memory_size() > 32 * sizeof(Field::State));
    match.network.set_quality({.latency = 50ms});
    match.run(4500);
    BOOST_TEST(match.sessions[1].confirmed_frame().value > 4000U);
    BOOST_TEST(match.sessions[1].stats().rollbacks > 50U);
    for (const Field* game : {&host, &guest}) {
        BOOST_TEST_MESSAGE(game->store().memory_size() / sizeof(Field::State) << " copies");
        BOOST_TEST(game->store().memory_size() <= 32 * sizeof(Field::State));
    }
}

BOOST_AUTO_TEST_CASE(a_desync_in_a_large_struct_names_the_fields_that_either_side_wrote) {
    struct Lake final : Game {
        explicit Lake(std::size_t faulty) : fault(faulty) {
            depths.fill(1);
            attach_struct_for_one_build(store(), "depths", depths);
        }
        [[nodiscard]] GameInfo info() const override { return {.id = "lake"}; }
        void step(const Inputs& /*inputs*/) override {
            depths[0] += 1;
            const Savepoint label(store(), "rain");
            if (store().frame() == Frame{20}) depths[fault] += 0.5;
        }

        std::size_t fault;
        std::array<double, 9000> depths{};
    };
    SimNetwork network(1, {.latency = 50ms});
    Lake host(7);
    Lake guest(8000);
    const SessionSettings settings{.report_folder = ""};
    std::array sessions{Session(host, MatchSetup{2}, network.add_peer(), settings),
                        Session(guest, MatchSetup{2}, network.add_peer(), settings)};
    std::string told;
    for (int step = 0; step < 300; ++step) {
        network.advance(tick);
        for (Session& session : sessions) session.update(network.now());
        for (const Notice& notice : sessions[0].notices()) told += to_string(notice);
    }
    BOOST_TEST(told.find("desync at frame 20\n  depths[7]: 1.5 vs 1\n  depths[8000]: 1 vs 1.5\n  cause: rain") !=
                   std::string::npos,
               told);
}

BOOST_AUTO_TEST_CASE(play_and_a_late_join_make_no_text) {
    ArenaMatch match(Holding::own_object, Bug::none, 3);
    match.settings.delay_frames = 4;
    SimNetwork network(1, {.latency = 40ms});
    match.play_with_a_late_spectator(network);
    BOOST_TEST(match.peers[2].hashes.size() < 100U);
    for (const ArenaMatch::Peer& peer : match.peers) {
        BOOST_TEST(name_of(peer.session->state()) == "finished");
        BOOST_TEST(peer.game.visits == 0);
    }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace lockstow::test
