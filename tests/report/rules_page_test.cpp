#include "browser.hpp"

BOOST_AUTO_TEST_SUITE(rules_page)

using namespace lockstow;

struct Armoury : testing::Browser {
    /// Frames 0 to 6 fill the hero's bag, and draw the sword; frame 7 drinks; the rest is idle.
    void record(const std::string& replay, int potions_in_a_drink = 1) const {
        write(replay + ".toml", R"(
            item.sword = { size = [3, 1], equip = { role = "weapon", places = ["right"] } }
            container.bag = { layout = "grid", size = [4, 3] }
            container.body = { layout = "slots", slots = ["head", "neck"], accessible = false }
            belt.plain = {}
            actor.knight = { containers = ["bag", "body"], belt = "plain" }
            item.potion = { max_stack = 9, consumed_on_use = )" +
                                    std::to_string(potions_in_a_drink) + " }");
        write("match.scn", "content \"" + replay + R"(.toml"
            spawn squire knight
            spawn hero knight
            hero give sword to bag[1,2]
            hero give potion*5
            hero assign sword to 0
            hero assign potion to 2
            hero press 0
            hero press 2
            squire press 0 -> refused
            wait 20)");
        run({"run", "match.scn", "--record", replay});
    }
};

BOOST_FIXTURE_TEST_CASE(an_actor_is_drawn_as_the_timeline_is_scrubbed, Armoury) {
    record("a.lsr");
    run({"report", "a.lsr", "-o", "page.html"});
    look({{"texts('#actor option')", "hero|squire"},
          {"texts('.hands .stack')", "sword"},
          {"texts('.belt .socket')", "sword||potion ×4"},
          {"texts('.belt .lit')", "sword"},
          {"all('.grid .stack').map(node => node.style.gridArea).join('|')",
           "3 / 2 / span 1 / span 3|1 / 1 / span 1 / span 1"},
          {"texts('.container .caption')", "head|neck"},
          {"texts('.now .command')", "hero press 2 -> ok"},
          {"texts('.line.event').includes('used actor=hero')", "true"},
          {"texts('.changes td')", "hero.bag[0,0] (potion).count plot|5 → 4hero press 2"},
          {"click('#previous'), texts('.belt .socket')", "sword||potion ×5"},
          {"enter('#scrubber', 4), all('#frame')[0].value + texts('.belt .socket')", "3||"},
          {"enter('#frame', 0), texts('#main p')", "hero does not exist at this frame."},
          {"enter('#frame', 20), click('#previous-match'), texts('.now .refusal')",
           "squire press 0 -> refused empty_slot"},
          {"click('#tab-state'), enter('#find', 'POTION count'), texts('.found .value')", "4"}},
         "frame=7");
}

BOOST_FIXTURE_TEST_CASE(bags_chests_trades_and_transactions_are_shown, testing::Browser) {
    report_expedition(R"(spawn ann adventurer
        spawn bob adventurer player 1
        spawn chest coffer player nobody
        chest give gold*9
        ann give bag
        ann give magazine to satchel[1] in bag
        ann give bullet*3 to rounds[0] in magazine
        ann open chest
        ann offer bag to bob
        bob accept ann
        together "toll"
        ann pay gold
        end -> refused
        bob remove)");
    look({{"texts('.container .held > h3')", "satchel in bag @2 (1 of 3)|rounds in magazine @3 (1 of 1)"},
          {"one('.held .held .stack').title", "bullet ×3 (@4)"},
          {"texts('.opening :is(h3, .stack)')", "has open, of chest|box (1 of 4, open to anyone near)|gold ×9"},
          {"texts('.trade :is(h3, .stack, .quiet)')",
           "trade with bob, revision 1|ann gives|bag|bob gives, and has accepted|nothing"},
          {"texts('.line.refusal')", "together \"toll\" { ann pay gold -> refused cannot_pay } -> refused cannot_pay"},
          {"enter('#frame', 11), all('.trade').length", "0"},
          {"click('.opening .link'), texts('.about')", "chest coffer, no player"}},
         "frame=9&actor=ann");
}

BOOST_FIXTURE_TEST_CASE(a_worn_items_slot_is_not_lit, testing::Browser) {
    write("content.toml", R"(
        item.ring = { equip = { role = "worn", places = ["finger"] } }
        container.pack = { capacity = 2 }
        belt.plain = {}
        actor.knight = { containers = ["pack"], belt = "plain" })");
    write("match.scn",
          "content \"content.toml\"\nspawn hero knight\nhero give ring\nhero assign ring to 0\nhero press 0");
    run({"run", "match.scn", "--record", "a.lsr"});
    run({"report", "a.lsr", "-o", "page.html"});
    look({{"texts('.hands .stack') + texts('.belt .stack') + all('.belt .lit').length", "ringring0"},
          {"new Set(all('#main :is(.hands, .belt) .stack').map(node => getComputedStyle(node).backgroundColor)).size",
           "2"}});
}

BOOST_FIXTURE_TEST_CASE(a_desync_opens_on_the_actor_that_differs_even_where_no_drawing_does, testing::Browser) {
    for (const std::string place : {"1", "2"}) {
        report_expedition("spawn ann adventurer\nspawn bob adventurer\nann give herb\n& bob teleport 0 " + place);
        std::filesystem::rename("a.lsr", place + ".lsr");
    }
    run({"report", "1.lsr", "2.lsr", "-o", "page.html"});
    look({{"texts('.about b') + '|' + texts('.differences .path')", "bob|bob|bob.position.y"}});
}

BOOST_FIXTURE_TEST_CASE(two_recordings_open_at_the_first_bad_frame_with_the_differences_marked, Armoury) {
    record("a.lsr");
    record("b.lsr", 2);
    BOOST_TEST(cli::Json::parse(run({"report", "a.lsr", "b.lsr", "-o", "page.html", "--json"}))
                   .value()["first_bad_frame"]
                   .dump() == "7");
    look({{"all('#frame')[0].value", "7"},
          {"texts('#verdict')", "The recordings first differ at frame 7"},
          {"texts('.belt .stack.differs')", "potion ×4|potion ×3"},
          {"texts('#fields tr.differs .value')", "4|3"},
          {"texts('#fields tr.differs .cause')", "hero press 2|hero press 2"},
          {"enter('#frame', 9), texts('#fields tr.differs .cause')",
           "hero press 2, in frame 7|hero press 2, in frame 7"},
          {"click('.cause .link'), texts('.now .only')", "A only|B only"},
          {"['.belt .differs', 'tr.differs', '.now .differs'].map(selector => inSight(one(selector)))",
           "true,true,true"},
          {"all('.line.differs').length > 0", "true"},
          {"click('#previous'), all('#main .differs, #fields .differs, .now .differs').length", "0"},
          {"enter('#frame', 25), click('#first-difference'), all('#frame')[0].value", "7"}});
}

BOOST_FIXTURE_TEST_CASE(the_recorded_state_is_drawn_even_where_the_rules_would_give_another, Armoury) {
    record("a.lsr");
    record("b.lsr", 2);
    run({"report", "b.lsr", "--content", "a.lsr.toml", "-o", "page.html"});
    look({{"texts('.belt .socket')", "sword||potion ×3"}, {"texts('#main .notice')", ""}}, "frame=7");
}

BOOST_FIXTURE_TEST_CASE(a_window_starts_from_the_state_before_its_first_frame, Armoury) {
    record("a.lsr");
    run({"report", "a.lsr", "--from", "7", "--to", "8", "-o", "page.html"});
    look({{"all('#frame')[0].value", "8"},
          {"enter('#frame', 0), all('#frame')[0].value + texts('.belt .socket')", "6sword||potion ×5"}},
         "actor=hero");
}

BOOST_FIXTURE_TEST_CASE(a_window_gives_the_true_first_bad_frame_and_says_what_it_shows, Armoury) {
    record("a.lsr");
    record("b.lsr", 2);
    const std::vector<std::array<std::string, 3>> windows{
        {"--to", "5", "This page shows frames 0 to 5, which leave that out."},
        {"--from", "12", "This page shows frames 12 to 28, which leave that out."},
        {"--from", "3", "This page shows frames 3 to 28."}};
    for (const auto& [option, frame, words] : windows) {
        const std::string said = run({"report", "a.lsr", "b.lsr", option, frame, "-o", "page.html", "--json"});
        BOOST_TEST(said.find("\"first_bad_frame\":7") != std::string::npos, said);
        look({{"texts('#verdict')", "The recordings first differ at frame 7"}, {"texts('#part')", words}});
    }
}

BOOST_FIXTURE_TEST_CASE(the_page_holds_no_folder_of_its_recording, Armoury) {
    record("a.lsr");
    std::filesystem::create_directory("private-folder");
    const std::string whole = *read_whole_file("a.lsr");
    write("private-folder/a.lsr", whole);
    run({"report", "private-folder/a.lsr", "-o", "page.html"});
    BOOST_TEST(read_whole_file("page.html")->find("private-folder") == std::string::npos);
    look({{"texts('#main h2')", "a.lsr"}});
}

BOOST_FIXTURE_TEST_CASE(bad_input_is_refused_and_writes_nothing, Armoury) {
    record("a.lsr");
    const std::string recording = *read_whole_file("a.lsr");
    BOOST_TEST(run({"report", "a.lsr", "--from", "99", "-o", "page.html"}, 2).find("which are 0 to 28") !=
               std::string::npos);
    BOOST_TEST(run({"report", "a.lsr", "match.scn", "-o", "page.html"}, 2).find("match.scn") != std::string::npos);
    run({"report", "a.lsr", "-o", "a.lsr"}, 2);
    BOOST_CHECK(*read_whole_file("a.lsr") == recording);
    BOOST_TEST(!std::filesystem::exists("page.html"));
}

BOOST_AUTO_TEST_SUITE_END()
