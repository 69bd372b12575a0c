#include "workbench.hpp"

BOOST_FIXTURE_TEST_SUITE(recordings_of_rules_version_1, lockstow::test::Workbench)

using lockstow::test::has;

BOOST_AUTO_TEST_CASE(they_open_whole_and_resimulate) {
    for (const std::string name :
         {"v1/scenario.lsr", "v1/cut_short.lsr", "v2/cut_short.lsr", "v1/last_seconds.lsr", "v2/last_seconds.lsr"}) {
        BOOST_TEST_INFO_SCOPE(name);
        const std::string file = LOCKSTOW_SOURCE_DIR "/tests/formats/" + name;
        BOOST_TEST(run(0, {"info", file, "--json"})["rules_version"] == "1");
        std::ostringstream out;
        const int status = lockstow::cli::run(lockstow::cli::program_for<lockstow::RulesGame>(),
                                              {"verify", file, "--resimulate"}, out, out);
        BOOST_TEST(status == 0, out.str());
    }
}

BOOST_AUTO_TEST_SUITE_END()
