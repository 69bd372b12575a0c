#include <lockstow/net/desync_check.hpp>
#include <lockstow/net/detail/desync/evidence.hpp>
#include <lockstow/replay/reader.hpp>

#include <filesystem>

#include "arena_match.hpp"
#include "match.hpp"

namespace lockstow::test {

BOOST_AUTO_TEST_SUITE(finding)

void play_out(ArenaMatch& match) {
    SimNetwork network(1, {.latency = 20ms});
    while (match.connected < match.peers.size()) match.connect(network.add_peer());
    while (match.step() && match.steps < 1000) network.advance(tick);
    for (int step = 0; step < 30; ++step, match.step()) network.advance(tick);
}

bool has(const std::string& text, std::string_view part) { return text.find(part) != std::string::npos; }

/// A folder for reports, which goes with the test.
struct ReportFolder {
    ReportFolder() { std::filesystem::create_directory(folder); }
    ~ReportFolder() { std::filesystem::remove_all(folder); }

    std::string folder = "finding_reports";
};

BOOST_FIXTURE_TEST_CASE(different_builds_are_named_in_the_notice_and_the_report, ReportFolder) {
    ArenaMatch match(Holding::cereal, Bug::other_constant);
    match.settings.report_folder = folder;
    match.peers[0].game.about.build = "r17";
    match.peers[1].game.about.build = "r18";
    play_out(match);
    match.expect_blame(DesyncFinding::different_builds);
    const Desync& desync = match.peers[1].desyncs[0];
    BOOST_TEST(desync.explanation.ends_with(R"(their builds differ: "r18" vs "r17".)"), desync.explanation);
    const Result<Replay> other = Replay::open(desync.report_files.at(1));
    BOOST_TEST(other->header().game.build == "r17");
    BOOST_TEST(has(other->header().metadata.at("lockstow.desync"), "Side b ran the frame again and got the same"));
}

BOOST_AUTO_TEST_CASE(builds_that_have_no_name_are_not_called_the_same) {
    for (const std::string build : {"", "r17"}) {
        ArenaMatch match(Holding::table, Bug::other_constant);
        for (ArenaMatch::Peer& peer : match.peers) peer.game.about.build = build;
        play_out(match);
        match.expect_blame(DesyncFinding::machine_or_peer);
        BOOST_TEST(has(match.peers[0].desyncs[0].explanation, "the builds may differ") == build.empty());
    }
}

BOOST_FIXTURE_TEST_CASE(state_outside_the_store_is_told_from_a_different_build, ReportFolder) {
    ArenaMatch match(Holding::own_object, Bug::member_left_out);
    match.settings.report_folder = folder;
    match.peers[1].game.about.build = "r18";
    play_out(match);
    match.expect_blame(DesyncFinding::outside_store);
    for (const std::string& file : match.peers[0].desyncs[0].report_files) {
        BOOST_TEST(has(Replay::open(file)->header().metadata.at("lockstow.desync"), "state lies outside the store"));
    }
    BOOST_TEST(match.peers[0].desyncs[0].report_files.size() == 2U);
}

BOOST_AUTO_TEST_CASE(bytes_without_a_name_are_given_by_offset_with_both_values_and_their_system) {
    for (const Holding holding : partial_holdings) {
        ArenaMatch match(holding, Bug::other_constant);
        play_out(match);
        match.expect_blame(DesyncFinding::machine_or_peer);
        const FieldDifference& field = match.peers[0].desyncs[0].fields[0];
        BOOST_TEST((field.place.object == "fight" && field.place.offset == 4 && field.place.size == 4));
        // 995 and 994
        BOOST_TEST(*field.a == "e3 03 00 00");
        BOOST_TEST(*field.b == "e2 03 00 00");

        ArenaMatch unrepeatable(holding, Bug::counter_left_out);
        play_out(unrepeatable);
        unrepeatable.expect_blame(DesyncFinding::outside_store);
    }
}

BOOST_AUTO_TEST_CASE(a_frame_that_never_comes_out_the_same_names_its_system_and_leaves_the_store_alone) {
    for (const Holding holding : holdings) {
        Arena game(holding, Bug::counter_left_out, 0);
        Store& store = game.store();
        const std::array<Input, 1> inputs{Input{true, as_bytes("x")}};
        std::vector<Hash> hashes;
        while (hashes.size() < 10) hashes.push_back(game.advance({inputs}));
        const Bytes state = store.save();
        const StateImage before = store.image(Frame{4});

        const net::FrameEvidence evidence =
            net::examine_frame(game, before, StoredFrame::of(store, Frame{4}, {inputs}));
        BOOST_TEST(name_of(evidence.side.rerun) == "other result");
        StateImage after = before;
        BOOST_REQUIRE(after.apply(evidence.frame.changes));
        const Naming naming;
        BOOST_TEST(diff_states(after, store.image(Frame{5}), naming, naming).empty());
        std::map<std::string, std::string> causes;
        for (const FieldDifference& field : diff_states(before, after, naming, naming)) {
            causes[field.path] = last_writer(evidence.frame.changes, before.schema, field.place).value_or("");
        }
        BOOST_TEST(causes[game.health_path()] == "combat");

        BOOST_TEST((store.save() == state));
        for (Frame frame{9}; frame.value > 0; frame = frame - 1) {
            BOOST_TEST(store.hash_of(frame) == hashes[frame.value]);
            BOOST_REQUIRE(store.rewind(frame));
            BOOST_TEST(store.hash_from_scratch() == hashes[frame.value - 1]);
        }
    }
}

BOOST_AUTO_TEST_CASE(another_result_on_running_again_reaches_no_event_hash_or_recording) {
    Match match(3);
    match.defaults.policy.on_desync = OnDesync::resynchronise;
    match.defaults.prediction_frames = 0;
    match.start();
    Tally& host = *match[0].game;
    host.fault = Frame{100};
    std::uint32_t runs_after_it_was_final = 0;
    for (Machine& machine : match.machines) {
        // In lockstep, nothing else runs a frame twice.
        machine.game->after_step = [&, next = machine->frame()](Tally& game) mutable {
            if (game.store().frame() >= next) {
                next = game.store().frame() + 1;
                return;
            }
            game.scores.edit(Player{1}).gold = ++runs_after_it_was_final;
            game.store().emit(Tally::Counted{0xFFFF, 0});
        };
    }
    BOOST_TEST(match.finish() == "");
    BOOST_TEST(runs_after_it_was_final >= 3U);
    for (Machine& machine : match.machines) {
        BOOST_TEST_REQUIRE(machine.all<Desync>().size() == 1U);
        BOOST_TEST(name_of(machine.all<Desync>()[0].finding) == "outside the store");
        BOOST_TEST(machine.all<Desync>()[0].cause == "windfall");
        BOOST_TEST(machine.game->scores[Player{1}].gold == 0U);
        BOOST_TEST(std::count(machine.confirmed_commands.begin(), machine.confirmed_commands.end(), 0xFFFFU) == 0);
    }
}

BOOST_AUTO_TEST_CASE(a_late_spectator_learns_of_state_outside_the_store_without_moving_the_hosts) {
    ArenaMatch match(Holding::cereal, Bug::counter_left_out, 3);
    match.settings.prediction_frames = 0;
    match.settings.delay_frames = 6;
    SimNetwork network(1, {.latency = 40ms});
    match.play_with_a_late_spectator(network);
    BOOST_TEST(name_of(match.peers[1].session->state()) == "finished");
    const Desync& desync = match.peers[2].desyncs.at(0);
    BOOST_TEST(desync.fields.at(0).path == "fight.health");
    BOOST_TEST(desync.cause == "combat");
    BOOST_TEST(name_of(desync.finding) == "outside the store");
    BOOST_TEST(name_of(desync.sides[1].rerun) == "not run");
}

BOOST_FIXTURE_TEST_CASE(a_desync_check_gives_causes_and_reports_and_makes_no_text_before, ReportFolder) {
    for (const Holding holding : holdings) {
        std::array<Arena, 2> games{Arena(holding, Bug::other_constant, 0), Arena(holding, Bug::other_constant, 1)};
        std::array<DesyncCheck, 2> checks{DesyncCheck(games[0], {}, PeerId{1}, {PeerId{2}}, folder),
                                          DesyncCheck(games[1], {}, PeerId{2}, {PeerId{1}}, folder)};
        const int visits = games[0].visits;
        const std::array<Input, 1> inputs{Input{true, as_bytes("x")}};
        std::vector<Desync> found;
        for (Frame frame; frame < Arena::clash + 10; ++frame) {
            if (frame == Arena::clash) BOOST_TEST(games[0].visits == visits);
            for (std::size_t own = 0; own < 2; ++own) {
                games[own].advance({inputs});
                checks[own].record({inputs});
                checks[own].confirm(frame - std::min(frame.value, 3U));
                const Bytes message = checks[1 - own].message_for(PeerId{own + 1});
                if (auto desync = checks[own].receive(PeerId{2 - own}, message)) found.push_back(*desync);
            }
        }
        BOOST_TEST_REQUIRE(found.size() == 2U);
        const Desync& desync = found[0];
        BOOST_TEST(desync.fields.at(0).path == games[0].health_path());
        BOOST_TEST(desync.cause == "combat");
        BOOST_TEST(name_of(desync.finding) == "machine or peer");

        Arena loaded(holding, Bug::none, 0);
        const Result<Replay> report = Replay::open(desync.report_files.at(0));
        BOOST_REQUIRE(loaded.store().load(report->image(Arena::clash)->to_snapshot()));
        BOOST_TEST(loaded.store().hash() == games[0].store().hash_of(Arena::clash - 1));
    }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace lockstow::test
