#include <lockstow/replay/bisect.hpp>
#include <lockstow/replay/verify.hpp>
#include <lockstow/scenario/detail/scenario.hpp>

#include "derby.hpp"
#include "frozen.hpp"

// What the files of `v5` hold that no earlier ones do. replays_test.cpp reads each of its replays whole.

BOOST_AUTO_TEST_SUITE(frozen_endings_and_reports)

using namespace lockstow;
using namespace lockstow::test;

BOOST_AUTO_TEST_CASE(a_replay_keeps_its_result_and_its_exact_frame_rate) {
    const Bytes whole = frozen_bytes("v5/derby.lsr");
    // Without its last byte the file has no index, and the result comes from its own chunk.
    for (const Bytes& bytes : {whole, Bytes(whole.begin(), whole.end() - 1)}) {
        const Replay replay = opened(Replay::from_bytes(bytes));
        BOOST_TEST(replay.complete() == (bytes == whole));
        BOOST_CHECK(replay.result() == MatchResult::won_by(Player{1}, 102));
        BOOST_CHECK((replay.header().game.exact_rate == FrameRate{60000, 1001}));
        const Verdict verdict = opened(verify(replay, Engine{factory_of<Derby>()}));
        BOOST_TEST((verdict.ok() && verdict.frames == 34U), verdict.finding);
    }
}

BOOST_AUTO_TEST_CASE(a_desync_report_gives_its_frame_field_and_cause) {
    const Divergence found =
        opened(bisect(opened(Replay::open(frozen_path("v5/desync-a.lsr"))),
                      opened(Replay::open(frozen_path("v5/desync-b.lsr"))), Engine{factory_of<Derby>()}));
    BOOST_TEST(found.frame.value == 7U);
    BOOST_REQUIRE(found.fields.size() == 1U);
    BOOST_TEST(found.fields[0].path == "horses[1].paces");
    BOOST_CHECK(found.fields[0].a == "24" && found.fields[0].b == "29" && found.cause() == "galloping");
}

BOOST_AUTO_TEST_CASE(state_that_was_described_from_c_and_csharp_keeps_its_names) {
    const Replay paddles = opened(Replay::open(frozen_path("v5/from_c.lsr")));
    BOOST_TEST(opened(paddles.image(paddles.end())).fields.at("court.paddles[1].y") == "226");
    const Replay chase = opened(Replay::open(frozen_path("v5/from_csharp.lsr")));
    BOOST_TEST(opened(chase.image(chase.end())).fields.at("field.runners[0].position.x") == "-6.18663");
    BOOST_CHECK(chase.result() == MatchResult::won_by(Player{0}));
}

BOOST_AUTO_TEST_CASE(content_in_several_files_means_what_it_did_and_its_scenario_still_passes) {
    Bytes texts;
    for (const std::string name : {"content.toml", "parts/items.toml", "parts/keys.toml", "tour.scn"}) {
        const Bytes text = frozen_bytes("v5/" + name);
        texts.insert(texts.end(), text.begin(), text.end());
    }
    BOOST_TEST(hash_to_string(hash_bytes(texts)) == "d13e0947c293dcc4");

    // The recording holds the same content, as it was merged at the time.
    const ContentPtr content = opened(Content::read(frozen_path("v5/content.toml")));
    const Replay dealings = opened(Replay::open(frozen_path("v5/dealings.lsr")));
    BOOST_TEST(opened(Content::parse(dealings.header().setup.content))->to_toml() == content->to_toml());
    const auto* const name = content->display(id_of<ItemId>("gold"), "name.fr");
    BOOST_CHECK(name != nullptr && std::get<std::string>(*name) == "Or");

    const scenario::Scenario tour = opened(scenario::Scenario::read(frozen_path("v5/tour.scn")));
    BOOST_TEST(tour.cases.size() == 3U);
    for (const scenario::Case& each : tour.cases) {
        const std::optional<scenario::Failure> failure = opened(run_case(tour, each));
        BOOST_TEST(!failure, (failure ? failure->print() : ""));
    }
}

BOOST_AUTO_TEST_SUITE_END()
