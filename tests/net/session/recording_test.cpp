#include <lockstow/replay/recorder.hpp>
#include <lockstow/replay/verify.hpp>

#include <boost/test/unit_test.hpp>

#include "match.hpp"
#include "scratch_folder.hpp"

BOOST_AUTO_TEST_SUITE(session_recording)

using namespace lockstow;
using namespace lockstow::test;

Replay verified_file(const std::string& path) {
    const Result<Replay> replay = Replay::open(path);
    BOOST_REQUIRE_MESSAGE(!!replay, (replay ? "" : replay.error().message));
    const Result<Verdict> verdict = verify(*replay, Engine{factory_of<Tally>()});
    BOOST_REQUIRE_MESSAGE(verdict && verdict->ok(), (verdict ? verdict->finding : verdict.error().message));
    return *replay;
}

BOOST_FIXTURE_TEST_CASE(a_second_match_keeps_the_first_recording, ScratchFolder) {
    std::vector<Hash> hashes;
    for (const std::uint64_t seed : {1U, 2U}) {
        Match match(2, {50ms}, seed);
        match.defaults.end_frame = Frame{100};
        BOOST_TEST(!!match.add()->record(path("match.lsr")));
        match.run(1s);
        BOOST_TEST(listing() == (seed == 1 ? "" : "match.lsr "));
        match.start();
        match.run(3s);
        BOOST_TEST(!!match[0]->leave());
        hashes.push_back(match[0]->confirmed_hash());
    }
    BOOST_TEST(verified_file(path("match.1.lsr")).last_hash() == hashes[0]);
    BOOST_TEST(verified_file(path("match.lsr")).last_hash() == hashes[1]);
}

BOOST_FIXTURE_TEST_CASE(it_takes_changes_metadata_marks_and_a_flush, ScratchFolder) {
    Match match(2, {100ms});
    match.defaults.delay_frames = 0;
    match.start();
    Machine& host = match[0];
    match.run(1s);
    BOOST_TEST(!!host->record(path("match.lsr"), {.changes = true, .metadata = {{"map", "hillside"}}}));
    match.run(1s);
    const Frame seen = host->frame() - 1;
    BOOST_REQUIRE(seen > host->confirmed_frame());
    host->mark("there");
    match.run(700ms);
    BOOST_TEST(!!host->flush_recording());

    const Replay replay = verified_file(path("match.lsr"));
    BOOST_TEST((replay.end_frame() >= host->confirmed_frame() && replay.end_frame() < host->frame()));
    BOOST_TEST(replay.header().metadata.at("map") == "hillside");
    BOOST_TEST((replay.marks().at(0).frame == seen));
    const Result<StateImage> without_the_game = replay.image(host->confirmed_frame());
    BOOST_TEST((without_the_game && without_the_game->hash == host->confirmed_hash()));
    BOOST_TEST(Replay::from_bytes(host.recording)->complete(), "the earlier recording was finished");
}

BOOST_FIXTURE_TEST_CASE(a_level_that_is_loaded_or_written_before_the_match_is_played_and_replays, ScratchFolder) {
    const MatchSetup setup = Tally::setup(2, InputStyle::commands);
    const auto editor = std::move(*make_game<Tally>(setup));
    editor->scores.edit(Player{1}).gold = 500;
    const Bytes level = editor->store().save();
    for (const std::string_view way : {"as made", "loaded", "written"}) {
        BOOST_TEST_INFO_SCOPE(way);
        SimNetwork network(1, {30ms});
        std::vector<std::unique_ptr<Tally>> games;
        std::vector<Session> sessions;
        for (const char* name : {"host.lsr", "guest.lsr"}) {
            Tally& game = *games.emplace_back(std::move(*make_game<Tally>(setup)));
            if (way == "loaded") BOOST_REQUIRE(!!game.store().load(level));
            if (way == "written") game.scores.edit(Player{1}).gold = 500;
            BOOST_REQUIRE(!!sessions.emplace_back(game, setup, network.add_peer()).record(path(name)));
        }
        for (int ticks = 0; ticks < 60; ++ticks) {
            network.advance(tick);
            for (Session& session : sessions) session.update(network.now());
        }
        for (Session& session : sessions) BOOST_TEST(!!session.leave());
        for (const auto& game : games) BOOST_TEST(game->scores[Player{1}].gold == (way == "as made" ? 0U : 500U));
        BOOST_TEST(verified_file(path("host.lsr")).header().from_snapshot == (way != "as made"));
        BOOST_TEST(verified_file(path("guest.lsr")).frames() > 20U);
    }
}

BOOST_AUTO_TEST_CASE(a_write_just_before_a_recorder_is_in_its_start_and_outlives_a_rollback) {
    const MatchSetup setup = Tally::setup(1, InputStyle::commands);
    const auto game = std::move(*make_game<Tally>(setup));
    game->scores.edit(Player{0}).gold = 500;
    Bytes bytes;
    Recorder recorder(memory_sink(bytes), ReplayHeader::of(*game, setup), game->store());
    const std::array seats{Input{true, {}}};
    game->advance({seats});
    BOOST_REQUIRE(game->store().rewind(Frame{0}));
    game->advance({seats});
    recorder.record({seats});
    BOOST_TEST(!!recorder.finish());
    BOOST_TEST(game->scores[Player{0}].gold == 500U);
    BOOST_TEST(!first_bad_frame(bytes)->has_value());
}

BOOST_AUTO_TEST_CASE(a_full_disk_is_told_at_once_and_play_goes_on) {
    struct Disk final : Sink {
        explicit Disk(int& left) : writes_left(left) {}
        Status write(ByteSpan /*bytes*/) override {
            return --writes_left >= 0 ? Status() : Error{"no space", ErrorCode::io};
        }
        int& writes_left;
    };
    int writes_left = 4;
    Match match(2);
    Machine& host = match.add();
    host->record(std::make_unique<Disk>(writes_left));
    match.start();
    BOOST_REQUIRE(match.run_until([&] { return writes_left < 0; }));
    BOOST_REQUIRE(host.all<RecordingFailed>().size() == 1U);
    BOOST_TEST(to_string(host.all<RecordingFailed>()[0]) == "recording has stopped: no space");
    BOOST_TEST(match.run_until([&] { return host->state() == SessionState::finished; }));
    BOOST_TEST(host.all<RecordingFailed>().size() == 1U);
    BOOST_TEST((host->leave().error().code == ErrorCode::io));
}

BOOST_AUTO_TEST_SUITE_END()
