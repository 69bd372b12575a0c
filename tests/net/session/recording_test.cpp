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
        BOOST_TEST(!!match.add()->record(path("match.lsr")));
        match.run(1s);
        BOOST_TEST(listing() == (seed == 1 ? "" : "match.lsr "));
        match.start();
        match.run(2s);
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
    BOOST_TEST((replay.end_frame() == host->confirmed_frame()));
    BOOST_TEST(replay.header().metadata.at("map") == "hillside");
    BOOST_TEST((replay.marks().at(0).frame == seen));
    const Result<StateImage> without_the_game = replay.image(replay.end());
    BOOST_TEST((without_the_game && without_the_game->hash == host->confirmed_hash()));
    BOOST_TEST(Replay::from_bytes(host.recording)->complete(), "the earlier recording was finished");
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
