#include "pad_game.hpp"
#include "workbench.hpp"

BOOST_FIXTURE_TEST_SUITE(export_and_trace, lockstow::test::Workbench)

using namespace lockstow;
using test::has;

BOOST_AUTO_TEST_CASE(random_play_goes_there_and_back_with_equal_hashes) {
    run(0, {"generate", "--content", path("armoury.toml"), "--actors", "12", "--players", "3", "--frames", "1500",
            "--rate", "2", "--seed", "4", "-o", path("a.lsr")});
    run(0, {"export", path("a.lsr"), "-o", path("a.scn")});
    run(0, {"run", path("a.scn"), "--record", path("b.lsr")});
    const std::vector<Hash> hashes = rules_hashes(path("a.lsr"));
    BOOST_TEST(rules_hashes(path("b.lsr")) == hashes);
    BOOST_TEST(!exists("a.start.lsr"));

    run(0, {"export", path("a.lsr"), "--from", "700", "--to", "999", "-o", path("part.scn")});
    run(0, {"run", path("part.scn"), "--record", path("part.lsr")});
    BOOST_TEST(rules_hashes(path("part.lsr")) == std::vector<Hash>(hashes.begin() + 700, hashes.begin() + 1000));
}

BOOST_AUTO_TEST_CASE(random_dealings_go_there_and_back_too) {
    const std::string crowded = LOCKSTOW_SOURCE_DIR "/tests/scenarios/crowded.toml";
    run(0, {"generate", "--content", crowded, "--actors", "8", "--players", "2", "--frames", "600", "--rate", "2", "-o",
            path("a.lsr")});
    run(0, {"export", path("a.lsr"), "-o", path("a.scn")});
    for (const char* words : {" together ", " in ", " of ", " accept "}) BOOST_TEST(has(read("a.scn"), words), words);
    run(0, {"run", path("a.scn"), "--record", path("b.lsr")});
    BOOST_TEST(rules_hashes(path("b.lsr")) == rules_hashes(path("a.lsr")));
}

BOOST_AUTO_TEST_CASE(transactions_are_exported_traced_and_minimized) {
    const std::string lines = R"(spawn a knight
        together "recruit"
        spawn b knight player 1
        b give axe
        b give potion*2
        b consume potion
        end
        game rejects a pack axe
        by 0 together "barter" for a
        a give sword
        issuer[game] a drop sword
        a give axe to pack
        end -> refused not_accepted
        & together
        a give torch
        game refuses busy
        end -> refused busy
        b use potion
    )";
    run(0, {"run", scenario("s.scn", lines), "--record", path("s.lsr")});
    run(0, {"export", path("s.lsr"), "-o", path("out.scn")});
    BOOST_TEST(has(read("out.scn"),
                   "by 0 together \"barter\" for a\n  a give sword\n  issuer[game] a drop sword\n  overrule[0] a give "
                   "axe to pack\nend -> refused not_accepted\n&& together"),
               read("out.scn"));
    run(0, {"run", path("out.scn"), "--audit", "--record", path("again.lsr")});
    BOOST_TEST(rules_hashes(path("again.lsr")) == rules_hashes(path("s.lsr")));
    BOOST_TEST(
        has(run(0, {"trace", path("s.lsr"), "--actor", "a"}).text, "a give axe to pack -> refused not_accepted"));

    run(0, {"minimize", path("s.lsr"), "-o", path("small.scn"), "--expect", "b count axe = 0"});
    BOOST_TEST(has(read("small.scn"), "b give axe"));
    BOOST_TEST(!has(read("small.scn"), "potion"), read("small.scn"));
    run(1, {"run", path("small.scn")});
}

BOOST_AUTO_TEST_CASE(minimize_leaves_out_offers_and_follows_stacks_into_bags) {
    const std::string lines = "content \"" LOCKSTOW_SOURCE_DIR R"(/tests/scenarios/expedition/content.toml"
        spawn extra adventurer
        spawn ann adventurer
        spawn chest coffer player nobody
        ann give stone
        chest give bag
        chest give herb to satchel in bag
        ann move @3 in @2 of chest to pack
        ann offer stone to chest
        ann offer herb to chest
        ann accept chest revision 2
    )";
    run(0, {"run", write("s.scn", lines), "--record", path("s.lsr")});
    run(0, {"minimize", path("s.lsr"), "-o", path("small.scn"), "--given", "ann count herb = 1", "--expect",
            "ann accepted chest = no"});
    BOOST_TEST(has(read("small.scn"), "ann accept chest revision 1"), read("small.scn"));
    BOOST_TEST(!has(read("small.scn"), "extra"));
    run(1, {"run", path("small.scn")});
}

BOOST_AUTO_TEST_CASE(export_replaces_only_the_file_that_was_named) {
    run(0, {"generate", "--content", path("armoury.toml"), "--frames", "20", "-o", path("a.lsr")});
    for (const char* name : {"a.content.toml", "a.start.lsr"}) write(name, "precious");
    for (int again = 0; again < 2; ++again) run(0, {"export", path("a.lsr"), "--from", "5", "-o", path("a.scn")});
    run(0, {"run", path("a.scn")});
    BOOST_TEST(read("a.content.toml") + read("a.start.lsr") == "preciousprecious");
    BOOST_TEST(listing() == "a.content.1.toml a.content.toml a.lsr a.scn a.start.1.lsr a.start.lsr armoury.toml ");
}

BOOST_AUTO_TEST_CASE(junit_holds_only_what_xml_allows_and_times_each_case) {
    run(0, {"test", scenario("s.scn", "case a\xEF\xBF\xBFz\nwait 1\ncase b\nwait 1\n"), "--junit", path("out.xml")});
    BOOST_TEST(has(read("out.xml"), "name=\"a\xEF\xBF\xBDz\""));
    BOOST_TEST(has(read("out.xml"), "<testcase classname=\"" + path("s.scn") + "\" time=\""));
}

BOOST_AUTO_TEST_CASE(a_path_is_taken_as_it_is_typed) {
    for (const std::string name : {"[a]", "[a,b]", "[]", "{}", "%%", "++"}) {
        BOOST_TEST(has(run(2, {"verify", name}).text, ": " + name + ": cannot read"));
    }
}

BOOST_AUTO_TEST_CASE(another_games_commands_and_answers_are_enough) {
    test::PadGame::record(path("pad.lsr"), {2, 9, read("armoury.toml")}, 3000);
    BOOST_TEST(run(0, {"export", path("pad.lsr"), "-o", path("pad.scn"), "--json"})["commands"] == "6000");
    BOOST_TEST(has(read("pad.scn"), "-> refused vetoed"));
    BOOST_TEST(has(read("pad.scn"), "] timers\n"));
    run(0, {"run", path("pad.scn"), "--audit", "--record", path("again.lsr")});
    BOOST_TEST(rules_hashes(path("again.lsr")) == rules_hashes(path("pad.lsr")));

    run(0, {"run", write("start.scn", "start \"pad.lsr\" at 2000\nexpect p1 owner = 1\nexpect hash = " +
                                          hash_to_string(rules_hashes(path("pad.lsr"))[2000]))});
}

BOOST_AUTO_TEST_CASE(export_says_when_the_rules_no_longer_give_the_recording) {
    run(0, {"run", scenario("s.scn", "spawn a knight\na give sword\na press 0\n"), "--record", path("s.lsr")});
    const std::string edited =
        write("edited.toml", test::replaced(read("armoury.toml"), "stow_frames = 6", "stow_frames = 7"));
    BOOST_TEST(
        has(run(1, {"export", path("s.lsr"), "--content", edited, "-o", path("out.scn")}).text, "From frame 2 "));
    BOOST_TEST(has(run(1, {"run", path("out.scn")}).text, "expect hash"));
    run(2, {"export", path("s.lsr"), "-o", path("s.lsr")});
    run(0, {"verify", path("s.lsr")});
}

BOOST_AUTO_TEST_CASE(a_resynchronisation_is_traced_through_and_exported_on_either_side) {
    const MatchSetup setup{1, 0, read("armoury.toml")};
    const auto game = std::move(*make_game<test::PadGame>(setup));
    const auto peer = std::move(*make_game<test::PadGame>(setup));
    Recorder recorder(std::move(*file_sink(path("r.lsr"))), ReplayHeader::of(*game, setup), game->store());
    const auto press = [&](test::PadGame& played, std::uint8_t button) {
        const std::array seats{Input{true, bytes_of(button)}};
        played.advance({seats});
        if (&played == game.get()) recorder.record({seats});
    };
    for (int frame = 0; frame < 2; ++frame) {
        press(*game, 0);
        press(*peer, 1);
    }
    BOOST_REQUIRE(game->store().load(peer->store().save()));
    recorder.resync();
    press(*game, 16);
    BOOST_REQUIRE(recorder.finish());

    BOOST_TEST(has(run(0, {"trace", path("r.lsr")}).text, "frame 2: p0 press 0 -> ok\n    stow_began"));
    BOOST_TEST(
        has(run(2, {"export", path("r.lsr"), "-o", path("r.scn")}).text, "frame 2: the match was resynchronised"));
    for (const auto& [option, frame] : {std::pair("--to", "1"), std::pair("--from", "2")}) {
        run(0, {"export", path("r.lsr"), option, frame, "-o", path("r.scn")});
        run(0, {"run", path("r.scn")});
    }
}

BOOST_AUTO_TEST_CASE(trace_follows_an_actor_or_a_stack) {
    const std::string file = scenario("s.scn",
                                      "set belt.plain.refill = []\nspawn a knight\nspawn b knight\na give potion*6\n"
                                      "b give sword\nb press 0\na consume belt[0]*5\nsettle\n");
    run(0, {"run", file, "--record", path("s.lsr")});
    const auto commands = [&](std::vector<std::string> arguments) {
        arguments.insert(arguments.begin(), {"trace", path("s.lsr"), "--json"});
        const cli::Json json = run(0, arguments).json();
        std::string all;
        for (const cli::Json& step : json["steps"].elements())
            all += std::get<std::string>(step["command"].value()) + ';';
        return all;
    };
    BOOST_TEST(commands({"--actor", "B"}) == "spawn b knight;b give sword;b press 0;timers;");
    BOOST_TEST(commands({"--actor", "2", "--from", "3", "--to", "4"}) == "b give sword;b press 0;");
    BOOST_TEST(commands({"--stack", "@3"}) == "b give sword;b press 0;timers;");
    // The spare is in no event of the command that should have put it on the belt.
    BOOST_TEST(has(run(0, {"trace", path("s.lsr"), "--stack", "2", "--from", "5"}).text,
                   "why: not_refilled reason=not_refillable"));
    BOOST_TEST(has(run(2, {"trace", path("s.lsr"), "--actor", "c"}).text, "unknown actor \"c\""));
    run(2, {"trace", path("s.lsr"), "--from", "99"});
}

BOOST_AUTO_TEST_SUITE_END()
