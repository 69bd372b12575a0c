#include <lockstow/sim/rules/detail/parsing/toml_node.hpp>

#include "workbench.hpp"

BOOST_FIXTURE_TEST_SUITE(content_in_several_files, lockstow::test::Workbench)

using namespace lockstow;
using test::has;

BOOST_AUTO_TEST_CASE(includes_are_relative_sorted_and_read_once) {
    std::filesystem::create_directories(path_of(path("parts/deep")));
    write("parts/b.toml", "[layer.b]\n[item.axe]\nlike = 'sword'");
    write("parts/a.toml", "include = ['../items.toml']\n[layer.a]");
    write("parts/Z.toml", "format = 1\n[layer.z]");
    write("parts/.a.toml", "not TOML");
    write("parts/a.toml~", "not TOML");
    write("parts/deep/c.toml", "[layer.c]");
    write("items.toml", "format = 1\n[item.sword]\nweight = 3");
    const std::string main =
        write("main.toml", "include = ['parts/*.toml', 'p*/*/c.toml', 'items.toml', 'm*.toml']\n[layer.last]");
    const Result<ContentPtr> content = Content::read(main);
    BOOST_REQUIRE_MESSAGE(content, content.error().message);
    std::string order;
    for (const input::Layer& layer : (*content)->spec().input.layers) order += layer.name + ' ';
    BOOST_TEST(order == "z a b c last ");
    BOOST_TEST((*content)->spec().items.at("axe").weight.thousandths == 3000U);
    BOOST_TEST((*Content::parse(*Content::read_text(main)))->to_toml() == (*content)->to_toml());
    BOOST_TEST(*Content::read_text(path("items.toml")) == read("items.toml"));
}

BOOST_AUTO_TEST_CASE(a_mistake_names_its_own_file_and_line) {
    const std::string main = write("main.toml", "include = [\n'part.toml']\nframes_per_second = 30\n[item.a]");
    const std::string part = path("part.toml");
    const auto error_with = [&](const std::string& text) {
        write("part.toml", text);
        return run(2, {"check", main}).text;
    };
    BOOST_TEST(has(run(2, {"check", main}).text, main + ":2: include: " + part + ": "));
    BOOST_TEST(has(error_with("\n[item.A]"), main + ":4: item.a: is also defined at " + part + ":2"));
    BOOST_TEST(
        has(error_with("frames_per_second = 20"), main + ":3: frames_per_second: is also defined at " + part + ":1"));
    BOOST_TEST(has(error_with("[item.b]\nwieght = 1"), part + ":2: item.b.wieght: unknown key"));
    BOOST_TEST(has(error_with("\n\n[item"), part + ":3: "));
    BOOST_TEST(has(error_with("include = ['./main.toml']"), "includes this file, so they form a circle"));
    BOOST_TEST(has(error_with("include = 'x.toml'"), part + ":1: include: expected a list"));
    BOOST_TEST(has(error_with("include = ['nowhere/*.toml']"), "cannot list"));
    write("part.toml", "include = ['*.tmol']");
    BOOST_TEST(has(run(0, {"check", main}).text, "warning: " + part + ":1: include: no file matches"));
}

BOOST_AUTO_TEST_CASE(text_from_a_peer_or_a_recording_reads_no_file) {
    const std::string toml = "include = ['" + path("armoury.toml") + "']";
    BOOST_TEST(has(Content::parse(toml).error().message, "only content that is read from a file"));
    BOOST_TEST(
        has(run(2, {"run", scenario("s.scn", "set " + toml + "\nspawn a knight")}).text, "only content that is"));
}

BOOST_AUTO_TEST_CASE(recordings_hold_the_merged_text) {
    const std::string main = write("main.toml", "include = ['armoury.toml']\n[item.rapier]\nlike = 'sword'");
    const std::string story = write("s.scn", "content \"main.toml\"\nspawn a knight\na give rapier\n");
    run(2, {"run", story, "--record", path("armoury.toml")});
    run(0, {"run", story, "--record", path("story.lsr")});
    run(0, {"generate", "--content", main, "--actors", "2", "--frames", "20", "-o", path("random.lsr")});
    std::filesystem::remove(path_of(path("armoury.toml")));
    run(0, {"verify", path("story.lsr")});
    run(0, {"verify", path("random.lsr")});
}

BOOST_AUTO_TEST_CASE(a_scenario_warns_of_a_trait_that_no_item_declares) {
    const std::string file = scenario(
        "s.scn",
        "set item.sword.traits.edge = 1\nspawn a knight\na give sword with edge=2\na give sword with egde=2\n");
    BOOST_TEST(run(0, {"run", file})
                   .text.starts_with("warning: " + file +
                                     R"(:5: no item declares this: unknown trait "egde"; the nearest is "edge")"
                                     "\npass"));
}

BOOST_AUTO_TEST_CASE(a_scenario_warns_of_a_stat_that_looks_misspelt) {
    const auto output_of = [&](const std::string& line) {
        return run(0, {"run", scenario("s.scn", "spawn a knight\n" + line)}).text;
    };
    for (const char* line :
         {"expect a stat armro = 0", "a set-stat armro 2", "expect events exclude stat_changed stat=armro"}) {
        BOOST_TEST(has(output_of(line), R"(:3: no item declares this: unknown stat "armro"; the nearest is "armor")"),
                   line);
    }
    BOOST_TEST(output_of("a set-stat wisdom 2\nexpect a stat wisdom = 2\nexpect a stat armor = 0").starts_with("pass"));
}

namespace {

using content::TomlNode;

/// Whether a value meets a schema, for the keywords that `lockstow schema` uses.
bool meets(const TomlNode& value, const cli::Json& schema) {
    const auto given = [&](std::string_view keyword) { return schema[keyword].dump() != "null"; };
    const auto any_of = [&](std::string_view keyword, const auto& test) {
        return std::any_of(schema[keyword].elements().begin(), schema[keyword].elements().end(), test);
    };
    if (!schema["anyOf"].elements().empty())
        return any_of("anyOf", [&](const cli::Json& form) { return meets(value, form); });
    if (given("enum") &&
        !any_of("enum", [&](const cli::Json& name) { return name.dump() == cli::Json(value.text).dump(); }))
        return false;
    const std::string type = schema["type"].dump();
    const auto within = [&](const std::string& number, std::string_view least, std::string_view most) {
        return (!given(least) || std::stod(number) >= std::stod(schema[least].dump())) &&
               (!given(most) || std::stod(number) <= std::stod(schema[most].dump()));
    };
    const auto all_children = [&](const auto& test) {
        return std::all_of(value.children.begin(), value.children.end(), test);
    };
    switch (value.kind) {
        case TomlNode::Kind::flag: return type == R"("boolean")";
        case TomlNode::Kind::whole:
        case TomlNode::Kind::decimal:
            return (type == R"("number")" || (type == R"("integer")" && value.kind == TomlNode::Kind::whole)) &&
                   within(value.text, "minimum", "maximum");
        case TomlNode::Kind::list:
            return type == R"("array")" && within(std::to_string(value.children.size()), "minItems", "maxItems") &&
                   all_children([&](const TomlNode& element) { return meets(element, schema["items"]); });
        case TomlNode::Kind::table:
            return type == R"("object")" && all_children([&](const TomlNode& member) {
                       const cli::Json& own = schema["properties"][member.key];
                       const cli::Json& used = own.value().index() != 0 ? own : schema["additionalProperties"];
                       return used.value().index() == 0 || meets(member, used);
                   });
        default: return type == R"("string")";
    }
}

}  // namespace

BOOST_AUTO_TEST_CASE(the_schema_takes_every_example_and_refuses_what_the_parser_does) {
    const cli::Json schema = run(0, {"schema"}).json();
    const auto taken = [&](const std::string& toml) {
        return meets(*content::parse_toml({toml, "c.toml"}, 0), schema);
    };
    int examples = 0;
    for (const char* folder : {LOCKSTOW_SOURCE_DIR "/tools/examples", LOCKSTOW_SOURCE_DIR "/tests/scenarios"}) {
        for (const auto& entry : std::filesystem::recursive_directory_iterator(path_of(folder))) {
            if (entry.path().extension() != ".toml") continue;
            BOOST_TEST(taken(*read_whole_file(utf8_of(entry.path()))), utf8_of(entry.path()));
            ++examples;
        }
    }
    BOOST_TEST(examples >= 9);
    BOOST_TEST(
        taken("include = ['a']\nitem.a = { like = 'b', display.name.fr = 'x', equip.stats = { a = 1, b = 't' } }"));
    for (const char* bad : {"item.a.wieght = 1", "item.a.max_stack = 0", "item.a.max_stack = 1.5", "item.a.size = [1]",
                            "item.a.forbids = ['x']", "item.a.data.x = [1]", "item.a.traits.t.whole = 1",
                            "container.c.slots = [{ nmae = 'a' }]", "container.c.accepts = { some = [] }",
                            "loot.a.entries = [{ count = 0 }]", "layer.a.bindings = [{ key = 1 }]"}) {
        BOOST_TEST((!taken(bad) && !Content::parse(bad)), bad);
    }
    BOOST_TEST(schema["properties"]["item"]["additionalProperties"]["properties"]["max_stack"]["default"].dump() ==
               "1");
}

BOOST_AUTO_TEST_SUITE_END()
