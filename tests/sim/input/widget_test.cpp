#include "routing.hpp"

BOOST_AUTO_TEST_SUITE(widgets)

using namespace lockstow::input;

struct Screen {
    Router router{{
        .layers = {{.name = "pawn",
                    .role = LayerRole::pawn,
                    .bindings = {on_key("e", "use"), on_key("enter", "jump")}}},
        .widgets = {{.name = "root", .preview = {on_key("f1", "help")}, .bindings = {on_key("enter", "chat")}},
                    {.name = "panel", .bindings = {on_key("enter", "accept"), on_key("e", "blink", false)}},
                    {.name = "button", .bindings = {on_key("f1", "tip")}},
                    {.name = "text", .bindings = {on_key("escape", "cancel"), on_key("*", "type")}}},
    }};

    Screen() { must(router.set_focus({"root", "panel", "button"})); }
};

BOOST_FIXTURE_TEST_CASE(a_key_goes_down_the_focus_path_then_up_then_to_the_game, Screen) {
    BOOST_TEST(seen_by(router, "x") == "root? panel? button? button panel root pawn");
    BOOST_TEST(router.trace("x").taker() == nullptr);
}

BOOST_FIXTURE_TEST_CASE(a_preview_comes_before_the_focused_widget, Screen) {
    BOOST_TEST(seen_by(router, "f1") == "root?");
    BOOST_TEST(strike(router, "f1") == "root//help");
}

BOOST_FIXTURE_TEST_CASE(the_innermost_handler_ends_the_route, Screen) {
    BOOST_TEST(strike(router, "enter") == "panel//accept");
    must(router.set_focus({"root"}));
    BOOST_TEST(strike(router, "enter") == "root//chat");
    must(router.set_focus({}));
    BOOST_TEST(strike(router, "enter") == "pawn//jump");
}

BOOST_FIXTURE_TEST_CASE(the_mode_chooses_widgets_the_stack_or_both, Screen) {
    BOOST_TEST(strike(router, "e") == "panel//blink pawn//use");
    router.set_mode(Mode::ui);
    BOOST_TEST(strike(router, "e") == "panel//blink");
    router.set_mode(Mode::game);
    BOOST_TEST(strike(router, "e") == "pawn//use");
}

BOOST_FIXTURE_TEST_CASE(a_text_box_takes_whatever_its_earlier_handlers_leave, Screen) {
    must(router.set_focus({"root", "text"}));
    BOOST_TEST(strike(router, "e") == "text//type");
    BOOST_TEST(strike(router, "escape") == "text//cancel");
}

BOOST_FIXTURE_TEST_CASE(the_key_that_closes_a_menu_is_not_released_into_the_game, Screen) {
    must(router.bind("pawn", {Source::key, "enter", "land", Trigger::released}));
    router.key_down("enter");
    must(router.set_focus({}));
    router.key_up("enter");
    BOOST_TEST(frames(router) == "panel//accept");
}

BOOST_FIXTURE_TEST_CASE(an_unknown_widget_leaves_the_focus_alone, Screen) {
    BOOST_TEST(router.set_focus({"root", "pane"}).error().message == "there is no widget named 'pane'");
    BOOST_TEST(strike(router, "enter") == "panel//accept");
}

BOOST_FIXTURE_TEST_CASE(a_widget_can_be_redefined_while_focused, Screen) {
    router.define(Widget{.name = "button", .bindings = {on_key("enter", "click")}});
    BOOST_TEST(strike(router, "enter") == "button//click");
}

BOOST_AUTO_TEST_SUITE_END()
