#include "routing.hpp"

BOOST_AUTO_TEST_SUITE(contexts)

using namespace lockstow::input;
using lockstow::Fixed;

struct Pad {
    Router router{{.contexts = {
                       {.name = "driving",
                        .priority = 1,
                        .enabled = false,
                        .actions = {{"exit", "e"},
                                    {"stop", "e", Trigger::released},
                                    {.action = "honk", .key = "h", .consume = false}},
                        .axes = {{"steer", "left_x"}}},
                       {.name = "on_foot",
                        .actions = {{"use", "e"},
                                    {"hello", "h"},
                                    {"honk", "h"},
                                    {"throw", "g", Trigger::released},
                                    {"reload", "r", Trigger::tap, 3},
                                    {"holster", "r", Trigger::hold, 3}},
                        .axes = {{"side", "d"},
                                 {"side", "right"},
                                 {"side", "a", Fixed::from_int(-1)},
                                 {"side", "left_x", Fixed::from_int(2), Fixed::from_ratio(1, 4)}}},
                   }}};

    std::string side() const { return to_string(router.axis("side")); }
};

BOOST_FIXTURE_TEST_CASE(the_highest_context_that_maps_a_key_hides_it_from_the_rest, Pad) {
    must(router.enable_context("driving"));
    BOOST_TEST(strike(router, "e") == "/exit/ /stop/");
    BOOST_TEST(strike(router, "g") == "/throw/");
    BOOST_TEST(strike(router, "h") == "/honk/ /hello/");
    router.define(Context{.name = "low", .actions = {{"crawl", "e"}}});
    BOOST_TEST(strike(router, "e") == "/exit/ /stop/");
    must(router.disable_context("driving"));
    BOOST_TEST(strike(router, "e") == "/crawl/");
}

BOOST_FIXTURE_TEST_CASE(pressed_and_released_fire_once_in_their_frames, Pad) {
    router.key_down("e");
    router.key_down("g");
    BOOST_TEST(frames(router) == "/use/");
    router.key_down("e");
    BOOST_TEST(frames(router, 40) == "");
    router.key_up("g");
    router.key_up("g");
    BOOST_TEST(frames(router) == "/throw/");
}

BOOST_FIXTURE_TEST_CASE(a_key_is_a_tap_until_the_frame_in_which_it_is_a_hold, Pad) {
    router.key_down("r");
    BOOST_TEST(frames(router, 2) == "");
    router.key_up("r");
    BOOST_TEST(frames(router) == "/reload/");

    router.key_down("r");
    BOOST_TEST(frames(router, 2) == "");
    BOOST_TEST(frames(router) == "/holster/");
    router.key_up("r");
    BOOST_TEST(frames(router) == "");

    router.key_down("r");
    BOOST_TEST(frames(router, 20) == "/holster/");
}

BOOST_FIXTURE_TEST_CASE(a_key_held_across_a_change_of_context_is_ignored_until_released, Pad) {
    for (const char* key : {"e", "r", "d"}) router.key_down(key);
    BOOST_TEST(frames(router) == "/use/");
    must(router.enable_context("driving"));
    router.key_down("e");
    BOOST_TEST(side() == "0");
    BOOST_TEST(frames(router, 5) == "");
    router.key_up("e");
    BOOST_TEST(frames(router) == "");
    router.key_down("e");
    BOOST_TEST(frames(router) == "/exit/");
    must(router.disable_context("driving"));
    must(router.enable_context("driving"));
    router.key_up("e");
    BOOST_TEST(frames(router) == "");
}

BOOST_FIXTURE_TEST_CASE(asking_for_the_contexts_as_they_are_is_no_change, Pad) {
    router.key_down("d");
    must(router.enable_context("on_foot"));
    must(router.disable_context("driving"));
    BOOST_TEST(side() == "1");
}

BOOST_FIXTURE_TEST_CASE(opposite_keys_cancel_and_like_keys_do_not_double, Pad) {
    router.key_down("d");
    router.key_down("right");
    BOOST_TEST(side() == "1");
    router.key_down("a");
    BOOST_TEST(side() == "0");
    router.key_up("d");
    router.key_up("right");
    BOOST_TEST(side() == "-1");
    BOOST_TEST(frames(router) == "");
}

BOOST_FIXTURE_TEST_CASE(a_stick_is_clamped_scaled_and_rises_from_its_dead_zone, Pad) {
    router.move_stick("left_x", Fixed::from_ratio(1, 5));
    BOOST_TEST(side() == "0");
    router.move_stick("left_x", Fixed::from_ratio(-5, 8));
    BOOST_TEST(side() == "-1");
    router.move_stick("left_x", Fixed::from_int(7));
    BOOST_TEST(side() == "2");
    must(router.enable_context("driving"));
    BOOST_TEST(side() == "0");
    BOOST_TEST(to_string(router.axis("steer")) == "1");
}

BOOST_FIXTURE_TEST_CASE(axes_go_through_the_stack_and_the_mode, Pad) {
    router.define(Layer{.name = "pawn", .role = LayerRole::pawn, .bindings = {{Source::axis, "side"}}});
    router.move_stick("left_x", Fixed::from_int(1));
    BOOST_TEST(to_string(router.axis("side", "pawn")) == "2");
    router.define(Layer{.name = "turret", .bindings = {{Source::axis, "side"}}});
    BOOST_TEST(to_string(router.axis("side", "pawn")) == "0");
    BOOST_TEST(to_string(router.axis("side", "turret")) == "2");
    router.set_mode(Mode::ui);
    BOOST_TEST(side() == "0");
}

BOOST_FIXTURE_TEST_CASE(losing_the_window_releases_keys_without_tapping, Pad) {
    for (const char* key : {"g", "r", "d"}) router.key_down(key);
    router.release_all();
    BOOST_TEST(frames(router, 5) == "/throw/");
    BOOST_TEST(side() == "0");
}

BOOST_FIXTURE_TEST_CASE(a_key_can_be_rebound_at_run_time, Pad) {
    Context context = router.map().contexts.back();
    context.actions.front().key = "f";
    router.define(context);
    BOOST_TEST(strike(router, "e") == "");
    BOOST_TEST(strike(router, "F") == "/use/");
}

BOOST_AUTO_TEST_SUITE_END()
