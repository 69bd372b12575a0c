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
    look({{"texts('#actor option')", "squire|hero"},
          {"texts('.hands .stack')", "sworddrawn"},
          {"texts('.belt .socket')", "sworddrawn||potion ×4"},
          {"texts('.belt .lit')", "sworddrawn"},
          {"all('.grid .stack').map(node => node.style.gridArea).join('|')",
           "3 / 2 / span 1 / span 3|1 / 1 / span 1 / span 1"},
          {"texts('.container .caption')", "head|neck"},
          {"all('.line')[0].textContent", "hero press 2 -> ok"},
          {"texts('.line.event').includes('used actor=hero')", "true"},
          {"texts('#fields tr').includes('(potion).count4hero press 2')", "true"},
          {"click('#previous'), texts('.belt .socket')", "sworddrawn||potion ×5"},
          {"enter('#scrubber', 4), all('#frame')[0].value + texts('.belt .socket')", "3||"},
          {"enter('#frame', 0), texts('#actors p')", "The actor does not exist at this frame."},
          {"enter('#frame', 20), click('#previous-line'), texts('.line.refusal')",
           "squire press 0 -> refused empty_slot"},
          {"click('#only-actor'), texts('.line.refusal')", ""},
          {"enter('#search', 'POTION).count'), texts('#fields .value')", "4"}},
         "frame=7");
}

BOOST_FIXTURE_TEST_CASE(bags_openings_trades_and_transactions_are_shown, testing::Browser) {
    write("match.scn", "content \"" LOCKSTOW_SOURCE_DIR R"(/tests/scenarios/expedition/content.toml"
        spawn ann adventurer
        spawn bob adventurer player 1
        ann give bag
        ann give herb*3 to satchel[1] in bag
        ann open bob pack
        ann offer bag to bob
        bob accept ann
        together "toll"
        ann pay gold
        end -> refused
        bob remove)");
    run({"run", "match.scn", "--record", "a.lsr"});
    run({"report", "a.lsr", "-o", "page.html"});
    look({{"all('.container').find(node => node.textContent.startsWith('satchel in bag "
           "@1')).querySelector('.stack').title",
           "herb ×3 (@2)"},
          {"texts('.dealing')",
           "has pack of bob open|trades with bob, revision 1: gives bag*1, gets nothing (accepted)"},
          {"texts('.line.refusal')", "together \"toll\" { ann pay gold -> refused cannot_pay } -> refused cannot_pay"},
          {"enter('#frame', 8), texts('.dealing')", ""}},
         "frame=7");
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
          {"texts('#fields tr.differs .quiet')", "hero press 2, in frame 7|hero press 2, in frame 7"},
          {"all('.line.differs').length > 0", "true"},
          {"click('#previous'), all('#actors .differs, #fields .differs, .line.differs').length", "0"},
          {"enter('#frame', 25), click('#first-difference'), all('#frame')[0].value", "7"}});
}

BOOST_FIXTURE_TEST_CASE(the_recorded_state_is_drawn_even_where_the_rules_would_give_another, Armoury) {
    record("a.lsr");
    record("b.lsr", 2);
    run({"report", "b.lsr", "--content", "a.lsr.toml", "-o", "page.html"});
    look({{"texts('.belt .socket')", "sworddrawn||potion ×3"}, {"texts('.notice')", ""}}, "frame=7");
}

BOOST_FIXTURE_TEST_CASE(a_window_starts_from_the_state_before_its_first_frame, Armoury) {
    record("a.lsr");
    run({"report", "a.lsr", "--from", "7", "--to", "8", "-o", "page.html"});
    look({{"all('#frame')[0].value", "8"},
          {"enter('#frame', 0), all('#frame')[0].value + texts('.belt .socket')", "6sworddrawn||potion ×5"}},
         "actor=hero");
}

// The page follows changes, so an actor that it failed to update would differ from one taken afresh.
BOOST_FIXTURE_TEST_CASE(scrubbing_through_random_play_shows_what_a_page_that_starts_there_does, Armoury) {
    const std::string content = LOCKSTOW_SOURCE_DIR "/tests/scenarios/armoury.toml";
    run({"generate", "--content", content, "--actors", "40", "--players", "4", "--frames", "1000", "--rate", "4", "-o",
         "a.lsr"});
    const std::vector<std::string> questions{
        "enter('#frame', 989), all('#actor option').map(o => (enter('#actor', o.value), "
        "all('.holdings')[0]?.outerHTML)).join('')"};
    run({"report", "a.lsr", "-o", "page.html"});
    const cli::Json followed = evaluate(questions);
    run({"report", "a.lsr", "--from", "990", "-o", "page.html"});
    BOOST_CHECK(evaluate(questions).dump() == followed.dump());
    BOOST_TEST(followed.dump().find("stack drawn") != std::string::npos);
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
