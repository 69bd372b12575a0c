#include <lockstow/sim/rules/content/content.hpp>

#include "routing.hpp"

BOOST_AUTO_TEST_SUITE(input_tables)

using namespace lockstow;
using namespace lockstow::input;

constexpr std::string_view every_key = R"(
[context.Zebra]
priority = -3
enabled = false
actions = [{ action = "Use", key = "E", trigger = "hold", frames = 20, consume = false }]
axes = [{ axis = "side", key = "[", scale = -0.5, dead_zone = 0.25, consume = false }]

[context.aardvark]

[layer.door]
priority = 2
blocking = true
enabled = false
bindings = [{ action = "use", command = "press 0" }, { axis = "side", consume = false }]

[layer.body]
role = "pawn"
[[layer.body.bindings]]
key = "q"
trigger = "tap"
frames = 4

[widget.chat]
preview = [{ key = "escape", trigger = "released" }]
bindings = [{ key = "*" }]
)";

InputMap map_in(std::string_view toml) {
    const Result<ContentPtr> content = Content::parse(toml);
    BOOST_REQUIRE_MESSAGE(content, content.error().message);
    return (*content)->spec().input;
}

ContentReport report_on(std::string_view toml) { return Content::check(std::array{ContentText{toml, "k.toml"}}); }

BOOST_AUTO_TEST_CASE(every_key_is_read_in_the_order_written_and_written_back) {
    const InputMap expected{
        .contexts = {{"zebra",
                      -3,
                      false,
                      {{"use", "e", Trigger::hold, 20, false}},
                      {{"side", "[", Fixed::from_ratio(-1, 2), Fixed::from_ratio(1, 4), false}}},
                     {"aardvark"}},
        .layers = {{"door",
                    LayerRole::overlay,
                    2,
                    true,
                    false,
                    {on_action("use", "press 0"), {.source = Source::axis, .name = "side", .consume = false}}},
                   {.name = "body", .role = LayerRole::pawn, .bindings = {{Source::key, "q", "", Trigger::tap, 4}}}},
        .widgets = {{"chat", {{Source::key, "escape", "", Trigger::released}}, {on_key("*")}}},
    };
    BOOST_CHECK(map_in(every_key) == expected);
    const Result<ContentPtr> built = Content::build({.input = expected});
    BOOST_REQUIRE_MESSAGE(built, built.error().message);
    BOOST_CHECK(map_in((*built)->to_toml()) == expected);
}

BOOST_AUTO_TEST_CASE(mistakes_are_named_with_their_line) {
    const std::pair<const char*, const char*> cases[] = {
        {"[context.a]\nactions = [{ key = 'e' }]", "context.a.actions: needs action"},
        {"[context.a]\nactions = [{ action = 'x', key = '*' }]", "only a binding can stand for every key"},
        {"[context.a]\nactions = [{ action = 'x', key = '' }]", "is not a key's name"},
        {"[context.a]\nactions = [{ action = 'x', key = 'e', frames = 3 }]", "is only for trigger"},
        {"[context.a]\nactions = [{ action = 'x', key = 'e', trigger = 'held' }]", "the nearest is \"hold\""},
        {"[context.a]\naxes = [{ axis = 'x', key = 'e', dead_zone = 1 }]", "from 0 to under 1"},
        {"[layer.a]\nbindings = [{ action = 'jmp' }]\n[context.a]\nactions = [{ action = 'jump', key = 'e' }]",
         R"(unknown action "jmp"; the nearest is "jump")"},
        {"[layer.a]\nbindings = [{ axis = 'x' }]", "unknown axis"},
        {"[layer.a]\nbindings = [{ command = 'press 0' }]", "exactly one of"},
        {"[layer.a]\nbindings = [{ key = 'e', action = 'x' }]", "exactly one of"},
        {"[layer.a]\nbindings = [{ action = 'x', trigger = 'tap' }]", "is only for a key"},
        {"[layer.a]\nbindings = [{ axis = 'x', command = 'press 0' }]", "fires no command"},
        {"[layer.a]\npriority = 1\nrole = 'pawn'", "is only for role"},
        {"layer.a.role = 'pawn'\nlayer.b.role = 'pawn'", "\"a\" is the enabled pawn already"},
        {"[widget.a]\npreview = [{ action = 'x' }]", "so it needs a key"},
    };
    for (const auto& [toml, cause] : cases) {
        const std::string message = report_on(toml).result().error().message;
        BOOST_TEST((message.starts_with("k.toml:2: ") && message.find(cause) != std::string::npos),
                   toml << " gave " << message);
    }
}

BOOST_AUTO_TEST_CASE(a_command_that_the_rules_do_not_know_is_a_warning) {
    BOOST_TEST(report_on(every_key).warnings.empty());
    const ContentReport report = report_on("[widget.a]\npreview = [{ key = 'e', command = 'pres 0' }]");
    BOOST_TEST(report.errors.empty());
    BOOST_REQUIRE_EQUAL(report.warnings.size(), 1U);
    BOOST_TEST(report.warnings[0] ==
               R"(k.toml:2: widget.a.preview.command: unknown command "pres"; the nearest is "press")");
}

BOOST_AUTO_TEST_SUITE_END()
