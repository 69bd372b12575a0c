#include <lockstow/sim/rules/content/content.hpp>

#include <boost/test/unit_test.hpp>

#include <unordered_map>

BOOST_AUTO_TEST_SUITE(content_files)

using namespace lockstow;

namespace {

ContentPtr parsed(const std::string& toml) {
    const Result<ContentPtr> content = Content::parse(toml, "c.toml");
    BOOST_REQUIRE_MESSAGE(content, content.error().message);
    return *content;
}

std::string error_of(const std::string& toml) { return Content::parse(toml, "c.toml").error().message; }

ContentReport merged(const std::string& toml, const std::string& edit) {
    return Content::check(std::array{ContentText{toml, "c.toml"}, ContentText{edit, "s.scn", 7}});
}

std::string warnings_of(const std::string& toml) {
    const ContentReport report = merged(toml, "");
    BOOST_REQUIRE(report.content);
    std::string all;
    for (const std::string& warning : report.warnings) all += warning + '\n';
    return all;
}

// Every key, away from its default, as `to_toml` writes it.
constexpr std::string_view every_key = R"(format = 1
frames_per_second = 30

[item.herb]

[item."sword.long"]
tags = ["slot.weapon"]
aliases = ["blade"]
max_stack = 2
max_total = 3
size = [1, 3]
rotatable = true
weight = 1.005
prefer = ["pack"]
tolerate = { any = ["pack"], all = ["bag"], none = ["bar"] }
belt_limit = 0
consumed_on_use = 1
traits = { a = -0.1, b = [1, 2.5], c = { saved = false }, d = { value = [0, 1], saved = false }, e = { value = [1, 3], whole = true, aliases = ["old"] } }
equip = { role = "held", places = ["right"], alt_places = ["left"], draw_frames = 4, stow_frames = 5, slots = ["hand"], abilities = ["Say \"hi\"\u000a\\"], stats = { armor = 0.25, damage = "e" }, attach = [{ asset = "/Game/Épée", socket = "Hand_R", offset = [0, 0, 0.1], rotation = [90, 0, 0], scale = [2, 2, 2] }], show_only_when_active = true, also = ["two"], requires = { strength = 10 } }
forbids = ["give_away", "unequip"]
use_frames = 6
cooldown_frames = 7
cooldown_group = "slow"
leaves = "herb"
data = { price = 12.5, rare = true, school = "Fire" }
display = { "name.fr" = "Épée" }

[item.trinket]
equip = {}
containers = ["grid"]

[container.bar]
layout = "slots"
slots = ["one", { name = "two", accepts = ["slot"], max_stack = 1, aliases = ["second"] }]
accepts = ["slot"]
equips = true
hotbar = true
auto_select = true
skip_empty = true
active_only = true
carried = true
keep_selection = true

[container.grid]
layout = "grid"
size = [4, 3]

[container.pack]
capacity = 9
tags = ["bag"]
priority = -5
max_weight = 0
accessible = false
access = "nearby"
max_stack = 4
aliases = ["sack"]

[belt.b]
slots = ["", "slot"]
blocked_tags = []
max_copies = 1
auto_populate = true
auto_draw = false
restore = false
weapon_keeps_place = false
refill = []
replacement = "nearest"
replacement_limit = 2
populate = ["slot"]
remember = true

[config.c]
belt_slots = [""]
belt_takes_space = false

[config.d]
has_belt = false

[style.s]
tags = ["state.calm"]

[recipe.r]
takes = { herb = 2 }
makes = { trinket = 1 }
takes_tagged = { slot = 2 }

[spawner.p]
item = "herb"
count = 4
cooldown_frames = 60
assets = ["Bush"]

[shop.smith]
currency = "herb"
sells = { trinket = 5 }
buys = { trinket = 0 }

[loot.big]
rolls = 2
entries = [{ weight = 3, item = "herb", count = [0, 4] }, { item = "herb", count = 2 }, { loot = "small" }, {}]

[loot.small]
entries = [{ item = "trinket" }]

[actor.a]
containers = ["pack", "bar"]
belt = "b"
config = "c"
starting_items = ["herb", "trinket*3"]
draw_starting_items = true
default_item = "trinket"
change_while_busy = true
pickup_range = 0.5
accepts_gifts = false
timed_hands = true
shop = "smith"
)";

}  // namespace

BOOST_AUTO_TEST_CASE(every_key_is_read_and_written) {
    const ContentPtr content = parsed(std::string(every_key));
    BOOST_TEST(content->to_toml() == every_key);
    BOOST_TEST((*Content::build(content->spec()))->to_toml() == every_key);

    const ItemSpec& sword = content->spec().items.at("sword.long");
    BOOST_TEST(sword.weight.thousandths == 1005U);
    BOOST_TEST(sword.equip->abilities.at(0) == "Say \"hi\"\n\\");
    BOOST_TEST((sword.traits.at("b").high == Fixed::from_ratio(5, 2)));
    BOOST_TEST(content->spec().actors.at("a").starting_items.at(1).count == 3U);
}

BOOST_AUTO_TEST_CASE(the_way_a_file_is_typed_makes_no_difference) {
    const std::string clean =
        parsed("[item.a]\ntags = [\"x.y\"]\nweight = 0.5\nrotatable = true\n[item.b]\n")->to_toml();
    for (const char* typed :
         {"\xEF\xBB\xBF[item.a]\r\ntags = [\"x.y\"]\r\nweight = 0.5\r\nrotatable = true\r\n[item.b]",
          "[ITEM.B]\n[Item.\"A\"]\nTags = ['X.Y']\nWEIGHT = 5E-1 # it's half\nrotatable = True",
          "item = { b = {}, a = { tags = [\"\"\"x.y\"\"\"], weight = +0.50_0, rotatable = true } }"}) {
        BOOST_TEST(parsed(typed)->to_toml() == clean);
    }
}

BOOST_AUTO_TEST_CASE(decimals_come_from_their_text) {
    // A double cannot tell this number from its whole part, and the letters before it take several bytes each.
    const ContentPtr content = parsed("# ü\n[item.a]\ntraits = { \"é€😀\" = 0.25, big = 140737488355327.00002 }");
    const auto& traits = content->spec().items.at("a").traits;
    BOOST_TEST(traits.at("é€😀").value.raw() == Fixed::raw_one / 4);
    BOOST_TEST(traits.at("big").value.raw() == 140737488355327 * Fixed::raw_one + 1);
    for (std::uint64_t thousandths = 0; thousandths < 1000; thousandths += 7) {
        const std::string toml = "item.a.weight = 999999." + std::to_string(1000 + thousandths).substr(1);
        BOOST_TEST(parsed(toml)->spec().items.at("a").weight.thousandths == 999'999'000 + thousandths);
    }
}

BOOST_AUTO_TEST_CASE(errors_give_file_line_key_and_cause) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"[item.a]\n\nwieght = 1", R"(3: item.a.wieght: unknown key "wieght"; the nearest is "weight")"},
        {"[itme.a]", R"(1: itme: unknown key "itme"; the nearest is "item")"},
        {"[belt.plain]\n[belt.x]\n[actor.a]\nbelt = 'plian'",
         R"(4: actor.a.belt: unknown belt "plian"; the nearest is "plain")"},
        {"[item.herb]\n[actor.a]\nstarting_items = [\n'herb',\n'hreb*2']",
         R"(5: actor.a.starting_items: unknown item "hreb")"},
        {"[item.a]\n[actor.a]\nstarting_items = ['a*0']", "3: actor.a.starting_items: expected a count from 1"},
        {"recipe.r.takes.x = 1", R"(1: recipe.r.takes.x: unknown item "x"; there is none yet)"},
        {"[spawner.s]", "1: spawner.s: needs an item"},
        {"item.a.max_stack = true", "1: item.a.max_stack: expected a whole number, not true"},
        {"item.a.max_stack = 0", "1: item.a.max_stack: must be from 1 to 1000000000, not 0"},
        {"item.a.weight = 0.0005", "1: item.a.weight: 0.0005 has more than three decimals"},
        {"item.a.weight = -1", "1: item.a.weight: must be from 0 to 1000000, not -1"},
        {"item.a.weight = nan", "1: item.a.weight: must be from 0"},
        {"item.a.traits.t = inf", "1: item.a.traits.t: inf is not within"},
        {"item.a.traits.t = [2, 1]", "1: item.a.traits.t: a range is [low, high]"},
        {"item.a.size = [1]", "1: item.a.size: needs 2 entries"},
        {"item.a.size = [1, 256]", "1: item.a.size: must be from 1 to 255"},
        {"item.a.tags = 'x'", "1: item.a.tags: expected a list"},
        {"item.a.tags = ['x..y']", R"(1: item.a.tags: "x..y" needs a word on both sides)"},
        {"[item.'iron sword']", R"(1: item."iron sword": "iron sword" cannot be a name)"},
        {"[item.a]\n[item.'A']", "2: item.a: is given twice"},
        {"item.a.equip.role = 'wepon'", R"(1: item.a.equip.role: unknown choice "wepon"; the nearest is "weapon")"},
        {"item.a.equip.alt_places = ['l']", "1: item.a.equip.alt_places: needs places"},
        {"item.a.equip.places = ['l', 'L']", R"(1: item.a.equip.places: "l" is listed twice)"},
        {"item.a.aliases = ['x']\nitem.b.aliases = ['x']", R"(2: item.b.aliases: "x" is already an alias of "a")"},
        {"[container.c]\n[actor.a]\ncontainers = ['c', 'c']", R"(3: actor.a.containers: "c" is listed twice)"},
        {"[container.c]\nlayout = 'grid'\ncapacity = 3", R"(3: container.c.capacity: is only for layout = "list")"},
        {"[container.c]\nslots = ['a']", R"(2: container.c.slots: is only for layout = "slots")"},
        {"[container.c]\nlayout = 'slots'", "1: container.c: needs at least one slot"},
        {"container.c = { layout = 'slots', slots = ['a', 'a'] }", R"(1: container.c.slots: "a" is listed twice)"},
        {"container.c = { layout = 'grid', hotbar = true }", "1: container.c.hotbar: a grid cannot"},
        {"container.c = { equips = false, hotbar = true }", "1: container.c.equips: a hotbar always equips"},
        {"container.c.skip_empty = true", "1: container.c.skip_empty: needs hotbar"},
        {"[container.belt]", "1: container.belt: commands give this word another meaning"},
        {"actor.a.pickup_range = -1", "1: actor.a.pickup_range: is negative"},
        {"[container.c]\n[item.a]\ncontainers = ['c']\nmax_stack = 2",
         "4: item.a.max_stack: must be 1 for an item that has"},
        {"container.c.hotbar = true\nitem.a.containers = ['c']", R"(2: item.a.containers: "c" is a hotbar)"},
        {"item.a.forbids = ['dorp']", R"(1: item.a.forbids: unknown choice "dorp"; the nearest is "drop")"},
        {"item.a.leaves = 'b'", R"(1: item.a.leaves: unknown item "b")"},
        {"item.a.traits.t = { value = [1, 2.5], whole = true }", "1: item.a.traits.t.value: needs whole numbers"},
        {"item.a.traits = { t.aliases = ['x'], u.aliases = ['x'] }", R"(1: item.a.traits.u: "x" is already an alias)"},
        {"container.c.aliases = ['x']\ncontainer.d.aliases = ['x']", R"(2: container.d.aliases: "x" is already an)"},
        {"container.c.carried = true", "1: container.c.carried: needs hotbar"},
        {"container.c.max_stack = 0", "1: container.c.max_stack: must be from 1"},
        {"item.a.data.sizes = [1]",
         "1: item.a.data.sizes: expected a number, text in quotes, true or false, not a list"},
        {"item.a.data = { x.y = 1, 'x.y' = 2 }", "1: item.a.data.x.y: is given twice"},
        {"[shop.s]", "1: shop.s: needs a currency"},
        {"[loot.a]", "1: loot.a: needs an entry with a weight above 0"},
        {"loot.a.entries = [{ count = 2 }]", "1: loot.a.entries.count: needs an item"},
        {"[item.i]\n[loot.a]\nentries = [{ item = 'i', count = [2, 1] }]", "3: loot.a.entries.count: a range is"},
        {"[item.i]\n[loot.a]\nentries = [{ item = 'i', loot = 'a' }]", "3: loot.a.entries: an entry has an item or a"},
        {"loot.a.entries = [{ loot = 'b' }]\nloot.b.entries = [{}, { loot = 'a' }]",
         "1: loot.a.entries: loot tables contain each other: a > b > a"},
        {"loot.a = { rolls = 64, entries = [{ loot = 'b' }] }\nloot.b = { rolls = 64, entries = [{}] }",
         "1: loot.a.entries: with the tables in it, this can come to more than 4096 rolls"},
        {"[item.sword]\n[item.a]\nlike = 'swrod'", R"(3: item.a.like: unknown item "swrod"; the nearest is "sword")"},
        {"[belt.b]\n[item.a]\nlike = 'b'", R"(3: item.a.like: unknown item "b")"},
        {"item.a.like = 'a'", R"(1: item.a.like: leads back to "a", in a circle)"},
        {"item.a.like = 1", "1: item.a.like: expected a name"},
        {"item.a.equip.like = 'a'", R"(1: item.a.equip.like: unknown key)"},
        {"format = 2\nnew_key = 1", "1: format: this is format 2, and this build reads up to format 1"},
        {"\na = [}", "2: "},
        {"\na = [1, }", "2: "},
        {"\n" + std::string(100'000, '[') + "\n", "2: nested too deeply"},
        {std::string("\xFF\xFE[\0i\0", 6), " this is not UTF-8 text"},
        {std::string(max_content_bytes + 1, ' '), " larger than 16 MiB"},
    };
    for (const auto& [toml, message] : cases) {
        const std::string wanted = "c.toml:" + message;
        BOOST_TEST(error_of(toml).substr(0, wanted.size()) == wanted);
    }
}

BOOST_AUTO_TEST_CASE(long_input_is_refused_or_cut_short) {
    std::string dotted;
    std::string unknown_keys;
    std::string places;
    std::string slots = "belt.b.slots = [";
    for (int i = 0; i < 50'000; ++i) dotted += "a.";
    for (int i = 0; i < 1000; ++i) unknown_keys += "key" + std::to_string(i) + " = 1\n";
    for (int i = 0; i < 65; ++i) {
        places += "item.i" + std::to_string(i) + ".equip.places = ['p" + std::to_string(i) + "']\n";
        slots += "'',";
    }
    BOOST_TEST(error_of(dotted + "a = 1") == "c.toml:1: nested too deeply");
    BOOST_TEST(merged(unknown_keys, "").errors.size() == 51U);
    BOOST_TEST(error_of(places) == "c.toml:65: item.i64.equip: the content has more than 64 places");
    BOOST_TEST(error_of(slots + ']') == "c.toml:1: belt.b.slots: has more than 64 entries");
}

BOOST_AUTO_TEST_CASE(a_list_of_messages_that_is_cut_short_says_so_and_names_the_file) {
    const auto items = [](int count, const std::string& key) {
        std::string toml;
        for (int i = 0; i < count; ++i) toml += "item.i" + std::to_string(i) + '.' + key + '\n';
        return merged(toml, "");
    };
    BOOST_TEST(items(50, "weight = -1").errors.back().starts_with("c.toml:50: item.i49.weight: "));
    BOOST_TEST(items(51, "weight = -1").errors.back() == "c.toml: only the first 50 errors are listed");
    BOOST_TEST(items(60, "prefer = ['bag']").warnings.back() == "c.toml: only the first 50 warnings are listed");
}

BOOST_AUTO_TEST_CASE(two_names_with_one_id_are_an_error) {
    std::unordered_map<std::uint32_t, std::string> seen;
    for (int i = 0;; ++i) {
        const std::string name = 't' + std::to_string(i);
        const auto [other, is_new] = seen.try_emplace(id_of<TraitId>(name).value, name);
        if (is_new) continue;
        const std::string error = error_of("item.a.traits." + other->second + " = 1\nitem.b.traits." + name + " = 1");
        BOOST_TEST(error.starts_with("c.toml:2:"));
        BOOST_TEST(error.ends_with("have the same id; rename one of them"));
        break;
    }
}

BOOST_AUTO_TEST_CASE(warnings) {
    const std::string body =
        "item.i.tags = ['x']\n[container.body]\nlayout = 'slots'\nslots = [\n{ name = 'a', accepts = ['x'] },\n'b']\n";
    BOOST_TEST(warnings_of(body + "equips = true").starts_with(R"(c.toml:6: container.body.slots: neither slot "b")"));
    BOOST_TEST(warnings_of(body + "hotbar = true") == warnings_of(body + "equips = true"));
    BOOST_TEST(warnings_of(body + "equips = true\naccepts = ['x']") == "");
    BOOST_TEST(warnings_of(body) == "");
    BOOST_TEST(warnings_of("container.pouch.tags = ['bag.small']\nitem.a.prefer = ['bag', 'puoch']") ==
               "c.toml:2: item.a.prefer: unknown container name or tag \"puoch\"; the nearest is \"pouch\"\n");
}

BOOST_AUTO_TEST_CASE(probable_slips_get_warnings) {
    const std::string sound = R"(
item.sword = { tags = ["gear.hand"], size = [1, 3], equip = { role = "weapon", places = ["right"], slots = ["main"] } }
item.shield.equip = { role = "held", places = ["left"], slots = ["bag"] }
container.body = { layout = "slots", slots = ["main"], accepts = ["gear"] }
container.bag = { layout = "grid", size = [2, 3] }
)";
    BOOST_TEST(warnings_of(sound + "item.a = { size = [3, 2], rotatable = true }") == "");
    const std::vector<std::pair<std::string, std::string>> cases{
        {"container.c.accepts = ['gaer']", R"(container.c.accepts: unknown item tag "gaer"; the nearest is "gear")"},
        {"container.c = { layout = 'slots', slots = [{ name = 'a', accepts = ['x'] }] }",
         "container.c.slots.accepts: unknown item tag"},
        {"belt.b.slots = ['', 'x']", "belt.b.slots: unknown item tag"},
        {"belt.b.populate = { none = ['x'] }", "belt.b.populate: unknown item tag"},
        {"belt.b.refill = ['x']", "belt.b.refill: unknown item tag"},
        {"config.c.belt_slots = ['x']", "config.c.belt_slots: unknown item tag"},
        {"recipe.r.takes_tagged = { x = 1 }", "recipe.r.takes_tagged: unknown item tag"},
        {"item.a.equip.slots = ['mian']", R"(item.a.equip.slots: unknown slot "mian"; the nearest is "main")"},
        {"item.a.equip.also = ['off']", "item.a.equip.also: unknown slot"},
        {"item.a.equip = { role = 'weapon', places = ['rihgt'] }",
         R"(item.a.equip.places: no other item uses the place "rihgt"; the nearest is "right")"},
        {"item.a.equip = { role = 'weapon', places = ['tail'] }\nitem.b.like = 'sword'",
         "item.a.equip.places: no other item uses the place \"tail\"\n"},
        {"item.a.equip.role = 'weapon'", "item.a.equip.role: without places"},
        {"item.a.equip.places = ['left']", "item.a.equip.places: without a role"},
        {"item.a.size = [3, 2]", "item.a.size: fits no grid"},
        {"item.a.equip.stats.damage = 'edge'", R"(item.a.equip.stats.damage: the item has no trait "edge")"},
        {"shop.s = { currency = 'shield', sells.sword = 1, buys.sword = 2 }",
         "shop.s.buys.sword: the shop sells this for less"},
    };
    for (const auto& [toml, message] : cases) {
        const std::string found = warnings_of(sound + toml);
        BOOST_TEST(found.find("c.toml:6: " + message) != std::string::npos, toml << " gave " << found);
    }
}

BOOST_AUTO_TEST_CASE(only_a_near_name_is_called_the_nearest) {
    BOOST_TEST(error_of("item.a.zebra = 1") == R"(c.toml:1: item.a.zebra: unknown key "zebra")");
    BOOST_TEST(error_of("container.c.layout = 'heap'").ends_with(R"("heap"; there are "grid", "list", "slots")"));
    BOOST_TEST(error_of("item.a.rot = true").ends_with(R"(the nearest is "rotatable")"));
}

BOOST_AUTO_TEST_CASE(like_starts_from_another_definition) {
    const ContentPtr content = *merged(R"(
item.a = { like = "b", tags = ["own"], equip.stats.speed = 3 }
item.b = { like = "C", equip.stats.damage = 2 }
item.c = { aliases = ["old"], tags = ["base"], equip.stats = { damage = 1, armor = 1 } }
container.pack = { capacity = 3, priority = 2 }
container.grid = { like = "pack", layout = "grid", size = [2, 2] }
)",
                                       "item.c.weight = 5")
                                    .result();
    BOOST_TEST(content->to_toml().find(R"([item.a]
tags = ["own"]
weight = 5
equip = { stats = { armor = 1, damage = 2, speed = 3 } }
)") != std::string::npos);
    BOOST_TEST(content->spec().containers.at("grid").priority == 2);

    std::string swollen = "item.big.display.text = '" + std::string(1 << 20, 'x') + "'\n";
    for (int i = 0; i < 17; ++i) swollen += "item.i" + std::to_string(i) + ".like = 'big'\n";
    BOOST_TEST(error_of(swollen).ends_with("written out, the content is larger than 16 MiB"));
}

BOOST_AUTO_TEST_CASE(the_hash_covers_data_but_not_display_or_keys) {
    const ContentPtr content = parsed("item.a = { data.price = 3, display.name.fr = 'Épée' }\n[layer.keys]");
    BOOST_CHECK(*content->data(id_of<ItemId>("a"), "Price") == ItemValue(Fixed::from_int(3)));
    BOOST_CHECK(*content->display(id_of<ItemId>("a"), "name.fr") == ItemValue(std::string("Épée")));
    BOOST_CHECK(content->data(id_of<ItemId>("a"), "name.fr") == nullptr);
    BOOST_TEST(content->hash() == hash_text("format = 1\n\n[item.a]\ndata = { price = 3 }\n"));
}

BOOST_AUTO_TEST_CASE(content_built_in_code_gets_the_same_checks) {
    ContentSpec spec;
    spec.items["Sword"].tags = {"Slot.Weapon"};
    spec.actors["knight"].default_item = "SWORD";
    const Result<ContentPtr> content = Content::build(spec);
    BOOST_REQUIRE(content);
    BOOST_TEST((*content)->spec().items.at("sword").tags.at(0) == "slot.weapon");
    BOOST_TEST((*content)->spec().actors.at("knight").default_item == "sword");

    spec.items["Sword"].max_stack = 0;
    spec.actors["knight"].containers = {"pack"};
    BOOST_TEST(Content::build(spec).error().message ==
               "content: item.sword.max_stack: must be from 1 to 1000000000, not 0\n"
               "content: actor.knight.containers: unknown container \"pack\"; there is none yet");
}

BOOST_AUTO_TEST_CASE(an_edit_merges_key_by_key) {
    const std::string toml = "[container.c]\ncapacity = 3\ntags = ['a']\naccepts = ['x']\npriority = 2";
    const auto edited = [&](const std::string& edit) {
        const Result<ContentPtr> content = merged(toml, edit).result();
        return content ? (*content)->to_toml().substr(26) : content.error().message;
    };
    BOOST_TEST(edited("container.c = { tags = ['b'] }") ==
               "capacity = 3\ntags = [\"b\"]\npriority = 2\naccepts = [\"x\"]\n");
    BOOST_TEST(edited("container.c.layout = 'grid'") ==
               "layout = \"grid\"\ntags = [\"a\"]\npriority = 2\naccepts = [\"x\"]\n");
    BOOST_TEST(edited("container.c.size = [2, 2]") == "s.scn:7: container.c.size: is only for layout = \"grid\"");
    BOOST_TEST(edited("container.c.accepts.none = ['y']") ==
               "s.scn:7: \"accepts\" is not written as a table, so set its whole value");
}

BOOST_AUTO_TEST_CASE(a_file_that_cannot_be_read_is_named) {
    BOOST_TEST(Content::read("no/such.toml").error().message.starts_with("no/such.toml: "));
}

BOOST_AUTO_TEST_SUITE_END()
