#include <lockstow/scenario/rules_game.hpp>
#include <lockstow/sim/input/router.hpp>
#include <lockstow/sim/rules/actor_save.hpp>
#include <lockstow/sim/rules/text/command_text.hpp>

#include "world_fixture.hpp"

BOOST_AUTO_TEST_SUITE(error_code_suite)

using namespace lockstow;
using namespace lockstow::test;

BOOST_AUTO_TEST_CASE(text_that_does_not_parse_is_bad_text) {
    BOOST_CHECK(Content::parse("[item.sword").error().code == ErrorCode::bad_text);
    const World world(armoury());
    BOOST_CHECK(parse_command(world, "spawn hero no_such_kind").error().code == ErrorCode::bad_text);
}

BOOST_AUTO_TEST_CASE(a_damaged_save_is_told_from_a_newer_one) {
    Bytes damaged = ActorSave{}.to_bytes();
    Bytes newer = damaged;
    ++damaged.back();
    ++newer[4];  // The version follows the signature.
    BOOST_CHECK(ActorSave::from_bytes(damaged).error().code == ErrorCode::damaged);
    BOOST_CHECK(ActorSave::from_bytes(newer).error().code == ErrorCode::newer_format);
}

BOOST_AUTO_TEST_CASE(settings_and_names_out_of_range_have_their_codes) {
    RulesSettings settings;
    settings.actors = UINT32_MAX;
    BOOST_CHECK(RulesSettings::from_bytes(settings.to_bytes()).error().code == ErrorCode::over_limit);
    BOOST_CHECK(input::Router().enable_layer("no_such_layer").error().code == ErrorCode::bad_argument);
}

BOOST_AUTO_TEST_SUITE_END()
