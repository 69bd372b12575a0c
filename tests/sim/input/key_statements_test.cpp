#include <lockstow/scenario/detail/scenario.hpp>

#include <boost/test/unit_test.hpp>

BOOST_AUTO_TEST_SUITE(key_statements)

using namespace lockstow;
using namespace lockstow::scenario;

/// "passed", or the case's error, or its failure as "expected | actual".
std::string result_of(const Scenario& scenario, const Case& which) {
    const Result<std::optional<Failure>> ran = run_case(scenario, which);
    if (!ran) return ran.error().message;
    return *ran ? (*ran)->expected + " | " + (*ran)->actual : "passed";
}

BOOST_AUTO_TEST_CASE(every_routing_scenario_passes) {
    const Result<Scenario> scenario = Scenario::read(LOCKSTOW_SOURCE_DIR "/tests/scenarios/routing.scn");
    BOOST_REQUIRE(scenario && scenario->cases.size() > 1);
    for (const Case& each : scenario->cases)
        BOOST_TEST(result_of(*scenario, each) == "passed", each.name << ": " << result_of(*scenario, each));
}

BOOST_AUTO_TEST_CASE(wrong_expectations_fail_and_bad_statements_are_errors) {
    const std::pair<const char*, const char*> cases[] = {
        {"keys for hero\nkeys tap e\nexpect keys took = door", "door | knight"},
        {"keys for hero\nkeys tap e -> refused", "refused | ok"},
        {"keys tap x -> refused", "refused | no command"},
        {"keys for hero\nhero consume potion*5\nkeys down q\nwait 9", "ok | refused no_such_stack"},
        {"keys tap e", "s.scn:3: knight's command \"draw-stack sword\": needs an actor"},
        {"keys for hero\nkeys bind player key x \"pres 0\"\nkeys tap x",
         "s.scn:5: player's command \"pres 0\": unknown command"},
        {"keys enable layer dor", "s.scn:3: there is no layer named 'dor'"},
        {"keys dwn e", "the nearest is \"down\""},
        {"keys down", "expected a key"},
        {"expect keys axis sied = 0", "the nearest is \"side\""},
        {"expect keys axis side in knigt = 0", "the nearest is \"knight\""},
        {"expect keys held sipp = false", "the nearest is \"sip\""},
        {"expect keys actions != sipp", "the nearest is \"sip\""},
        {"expect keys took != dor", "the nearest is \"door\""},
        {"keys for hero\nkeys tap e\nexpect keys took != knight", "anything but knight | knight"},
    };
    for (const auto& [lines, wanted] : cases) {
        const Result<Scenario> scenario =
            Scenario::parse(std::string("content \"routing.toml\"\nspawn hero knight\n") + lines,
                            LOCKSTOW_SOURCE_DIR "/tests/scenarios/s.scn");
        const std::string result = result_of(*scenario, scenario->cases.front());
        BOOST_TEST(result.find(wanted) != std::string::npos, lines << " gave " << result);
    }
}

BOOST_AUTO_TEST_SUITE_END()
