#include "workbench.hpp"

BOOST_FIXTURE_TEST_SUITE(run_and_check, lockstow::test::Workbench)

using lockstow::test::has;

BOOST_AUTO_TEST_CASE(run_counts_cases_and_shows_a_failure) {
    const std::string file =
        scenario("s.scn", "spawn a knight\ncase Right  one\nexpect a lit = -\ncase wrong\nexpect a lit = 2\n");
    BOOST_TEST(run(1, {"run", file}).text ==
               "pass  Right  one\nFAIL  wrong\n" + file +
                   ":6: expect a lit = 2\n  expected: 2\n  actual:   -\n1 passed, 1 failed\n");
    const Run twice = run(1, {"run", file, file, "--json"});
    BOOST_TEST(twice["passed"] == "2");
    BOOST_TEST(twice["failed"] == "2");
    BOOST_TEST(run(0, {"run", file, "--case", "right one", "--json"})["passed"] == "1");
    BOOST_TEST(has(run(2, {"run", file, "--case", "wrng"}).text, "the nearest is \"wrong\""));
}

BOOST_AUTO_TEST_CASE(bad_input_gives_status_2_and_no_recording) {
    const std::string file = scenario("s.scn", "spawn a knight\na give swrod\n");
    BOOST_TEST(has(run(2, {"run", file, "--record", path("r.lsr")}).text, file + ":3: unknown item"));
    BOOST_TEST(!exists("r.lsr"));
    BOOST_TEST(has(run(2, {"run", path("missing.scn")}).text, "missing.scn: "));
    BOOST_TEST(has(run(2, {"run", scenario("two.scn", "case a\ncase b"), "--record", path("r.lsr")}).text, "one case"));
}

BOOST_AUTO_TEST_CASE(an_expectation_that_could_never_fail_is_an_error) {
    const auto with = [&](const std::string& line) {
        return scenario("s.scn", "spawn a knight\na give potion\nexpect " + line + "\n");
    };
    for (const auto& [line, message] : std::to_array<std::pair<const char*, const char*>>({
             {"a busy != true", "yes or no"},
             {"a driver != swrod", "the nearest is \"sword\""},
             {"a belt != - potoin*2", "unknown item"},
             {"a count potion != none", "a number"},
             {"a abilities != flight", "unknown ability"},
             {"a kind != knave", "unknown"},
             {"a filters != - slot.waepon", "the nearest is \"slot.weapon\""},
             {"a where potion != pakc[0]", "unknown container"},
             {"a place rihgt = -", "the nearest is \"right\""},
             {"events exclude stack_added item=potoin", "unknown item"},
             {"events exclude stack_added count=one", "a number"},
             {"events exclude stack_added actor=b", "unknown actor"},
             {"a count potion !== 0", "the comparisons are"},
             {"a count potion == 1", "the comparisons are"},
             {"a count potion >= 1", "the comparisons are"},
         })) {
        BOOST_TEST(has(run(2, {"run", with(line)}).text, message), line);
    }
    for (const char* line : {"a busy != yes", "a belt != sword potion*2 -", "a position != 1.5 -2", "a id potion != @9",
                             "a reach != draw sword", "a where potion != pack[3]", "a filters != slot.weapon",
                             "events exclude stack_added item=sword count=1, drawn actor=a slot=- stack=@1"}) {
        BOOST_TEST(has(run(0, {"run", with(line)}).text, "1 passed"), line);
    }
}

BOOST_AUTO_TEST_CASE(a_recording_never_replaces_an_input) {
    const std::string file = scenario("s.scn", "spawn a knight\n");
    for (const char* input : {"s.scn", "armoury.toml"}) {
        const std::string before = read(input);
        run(2, {"run", file, "--record", path(input)});
        BOOST_TEST(read(input) == before);
    }
}

BOOST_AUTO_TEST_CASE(trace_gives_outcomes_events_and_reasons) {
    const std::string file = scenario("s.scn", "spawn a knight\na give potion\na press 0\na press 0 -> any\n");
    const std::string text = run(0, {"run", file, "--trace"}).text;
    BOOST_TEST(has(text, "frame 2: a press 0 -> ok\n    stack_removed actor=a player=0 stack=@1 item=potion count=1"));
    BOOST_TEST(has(text, "    why: not_refilled reason=no_spare actor=a"));
    BOOST_TEST(has(text, "frame 3: a press 0 -> refused empty_slot (That slot is empty.)\n"));
}

BOOST_AUTO_TEST_CASE(a_recording_verifies_and_can_start_another_case) {
    const std::string first = scenario("first.scn",
                                       "seed 5\nspawn a knight player 1\na give sword\ngame vetoes a stow sword\n"
                                       "a press 0 -> refused vetoed\ngame relents\na press 0\nsettle\n");
    run(0, {"run", first, "--record", path("first.lsr")});
    BOOST_TEST(run(0, {"verify", path("first.lsr"), "--json"})["frames"] == "10");

    const std::string second =
        write("second.scn", "start \"first.lsr\" at 3\nexpect a reach = stow sword\nsettle\nexpect frames = 10\n");
    run(0, {"run", second, "--record", path("second.lsr")});
    run(0, {"verify", path("second.lsr")});
    BOOST_TEST(rules_hashes(path("second.lsr")).back() == rules_hashes(path("first.lsr")).back());
    BOOST_TEST(has(run(2, {"run", write("late.scn", "start \"first.lsr\" at 10")}).text, "it holds 10 frames"));
    BOOST_TEST(has(run(2, {"run", write("seed.scn", "start \"first.lsr\"\nseed 1")}).text, "seed.scn:2: "));
}

BOOST_AUTO_TEST_CASE(a_start_under_other_content_says_what_it_moved) {
    const std::string before = scenario("before.scn", "spawn a knight\na give sword to pack[3]\n");
    run(0, {"run", before, "--record", path("before.lsr")});
    const std::string same = "start \"before.lsr\" at 1\n";
    BOOST_TEST(!has(run(0, {"run", write("same.scn", same)}).text, "warning"));

    const std::string patched = write("patched.scn", same + "set container.pack.capacity = 2\n");
    const std::string note = patched + ":1: a: moved sword from pack[3] to pack";
    BOOST_TEST(run(0, {"run", patched}).text == "warning: " + note + "\npass  patched.scn\n1 passed, 0 failed\n");
    BOOST_TEST(has(run(0, {"run", patched, "--json"})["cases"], "moved sword from pack[3] to pack"));
}

BOOST_AUTO_TEST_CASE(an_audit_accepts_a_running_use_that_a_patch_has_made_instant) {
    const std::string before =
        scenario("before.scn", "set item.potion.use_frames = 20\nspawn a knight\na give potion*3\na use potion\n");
    run(0, {"run", before, "--record", path("before.lsr")});
    run(0, {"run", "--audit",
            scenario("patched.scn",
                     "start \"before.lsr\" at 2\nexpect a reach = use potion\nsettle\n"
                     "expect a count potion = 2\n")});
}

BOOST_AUTO_TEST_CASE(long_json_is_written_as_it_goes_and_stays_one_object_after_an_error) {
    std::string lines = "spawn a knight\n";
    for (int i = 0; i < 300; ++i) lines += "a give herb\na consume herb\n";
    const Run whole = run(0, {"run", scenario("long.scn", lines), "--trace", "--json", "--record", path("long.lsr")});
    BOOST_TEST(whole.json().dump() + '\n' == whole.text);
    const Run traced = run(0, {"trace", path("long.lsr"), "--json"});
    BOOST_TEST(traced.json()["steps"].elements().size() == 601U);
    BOOST_TEST(traced.text == "{\"steps\":" + whole.json()["cases"].elements().at(0)["trace"].dump() +
                                  ",\"first_bad_frame\":null,\"complete\":true}\n");

    const Run late = run(2, {"run", scenario("late.scn", lines + "a give swrod\n"), "--trace", "--json"});
    BOOST_TEST(late.json()["cases"].elements().at(0)["trace"].dump() == traced["steps"]);
    BOOST_TEST((late["ok"] == "false" && has(late["error"], "late.scn:603: unknown item")));
    const Run early = run(2, {"run", scenario("early.scn", "spawn a knight\na give swrod\n"), "--trace", "--json"});
    BOOST_TEST(early.text.starts_with("{\"ok\":false,\"error\":"));
}

BOOST_AUTO_TEST_CASE(check_lists_errors_and_warnings) {
    const Run clean = run(0, {"check", path("armoury.toml"), "--json"});
    BOOST_TEST(clean["errors"] == "[]");
    BOOST_TEST(clean["warnings"] == "[]");

    const std::string bad = write("bad.toml", "item.a.wieght = 1\nactor.b.belt = 'c'\n");
    BOOST_TEST(run(2, {"check", bad, "--json"}).json()["errors"].elements().size() == 2U);
    BOOST_TEST(has(run(2, {"check", bad}).text, bad + ":2: actor.b.belt: unknown belt"));
    BOOST_TEST(run(2, {"check", path("missing.toml"), "--json"}).json()["errors"].elements().size() == 1U);

    const std::string tight = write(
        "tight.toml", "[item.a]\n[container.c]\ncapacity = 1\n[actor.b]\ncontainers = ['c']\nstarting_items = ['a*2']");
    BOOST_TEST(has(run(0, {"check", tight}).text, "actor.b.starting_items: they do not all fit"));
}

BOOST_AUTO_TEST_SUITE_END()
