#include "workbench.hpp"

BOOST_FIXTURE_TEST_SUITE(recordings_of_rules_version_1, lockstow::test::Workbench)

using lockstow::test::has;

BOOST_AUTO_TEST_CASE(they_open_whole_and_resimulate) {
    for (const std::string name :
         {"v1/scenario.lsr", "v1/cut_short.lsr", "v2/cut_short.lsr", "v1/last_seconds.lsr", "v2/last_seconds.lsr"}) {
        BOOST_TEST_INFO_SCOPE(name);
        const std::string file = LOCKSTOW_SOURCE_DIR "/tests/formats/" + name;
        BOOST_TEST(run(0, {"info", file, "--json"})["rules_version"] == "1");
        const Run again = run(0, {"verify", file, "--resimulate", "--json"});
        BOOST_TEST(again["frames"] == run(0, {"info", file, "--json"})["frames"]);
    }
}

BOOST_AUTO_TEST_CASE(a_rule_that_has_changed_is_found_at_its_frame) {
    for (const std::string name : {"v1/match.lsr", "v2/match.lsr"}) {
        const std::string file = LOCKSTOW_SOURCE_DIR "/tests/formats/" + name;
        // Another player's gift used to be drawn.
        BOOST_TEST(has(run(1, {"verify", file, "--resimulate"}).text, "frame 90 differs"));
        BOOST_TEST(has(run(0, {"trace", file, "--from", "90", "--to", "90"}).text, "not_drawn reason=gift"));
    }
}

BOOST_AUTO_TEST_SUITE_END()
