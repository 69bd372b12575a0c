#include <lockstow/sim/rules/detail/text/command_fields.hpp>
#include <lockstow/sim/rules/text/command_text.hpp>

#include <boost/test/unit_test.hpp>

#include <set>

BOOST_AUTO_TEST_SUITE(command_text)

using namespace lockstow;

namespace {

struct TwoKnights {
    TwoKnights() {
        for (const char* name : {"Hero", ""}) world.apply(Spawn{.kind = id_of<KindId>("knight"), .name = name});
    }

    /// The line as it prints once parsed, or the error.
    std::string echo(const std::string& line) const {
        const Result<Command> command = parse_command(world, line);
        return command ? print_command(world, *command) : command.error().message;
    }

    World world{*Content::read(LOCKSTOW_SOURCE_DIR "/tests/scenarios/armoury.toml")};
};

}  // namespace

BOOST_FIXTURE_TEST_CASE(every_command_prints_as_it_is_typed, TwoKnights) {
    std::set<std::size_t> verbs;
    for (const std::string line : {
             "spawn Bob knight player 3 at -1.5 2 entity 18446744073709551615",
             "spawn - knight player nobody",
             R"(spawn "Sir \"Bob\"\u000a" $bad)",
             "place axe_rack at 0.1 0",
             "Hero give potion",
             "Hero give potion*0 to pack[3] partial with durability=1.5 $1234=-2",
             "Hero equip-new sword*2 to body[hand.main] return pack",
             "actor2 consume @12:potion*3",
             "actor9 set-trait @12 heat -0.25",
             "Hero force-draw grid[1,2,r]",
             "Hero busy 0",
             "- interrupt",
             "Hero freeze 4294967295",
             "Hero tag State.Stunned",
             "Hero untag \"two words\"",
             "Hero style -",
             "Hero config party",
             "Hero possess actor2",
             "Hero teleport 0 0",
             "Hero load \"00ff10\"",
             "Hero remove drop dismiss",
             "Hero owner 1",
             "remove-spawner 2",
             "despawn @7",
             "Hero move belt[1]*1 to anywhere partial",
             "Hero move body[9] to grid[0,0]",
             "Hero transfer sword to actor2",
             "Hero drop pack[0,1]*0",
             "Hero drop-held",
             "Hero pickup axe @4 partial",
             "Hero rotate sword",
             "Hero sort pack",
             "Hero combine brew",
             "Hero use $ffffffffffffffff",
             "Hero equip helmet to body[head] from actor2",
             "Hero unequip helmet to actor2",
             "Hero select bar[bar.b]",
             "Hero scroll bar next",
             "Hero assign sword to 0",
             "Hero unassign 1",
             "Hero press 0",
             "Hero draw 1",
             "Hero stow 2",
             "Hero draw-stack sword",
             "Hero stow-stack sword",
             "Hero cycle prev",
             "Hero move potion*2 in pack[0] in @4:sword of actor2 to grid[1,2] in belt[0] partial",
             "Hero drop potion of actor2",
             "Hero give potion to anywhere of actor2",
             "Hero sort pack in sword of actor2",
             "Hero combine brew*3 using potion in sword",
             "Hero equip helmet of actor2 to body[head] in sword",
             "Hero equip helmet to anywhere in sword from actor2",
             "Hero equip-new sword to body[head] in helmet return pack",
             "Hero select bar[bar.b] in sword",
             "Hero scroll bar in sword prev",
             "Hero set-trait potion in sword heat 1",
             "Hero open actor2",
             "Hero open Hero pack",
             "Hero close actor2",
             "Hero pay potion*7",
             "Hero grant $1",
             "scatter $1 at 0 0",
             "lay potion*3 at 1 -2 with durability=1",
             "Hero set-stat $2 1.5",
             "Hero take-all pack of actor2",
             "Hero fill sword",
             "Hero buy potion*2 from actor2",
             "Hero sell potion*2 in sword to actor2",
             "Hero offer potion to actor2",
             "Hero withdraw actor2",
             "Hero accept actor2 revision 0",
         }) {
        BOOST_REQUIRE_EQUAL(echo(line), line);
        const Command command = *parse_command(world, line);
        BOOST_REQUIRE_EQUAL(print_command(world, decoded<Command>(encoded(command)).value()), line);
        verbs.insert(command.index());
    }
    BOOST_TEST(verbs.size() == std::variant_size_v<Command>);
}

BOOST_FIXTURE_TEST_CASE(words_become_the_right_fields, TwoKnights) {
    const auto move = std::get<Move>(*parse_command(world, "actor2 move @12:potion*3 to grid[1,2,r] partial"));
    BOOST_TEST(move.actor.value == 2U);
    BOOST_TEST(std::get<StackById>(move.stack).id.value == 12U);
    BOOST_TEST((std::get<StackById>(move.stack).item == id_of<ItemId>("potion")));
    BOOST_TEST((std::get<Address>(move.target) == Address{id_of<ContainerId>("grid"), 1, 2, true}));
    BOOST_TEST((move.count == 3U && move.partial));
}

BOOST_FIXTURE_TEST_CASE(a_command_without_its_extras_has_the_bytes_of_rules_version_1, TwoKnights) {
    BOOST_TEST((encoded(Command(Combine{ActorId{1}, RecipeId{2}})) == Bytes{28, 1, 2, 0, 0, 0, 0, 0, 0, 0}));

    // The reader keeps one object for each verb, and the extras of one command must not reach the next.
    const std::array lines{"Hero combine brew*3 using potion", "Hero combine brew", "Hero sort pack of actor2",
                           "Hero sort pack"};
    ByteWriter out;
    for (const char* line : lines) write_command(out, *parse_command(world, line));
    ByteReader in(out.span());
    CommandReader reader;
    for (const char* line : lines) {
        const Command* const command = reader.read(in);
        BOOST_REQUIRE(command != nullptr);
        BOOST_TEST(print_command(world, *command) == line);
    }
}

BOOST_FIXTURE_TEST_CASE(a_name_stands_for_the_latest_actor_that_has_it, TwoKnights) {
    const auto hero = [&] { return actor_of(*parse_command(world, "HERO interrupt")).value; };
    world.end_frame();
    const Frame before = world.frame();
    const ActorId heir = world.apply(Spawn{.kind = id_of<KindId>("knight"), .name = "hERO"}).actor;
    world.end_frame();
    BOOST_TEST(hero() == heir.value);
    BOOST_TEST(print_command(world, Interrupt{ActorId{1}}) == "actor1 interrupt");
    const Bytes with_heir = world.store().save();

    BOOST_REQUIRE(world.apply(Remove{.actor = heir, .dismiss = true}));
    BOOST_TEST(hero() == 1U);
    BOOST_REQUIRE(world.store().rewind(before + 1));
    BOOST_TEST(hero() == heir.value);
    BOOST_REQUIRE(world.store().rewind(before));
    BOOST_TEST(hero() == 1U);
    BOOST_REQUIRE(world.load(with_heir));
    BOOST_TEST(hero() == heir.value);
    BOOST_TEST(!world.actor_named("villain"));

    const ActorId last = world.apply(Spawn{.kind = id_of<KindId>("knight"), .name = "hero"}).actor;
    BOOST_REQUIRE(world.apply(Remove{.actor = heir, .dismiss = true}));
    BOOST_TEST(hero() == last.value);
    BOOST_REQUIRE(world.apply(Remove{.actor = last, .dismiss = true}));
    BOOST_TEST(hero() == 1U);
    BOOST_REQUIRE(world.apply(Remove{.actor = ActorId{1}, .dismiss = true}));
    BOOST_TEST(!world.actor_named("hero"));
}

BOOST_AUTO_TEST_CASE(each_syntax_has_every_field) {
    for (std::size_t index = 0; index < std::variant_size_v<Command>; ++index) {
        Command command = text::blank_command(index);
        const text::CommandFields fields(command);
        for (const text::CommandFields::Field& field : fields.all()) {
            BOOST_TEST(fields.syntax().find('{' + std::string(field.name) + '}') != std::string_view::npos,
                       fields.syntax());
        }
    }
}

BOOST_FIXTURE_TEST_CASE(case_spacing_and_order_make_no_difference, TwoKnights) {
    BOOST_TEST(echo("\tHERO  Give POTION * 2 partial TO Grid[ 1 , 2 ]  # why not") ==
               "Hero give potion*2 to grid[1,2] partial");
    BOOST_TEST(echo("actor1 select bar[1]") == "Hero select bar[bar.b]");
    BOOST_TEST(echo("spawn a knight at 1 2 player 1") == "spawn a knight player 1 at 1 2");
}

BOOST_FIXTURE_TEST_CASE(an_actor_whose_name_would_mislead_goes_by_its_id, TwoKnights) {
    for (const char* name : {"hero", "actor1", "wait", "two words"}) {
        BOOST_REQUIRE(world.apply(Spawn{.kind = id_of<KindId>("knight"), .name = name}));
    }
    std::string printed;
    for (const ActorId actor : world.actors()) {
        const std::string line = print_command(world, Interrupt{actor});
        BOOST_TEST(actor_of(*parse_command(world, line)).value == actor.value);
        printed += line.substr(0, line.find(' ') + 1);
    }
    BOOST_TEST(printed == "$1 actor2 hero actor1 actor5 actor6 ");
}

BOOST_FIXTURE_TEST_CASE(errors_name_the_cause, TwoKnights) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"hero pres 0", R"(unknown command "pres"; the nearest is "press")"},
        {"hreo press 0", R"(unknown actor "hreo"; the nearest is "hero")"},
        {"spwan a knight", R"(unknown actor or keyword "spwan"; the nearest is "spawn")"},
        {"hero give swrod", R"(unknown item "swrod"; the nearest is "sword")"},
        {"hero select body[haed]", R"(unknown slot "haed"; the nearest is "head")"},
        {"hero press", "expected a slot from 0 to 4294967295, but the line ends (ACTOR press SLOT)"},
        {"hero press -1", "expected a slot"},
        {"hero give sword*4294967296", "expected a count"},
        {"hero press 0 0", R"(unexpected "0")"},
        {"hero move sword pack", R"(expected "to", not "pack" (ACTOR move STACK[*COUNT] to TARGET [partial]))"},
        {"hero drop grid[1]", "an address in a grid is [x,y]"},
        {"hero load \"abc\"", "a quoted save is two hex digits"},
        {"hero tag \"open", "a quote is not closed"},
        {"spawn wait knight", R"("wait" is a keyword)"},
        {"hero\u00A0press 0", "this line has a no-break space"},
        {"", "expected a command"},
    };
    for (const auto& [line, message] : cases) BOOST_TEST(echo(line).substr(0, message.size()) == message);
}

BOOST_FIXTURE_TEST_CASE(events_and_outcomes, TwoKnights) {
    Event event{EventKind::used, Player{0}, 1, ActorId{1}, StackId{3}, 5, id_of<ItemId>("potion")};
    BOOST_TEST(print_event(world, event) == "used actor=Hero player=0 stack=@3 item=potion count=5 slot=1 amount=0");
    event = {.kind = EventKind::stack_moved, .container = id_of<ContainerId>("grid"), .x = 2};
    BOOST_TEST(print_event(world, event) == "stack_moved container=grid x=2 y=0");
    BOOST_TEST(print_outcome(Refusal::busy) == "refused busy");
    BOOST_TEST(print_outcome({}) == "ok");
}

BOOST_AUTO_TEST_SUITE_END()
