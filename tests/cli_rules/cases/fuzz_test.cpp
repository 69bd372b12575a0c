#include <lockstow/cli/detail/rules/mutator.hpp>
#include <lockstow/cli/detail/rules/verbs.hpp>
#include <lockstow/scenario/detail/random_player.hpp>
#include <lockstow/sim/rules/text/command_text.hpp>

#include "workbench.hpp"

BOOST_FIXTURE_TEST_SUITE(fuzz, lockstow::test::Workbench)

using namespace lockstow;

BOOST_AUTO_TEST_CASE(illegal_commands_are_played_and_threads_change_nothing) {
    const auto fuzzed = [&](const char* seed, const char* jobs) {
        return run(0, {"fuzz", "--content", path("armoury.toml"), "--commands", "30001", "--json", "--seed", seed,
                       "--jobs", jobs, "-o", path("f.scn")});
    };
    const Run result = fuzzed("2", "1");
    BOOST_TEST(result["commands"] == "30001");
    BOOST_TEST(result.text == fuzzed("2", "2").text);
    BOOST_TEST(result.text != fuzzed("3", "2").text);
    for (const char* reason : {"not_owner", "no_such_actor", "no_such_stack", "bad_count", "bad_save", "vetoed"}) {
        BOOST_TEST(std::stoul(result.json()["refusals"][reason].dump()) > 0U, reason);
    }
    BOOST_TEST(!exists("f.scn"));
    run(2, {"fuzz", "--content", write("empty.toml", "")});
}

BOOST_AUTO_TEST_CASE(a_broken_invariant_is_written_as_a_short_scenario_whatever_the_threads) {
    // The rules have already taken their own copy of the knight's default item, so they now grant a wrong ability.
    const ContentPtr content = *Content::read(test::armoury_path);
    const_cast<ContentSpec&>(content->spec()).actors.at("knight").default_item.clear();
    const auto fuzzed = [&](const std::string& jobs) {
        const cli::Program program;
        std::ostringstream out;
        cli::JsonStream json(out);
        const cli::Call call(
            program, {{"--seed", {"4"}}, {"--commands", {"50000"}}, {"--jobs", {jobs}}, {"--output", {path("f.scn")}}},
            out, json, nullptr);
        const Result<cli::Report> report = cli::rules::fuzz_content(call, content);
        BOOST_REQUIRE(report && report->exit == cli::Exit::finding);
        // The search may be long, so the finding is printed before it, and the report comes after.
        BOOST_TEST(out.str().starts_with("Broken after "));
        BOOST_TEST(out.str().ends_with("Looking for the fewest commands that break it.\n"));
        return out.str() + report->text + read("f.scn");
    };
    const std::string found = fuzzed("1");
    BOOST_TEST(test::has(found, "abilities: not what its equipment grants"), found);
    BOOST_TEST(found == fuzzed("3"));
    const std::string lines = read("f.scn");
    BOOST_TEST(std::count(lines.begin(), lines.end(), '\n') < 16, lines);
    BOOST_TEST(test::has(lines, "audit every"));
    // Read afresh, the content agrees with the rules again, which is the bug fixed.
    run(0, {"run", path("f.scn")});
}

BOOST_AUTO_TEST_CASE(any_command_at_all_reads_back_from_its_text) {
    World world(*Content::read(test::armoury_path), {.players = 2});
    Random random = Random::stream(1, "commands");
    spawn_for_random_play(world, 6, random);
    cli::rules::Mutator mutator(world, random);
    const auto wire = [](const Command& command) {
        ByteWriter out;
        write_command(out, command);
        return to_bytes(out.span());
    };
    for (int i = 0; i < 5000; ++i) {
        const Command command = mutator.invent();
        const std::string line = print_command(world, command);
        const Result<Command> parsed = parse_command(world, line);
        BOOST_REQUIRE_MESSAGE(parsed && wire(*parsed) == wire(command), line << ' ' << parsed.error().message);
        if (std::holds_alternative<Spawn>(command)) world.apply(command);
    }
}

BOOST_AUTO_TEST_SUITE_END()
