#include "pad_game.hpp"
#include "workbench.hpp"

BOOST_FIXTURE_TEST_SUITE(minimize, lockstow::test::Workbench)

using namespace lockstow;
using test::has;

namespace {

std::string with_refill_bug(const std::string& content) {
    return test::replaced(content, "[belt.diamond]", "[belt.diamond]\nrefill = [\"slot.consumable.herb\"]");
}

/// The last frame in which an actor drank a slot's last potion and had more, as a player would report it.
struct MissedRefill {
    Frame frame;
    std::string actor;

    void look(const World& world) {
        const ItemId potion = id_of<ItemId>("potion");
        for (const Event event : world.events()) {
            const bool drank_last = event.kind == EventKind::used && event.item == potion && event.count == 1;
            if (!drank_last || event.slot != 1 || world.count(event.actor, potion) == 0) continue;
            *this = {world.frame() - 1, world.name(event.actor)};
        }
    }
};

}  // namespace

BOOST_AUTO_TEST_CASE(a_refill_bug_in_a_long_match_of_a_pad_game) {
    MissedRefill report;
    test::PadGame::record(path("pad.lsr"), {2, 1, with_refill_bug(read("armoury.toml"))}, 50'500,
                          [&](const World& world) { report.look(world); });
    const Run minimized =
        run(0, {"minimize", path("pad.lsr"), "-o", path("bug.scn"), "--json", "--frame",
                std::to_string(report.frame.value), "--given", report.actor + " stack belt[1] = potion", "--given",
                report.actor + " count potion > 1", "--expect", report.actor + " stack belt[1] != -"});
    BOOST_TEST(std::stoul(minimized["commands_before"]) >= 100'000U);
    BOOST_TEST(std::stoul(minimized["commands"]) <= 10U);
    BOOST_TEST_MESSAGE(read("bug.scn"));

    BOOST_TEST(has(run(1, {"run", path("bug.scn")}).text, "stack belt[1] != -"));
    write("bug.content.toml", read("armoury.toml"));
    run(0, {"run", path("bug.scn")});
}

BOOST_AUTO_TEST_CASE(a_difference_between_two_contents) {
    test::PadGame::record(path("pad.lsr"), {4, 2, read("armoury.toml")}, 3000);
    const std::string edited = write("edited.toml", with_refill_bug(read("armoury.toml")));
    const Run minimized = run(0, {"minimize", path("pad.lsr"), "--content", edited, "-o", path("bug.scn"), "--json"});
    BOOST_TEST(std::stoul(minimized["commands"]) <= 10U);
    BOOST_TEST(has(run(1, {"run", path("bug.scn")}).text, " belt = "));
    write("bug.content.toml", read("armoury.toml"));
    run(0, {"run", path("bug.scn")});
}

BOOST_AUTO_TEST_CASE(an_edit_that_removes_a_definition_gives_a_scenario_that_runs_and_fails) {
    const std::string armoury = read("armoury.toml");
    run(0, {"run",
            scenario("s.scn", "spawn a ranger\nspawn b smuggler\na give ring\nb give axe to grid\nplace axe_rack\n"),
            "--record", path("s.lsr")});
    using test::replaced;
    for (const std::string& edited :
         {replaced(armoury, "[item.ring]", "[item.band]"), replaced(armoury, "[actor.smuggler]", "[actor.thief]"),
          replaced(armoury, "[spawner.axe_rack]", "[spawner.rack]"),
          replaced(replaced(armoury, "[container.grid]", "[container.crate]"), "[\"grid\",", "[\"crate\",")}) {
        run(0, {"minimize", path("s.lsr"), "--content", write("edited.toml", edited), "-o", path("bug.scn")});
        run(1, {"run", path("bug.scn")});
        write("bug.content.toml", armoury);
        run(0, {"run", path("bug.scn")});
        std::filesystem::remove(path("bug.content.toml"));
    }
}

BOOST_AUTO_TEST_CASE(a_search_that_runs_out_of_work_says_so) {
    run(0, {"run", scenario("s.scn", "spawn a knight\na give ring\na give axe\na give stone\n"), "--record",
            path("s.lsr")});
    std::vector<std::string> call{"minimize", path("s.lsr"), "--expect", "a count stone = 0", "-o", path("m.scn")};
    BOOST_TEST(run(0, call).text.ends_with("2 commands of 4.\n"));
    call.insert(call.end(), {"--work", "1"});
    BOOST_TEST(has(run(0, call).text, "4 commands of 4.\nThe search stopped at its limit"));
    run(1, {"run", path("m.scn")});
}

#ifdef SLOW_SWORD_BUILD
BOOST_AUTO_TEST_CASE(a_difference_between_two_builds) {
    test::PadGame::record(path("pad.lsr"), {2, 3, read("armoury.toml")}, 300);
    const std::string other = "\"" SLOW_SWORD_BUILD "\"";
    const Run minimized = run(0, {"minimize", path("pad.lsr"), "--with", other, "-o", path("bug.scn"), "--json"});
    BOOST_TEST(std::stoul(minimized["commands"]) <= 5U);
    run(0, {"run", path("bug.scn")});
    write("bug.content.toml", test::replaced(read("armoury.toml"), "stow_frames = 6", "stow_frames = 7"));
    run(1, {"run", path("bug.scn")});
    run(2, {"minimize", path("pad.lsr"), "--with", other + " --no-such-option", "-o", path("bug.scn")});
}
#endif

BOOST_AUTO_TEST_CASE(ids_are_put_right_when_what_came_before_is_dropped) {
    const std::string file =
        scenario("s.scn",
                 "spawn - guard\nspawn - knight\nspawn - knight\nactor1 drop axe\nactor2 give ring\n"
                 "actor3 give stone*9\nactor3 set-trait stone luck 3\nactor3 drop @6\nwait 500\n"
                 "actor2 pickup stone @6\nwait 7\n");
    run(0, {"run", file, "--record", path("s.lsr")});
    const std::vector<std::string> call{"minimize", path("s.lsr"), "--expect", "actor2 trait stone luck = 4",
                                        "-o",       path("m.scn")};
    BOOST_TEST(has(run(0, call).text, "6 commands of 9"));
    BOOST_TEST(has(read("m.scn"), "actor3 give stone\n"));
    BOOST_TEST(has(read("m.scn"), "actor2 pickup stone\nwait 1\nexpect"));
    BOOST_TEST(has(run(1, {"run", path("m.scn")}).text, "actual:   3"));
}

BOOST_AUTO_TEST_CASE(a_recording_without_the_fault_writes_nothing) {
    run(0, {"run", scenario("s.scn", "spawn a knight\na give sword\n"), "--record", path("s.lsr")});
    const auto refusal = [&](std::vector<std::string> arguments) {
        arguments.insert(arguments.begin(), {"minimize", path("s.lsr"), "-o", path("m.scn")});
        return run(2, arguments).text;
    };
    BOOST_TEST(has(refusal({}), "it breaks no invariant"));
    BOOST_TEST(has(refusal({"--content", path("armoury.toml")}), "the same way"));
    BOOST_TEST(has(refusal({"--expect", "a driver = sword"}), "every --expect holds"));
    BOOST_TEST(
        has(refusal({"--expect", "a driver = axe", "--given", "a driver = sword"}), "does not hold before frame 1"));
    BOOST_TEST(has(refusal({"--expect", "a drivr = axe"}), "unknown query"));
    BOOST_TEST(has(refusal({"--expect", "a driver = axe", "--frame", "2"}), "it ends before frame 2"));
    BOOST_TEST(!exists("m.scn"));
}

BOOST_AUTO_TEST_SUITE_END()
