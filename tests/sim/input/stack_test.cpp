#include "routing.hpp"

BOOST_AUTO_TEST_SUITE(stack)

using namespace lockstow::input;

struct Courtyard {
    Router router{{
        .contexts = {{.name = "on_foot",
                      .actions = {{"use", "e"}, {"reload", "e", Trigger::hold, 3}, {"jump", "space"}, {"wave", "g"}}}},
        .layers =
            {{.name = "knight",
              .role = LayerRole::pawn,
              .priority = 9,
              .bindings = {on_action("use", "press 0"), on_action("reload"), on_action("jump")}},
             {.name = "player", .role = LayerRole::controller},
             {.name = "castle", .role = LayerRole::level},
             {.name = "horse", .role = LayerRole::pawn, .enabled = false, .bindings = {on_action("jump", "rear")}},
             {.name = "door", .enabled = false, .bindings = {on_action("use", "open")}},
             {.name = "chest", .enabled = false, .bindings = {on_action("use", "loot")}},
             {.name = "hint", .priority = -1, .enabled = false, .bindings = {on_action("use", "fade", false)}},
             {.name = "cutscene",
              .priority = 5,
              .blocking = true,
              .enabled = false,
              .bindings = {on_key("escape", "skip")}}},
    }};
};

BOOST_FIXTURE_TEST_CASE(overlays_come_by_priority_then_recency_before_controller_level_and_pawn, Courtyard) {
    for (const char* name : {"chest", "door", "hint"}) must(router.enable_layer(name));
    BOOST_TEST(seen_by(router, "x") == "door chest hint player castle knight");
    must(router.enable_layer("chest"));
    BOOST_TEST(seen_by(router, "x") == "chest door hint player castle knight");
}

BOOST_FIXTURE_TEST_CASE(a_door_overrides_the_pawn_while_it_is_enabled, Courtyard) {
    must(router.enable_layer("door"));
    BOOST_TEST(strike(router, "e") == "door/use/open");
    BOOST_TEST(strike(router, "space") == "knight/jump/");
    must(router.disable_layer("door"));
    BOOST_TEST(strike(router, "e") == "knight/use/press 0");
}

BOOST_FIXTURE_TEST_CASE(a_binding_consumes_the_key_and_not_just_its_action, Courtyard) {
    must(router.enable_layer("door"));
    router.key_down("e");
    BOOST_TEST(frames(router) == "door/use/open");
    must(router.disable_layer("door"));
    BOOST_TEST(frames(router, 5) == "");
    router.key_up("e");
    router.key_down("e");
    BOOST_TEST(frames(router, 5) == "knight/use/press 0 knight/reload/");
}

BOOST_FIXTURE_TEST_CASE(a_binding_may_leave_the_key_to_those_below, Courtyard) {
    must(router.enable_layer("hint"));
    BOOST_TEST(strike(router, "e") == "hint/use/fade knight/use/press 0");
}

BOOST_FIXTURE_TEST_CASE(a_blocking_layer_hides_everything_below_it, Courtyard) {
    router.key_down("e");
    BOOST_TEST(frames(router) == "knight/use/press 0");
    must(router.enable_layer("cutscene"));
    BOOST_TEST(!router.held("use"));
    BOOST_TEST(frames(router, 5) == "");
    BOOST_TEST(strike(router, "space") == "");
    BOOST_TEST(strike(router, "g") == "");
    BOOST_TEST(strike(router, "escape") == "cutscene//skip");
    must(router.disable_layer("cutscene"));
    BOOST_TEST(router.held("use", "knight"));
    BOOST_TEST(!router.held("use", "player"));
}

BOOST_FIXTURE_TEST_CASE(possessing_a_pawn_replaces_the_one_before, Courtyard) {
    must(router.enable_layer("horse"));
    BOOST_TEST(seen_by(router, "x") == "player castle horse");
    BOOST_TEST(strike(router, "space") == "horse/jump/rear");
}

BOOST_FIXTURE_TEST_CASE(an_action_that_nobody_binds_comes_out_at_the_bottom_once, Courtyard) {
    BOOST_TEST(strike(router, "g") == "/wave/");
    must(router.bind("castle", on_action("wave", "cheer", false)));
    BOOST_TEST(strike(router, "g") == "castle/wave/cheer");
}

BOOST_FIXTURE_TEST_CASE(bindings_come_and_go_at_run_time, Courtyard) {
    must(router.bind("player", on_action("jump", "first")));
    must(router.bind("player", on_action("jump", "second")));
    BOOST_TEST(strike(router, "space") == "player/jump/first player/jump/second");
    must(router.unbind("player", Source::action, "jump"));
    BOOST_TEST(strike(router, "space") == "knight/jump/");
}

BOOST_FIXTURE_TEST_CASE(redefining_a_layer_keeps_its_place, Courtyard) {
    for (const char* name : {"door", "chest"}) must(router.enable_layer(name));
    router.define(Layer{.name = "door"});
    BOOST_TEST(seen_by(router, "x") == "chest door player castle knight");
}

BOOST_FIXTURE_TEST_CASE(unknown_names_are_errors, Courtyard) {
    BOOST_TEST(router.enable_layer("dor").error().message == "there is no layer named 'dor'");
    BOOST_TEST(!router.bind("dor", on_key("e")));
    BOOST_TEST(!router.unbind("dor", Source::key, "e"));
    BOOST_TEST(!router.enable_context("swimming"));
    BOOST_TEST(router.unbind("door", Source::key, "use").error().message ==
               "layer door: there is no bound key named 'use'");
}

BOOST_FIXTURE_TEST_CASE(a_trace_tells_who_saw_and_who_took_and_fires_nothing, Courtyard) {
    must(router.enable_layer("hint"));
    BOOST_TEST(to_string(router.trace("E")) ==
               "E (on_foot.use, on_foot.reload): layer hint used, layer player passed, layer castle passed, layer "
               "knight took");
    BOOST_TEST(frames(router) == "");
    must(router.enable_layer("cutscene"));
    BOOST_TEST(to_string(router.key_down("x")) == "x: layer cutscene blocked");
    BOOST_TEST(to_string(router.key_down("x")) == "x: already down");
    router.set_mode(Mode::ui);
    BOOST_TEST(to_string(router.trace("e")) == "e: nobody saw it");
}

BOOST_AUTO_TEST_SUITE_END()
