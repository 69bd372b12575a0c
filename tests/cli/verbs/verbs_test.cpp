#include <atomic>
#include <filesystem>

#include "replay/damaged_chunk.hpp"
#include "shell.hpp"

BOOST_FIXTURE_TEST_SUITE(verbs_suite, lockstow::test::Shell)

using namespace lockstow;
using namespace lockstow::test;

BOOST_AUTO_TEST_CASE(generate_info_verify_dump_and_selftest_agree) {
    const std::string file = folder.file("a match.lsr");
    const Ran made =
        run({"generate", "--content", armoury, "--actors", "4", "--frames", "150", "-o", file, "--json"}, 0);
    BOOST_TEST(std::stoi(made["commands"]) > 100);
    BOOST_TEST(run({"info", file, "--json"}, 0)["hash"] == made["hash"]);
    BOOST_TEST(run({"verify", file, file, "--jobs", "2", "--json"}, 0)["frames"] == "300");
    BOOST_TEST(run({"dump", file, "--frame", "149", "--json"}, 0)["hash"] == made["hash"]);
    BOOST_TEST(contains(run({"dump", file, "--frame", "77"}, 0).out, ".count = "));
    BOOST_TEST(contains(run({"dump", file, "--frame", "150"}, 2).errors, "frames 0 to 149"));
    BOOST_TEST(run({"bisect", file, "--json"}, 0)["kind"] == "\"none\"");
    BOOST_TEST(run({"selftest", file, "--json"}, 0)["ok"] == "true");

    const std::string part = folder.file("part.lsr");
    run({"excerpt", file, "--from", "50", "--to", "59", "-o", part}, 0);
    BOOST_TEST(run({"verify", part, "--json"}, 0)["frames"] == "10");
    BOOST_TEST(run({"diff", file, part, "--frame", "55", "--json"}, 0)["fields"] == "[]");
    run({"bisect", file, part}, 0);
}

BOOST_AUTO_TEST_CASE(one_long_file_is_shared_among_the_jobs_if_the_game_allows) {
    const std::string file = write("long.lsr", Recording{.frames = 5000, .changes = true}.bytes());
    std::atomic<std::uint32_t> games = 0;
    program = cli::standard_program([&, factory = orchard().factory](const MatchSetup& setup) {
        ++games;
        return factory(setup);
    });
    for (const char* verb : {"verify", "test"}) {
        games = 0;
        const std::string alone = run({verb, file, "--jobs", "1", "--json"}, 0).out;
        const std::uint32_t games_alone = games.exchange(0);
        program.splits_recordings = false;
        run({verb, file, "--jobs", "3"}, 0);
        BOOST_TEST(games.exchange(0) == games_alone);
        program.splits_recordings = true;
        BOOST_TEST(run({verb, file, "--jobs", "3", "--json"}, 0).out == alone);
        BOOST_TEST(games >= games_alone + 2);
    }
}

BOOST_AUTO_TEST_CASE(every_verb_has_help_with_an_example) {
    for (const cli::Verb& verb : program.verbs) {
        BOOST_TEST(contains(run({verb.name, "--help"}, 0).out, "Example: lockstow " + verb.name));
    }
}

BOOST_AUTO_TEST_CASE(bad_usage_is_status_2_and_touches_no_file) {
    const std::string kept = write("kept.lsr", lockstow::as_bytes("precious"));
    for (const char* number : {"-1", "1e3", "0x10", "", "5 ", "99999999999999999999"}) {
        BOOST_TEST(contains(run({"generate", "--seed", number, "-o", kept}, 2).errors, "--seed"));
    }
    BOOST_TEST(contains(run({"generate", "--content", kept, "-o", kept}, 2).errors, "would be lost"));
    BOOST_TEST(contains(run({"generate", "--content", kept, "-o", folder.file("b")}, 2).errors, "kept.lsr"));
    BOOST_TEST(contains(run({"verify", kept, "--json"}, 2)["error"], "not a Lockstow replay"));
    BOOST_TEST(contains(run({"info", folder.file("missing")}, 2).errors, "missing: cannot read"));
    BOOST_TEST(contains(run({"verfy"}, 2).errors, "no verb \"verfy\""));
    run({"bisect", kept, kept, "--with", "other"}, 2);
    BOOST_TEST(must(read_whole_file(kept)) == "precious");
    BOOST_TEST(std::distance(std::filesystem::directory_iterator(folder.path()), {}) == 1);
    BOOST_TEST(run({"generate", "--content", armoury, "--frames", "010", "-o", kept, "--json"}, 0)["frames"] == "10");
}

BOOST_AUTO_TEST_CASE(damage_is_status_2_and_a_cut_is_not) {
    become({});
    Bytes bytes = Recording{}.bytes();
    BOOST_TEST(run({"info", write("cut.lsr", ByteSpan(bytes).first(bytes.size() - 9)), "--json"}, 0)["complete"] ==
               "false");
    const std::string good = write("good.lsr", bytes);
    bytes[bytes.size() / 2] ^= 1U;
    const std::string bad = write("bad.lsr", bytes);
    for (const char* verb : {"info", "verify", "bisect", "selftest"}) {
        BOOST_TEST(contains(run({verb, bad}, 2).errors, "bad.lsr: damaged at byte"));
    }
    run({"bisect", good, bad}, 2);
}

BOOST_AUTO_TEST_CASE(every_verb_reads_what_is_sound_and_says_what_is_lost) {
    const std::string whole = folder.file("whole.lsr");
    run({"generate", "--content", armoury, "--frames", "130", "--changes", "-o", whole}, 0);
    const Bytes bytes = to_bytes(lockstow::as_bytes(must(read_whole_file(whole))));
    const std::string bad = write("bad.lsr", with_damaged_frames(bytes, Frame{60}));
    const std::string out = folder.file("out");
    for (std::vector<std::string> call :
         std::vector<std::vector<std::string>>{{"info"},
                                               {"verify"},
                                               {"trace"},
                                               {"export", "-o", out},
                                               {"minimize", "--expect", "frames = 0", "-o", out},
                                               {"report", "-o", out},
                                               {"dump"},
                                               {"diff", whole},
                                               {"bisect"},
                                               {"bisect", whole},
                                               {"selftest"}}) {
        BOOST_TEST_INFO_SCOPE(call.front());
        call.push_back(bad);
        const Ran ran = run(call, 2);
        BOOST_TEST(contains(ran.out, "bad.lsr is damaged, and only what is sound was read.\nLost: frames 60 to 119."));
        BOOST_TEST(contains(ran.errors, "bad.lsr: damaged at byte"));
        BOOST_TEST(!contains(ran.out, ": ok"));
        call.emplace_back("--json");
        const Ran json = run(call, 2);
        BOOST_TEST((json["ok"] == "false" && contains(json["damage"], "\"unreadable\":[[60,119]]")), json.out);
    }
    BOOST_TEST(contains(must(read_whole_file(out)), "This recording is damaged. Lost: frames 60 to 119."));
    BOOST_TEST(run({"dump", bad, "--json"}, 2)["state"] == run({"dump", whole, "--frame", "59", "--json"}, 0)["state"]);
    for (const auto& call : std::vector<std::vector<std::string>>{{"dump", bad, "--frame", "70"},
                                                                  {"trace", bad, "--from", "70"},
                                                                  {"excerpt", bad, "--from", "70", "-o", out}}) {
        BOOST_TEST(contains(run(call, 2).errors, "without frames 60 to 129"));
    }
}

BOOST_AUTO_TEST_CASE(excerpt_salvages_both_sides_of_damage_and_bisect_looks_past_it) {
    become({});
    const Bytes whole = Recording{.frames = 5200}.bytes();
    const std::string bad = write("bad.lsr", with_damaged_frames(whole, Frame{120}));
    const std::string saved = folder.file("saved.lsr");
    BOOST_TEST(contains(run({"excerpt", bad, "-o", saved}, 0).out, "Lost: frames 120 to 3839."));
    BOOST_TEST(run({"verify", saved, "--json"}, 0)["frames"] == run({"verify", bad, "--json"}, 2)["frames"]);
    const Replay salvaged = must(Replay::open(saved));
    BOOST_TEST(salvaged.last_hash() == must(Replay::from_bytes(whole)).last_hash());
    BOOST_TEST(salvaged.marks().at(0).frame.value == 70U);

    const auto against = [&](std::uint32_t frame) {
        const Bytes other = Recording{.frames = 5200, .other_input = Frame{frame}}.bytes();
        return run({"bisect", bad, write("other.lsr", other), "--json"}, 1);
    };
    BOOST_TEST(against(5190)["frame"] == "5190");
    BOOST_TEST(against(3841)["differs_in_left_out_frame"] == "3841");
}

BOOST_AUTO_TEST_CASE(every_verb_says_that_a_recording_is_incomplete) {
    const std::string whole = folder.file("whole.lsr");
    run({"generate", "--content", armoury, "--frames", "70", "-o", whole}, 0);
    const std::string bytes = must(read_whole_file(whole));
    const std::string cut = write("cut.lsr", lockstow::as_bytes(bytes).first(bytes.size() - 1));
    const std::string out = folder.file("out");
    for (std::vector<std::string> call :
         std::vector<std::vector<std::string>>{{"trace"},
                                               {"export", "-o", out},
                                               {"minimize", "--expect", "frames = 0", "-o", out},
                                               {"report", "-o", out},
                                               {"excerpt", "-o", out},
                                               {"dump"},
                                               {"diff", whole},
                                               {"bisect", whole},
                                               {"selftest"}}) {
        BOOST_TEST_INFO_SCOPE(call.front());
        call.push_back(whole);
        BOOST_TEST(!contains(run(call, 0).out, "incomplete"));
        call.back() = cut;
        BOOST_TEST(contains(run(call, 0).out, "cut.lsr is incomplete: it has 70 frames"));
        call.emplace_back("--json");
        BOOST_TEST(run(call, 0)["complete"] == "false");
    }
}

BOOST_AUTO_TEST_CASE(a_report_past_its_size_limit_is_refused_with_the_frame) {
    struct Talker final : Game {
        explicit Talker(const MatchSetup& /*setup*/) {}
        [[nodiscard]] GameInfo info() const override { return {.id = "talker"}; }
        void step(const Inputs& /*inputs*/) override {}
        bool random_input(Player /*player*/, Random& /*random*/, Fixed /*rate*/, ByteWriter& out) override {
            out.raw(static_cast<std::uint8_t>(store().frame().value));
            return true;
        }
        /// Another text of 3 MiB in each frame.
        [[nodiscard]] std::optional<std::string> print_input(ByteSpan input) const override {
            return std::string(std::size_t{3} << 20U, 'a') + std::to_string(input[0]);
        }
    };
    program = cli::program_for<Talker>();
    const std::string file = folder.file("talk.lsr");
    const std::string page = folder.file("page.html");
    run({"generate", "--players", "1", "--frames", "200", "-o", file}, 0);
    BOOST_TEST(
        contains(run({"report", file, "-o", page}, 2).errors, "by frame 166 the page would unpack to over 512 MiB"));
    BOOST_TEST(!std::filesystem::exists(page));
    run({"report", file, "--from", "199", "-o", page}, 0);
}

BOOST_AUTO_TEST_CASE(the_stock_binary_reads_another_games_recordings) {
    const std::string a = write("a.lsr", Recording{.changes = true}.bytes());
    const std::string b = write("b.lsr", Recording{.build = {Fault::heals}, .changes = true}.bytes());
    BOOST_TEST(run({"info", a, "--json"}, 0)["game"] == "\"test.orchard\"");
    BOOST_TEST(contains(run({"dump", a, "--frame", "100"}, 0).out, "trees[1].fruit = 3\n"));
    BOOST_TEST(run({"diff", a, b, "--frame", "101", "--json"}, 1)["fields"] ==
               R"([{"path":"trees[5].water","a":"7","b":"8"}])");
    const Ran found = run({"bisect", a, b, "--json"}, 1);
    BOOST_TEST(found["frame"] == "100");
    BOOST_TEST(found["cause"] == "\"pruning\"");
    BOOST_TEST(contains(run({"verify", a}, 2).errors, "made by the game \"test.orchard\""));
    BOOST_TEST(contains(run({"dump", write("c.lsr", Recording{}.bytes()), "--frame", "9"}, 2).errors, "change track"));
}

#ifdef LOCKSTOW_ORCHARD
BOOST_AUTO_TEST_CASE(bisect_asks_another_build) {
    const auto other = [](Fault fault) {
        return "\"" LOCKSTOW_ORCHARD "\" " + std::to_string(static_cast<int>(fault));
    };
    const std::string file = write("it's $HOME.lsr", Recording{}.bytes());
    become({});
    run({"bisect", file, "--with", other(Fault::none)}, 0);
    BOOST_TEST(contains(run({"bisect", file, "--with", other(Fault::heals)}, 1).out, "trees[5].water: 7 vs 8"));
    become({Fault::heals});
    BOOST_TEST(contains(run({"bisect", file, "--with", other(Fault::none)}, 1).out, "trees[5].water: 7 vs 8"));
    BOOST_TEST(contains(run({"bisect", file, "--with", "echo"}, 2).errors, "did not answer"));
}
#endif

BOOST_AUTO_TEST_CASE(bless_takes_a_new_layout_but_new_behaviour_only_by_name) {
    const std::string golden = write("a&b.lsr", Recording{.changes = true}.bytes());
    const std::string short_golden = write("short.lsr", Recording{.frames = 50, .changes = true}.bytes());
    become({});
    BOOST_TEST(run({"test", folder.path(), "--bless", "--json"}, 0)["blessed"] == "[]");

    become({.new_fields = true});
    BOOST_TEST(contains(run({"test", folder.path()}, 1).out, "Behaviour is unchanged"));
    run({"test", folder.path(), "--bless"}, 0);
    BOOST_TEST(run({"test", folder.path(), "--json"}, 0)["passed"] == "2");
    BOOST_TEST(must(Replay::open(golden)).marks().size() == 1U);

    become({.fault = Fault::ledger, .new_fields = true});
    const std::string before = must(read_whole_file(golden));
    const std::string junit = folder.file("results.xml");
    BOOST_TEST(contains(run({"test", folder.path(), "--bless", "--junit", junit}, 1).out, "ledger.sales[1]: 1 vs 2"));
    BOOST_TEST((must(read_whole_file(golden)) == before));
    BOOST_TEST(contains(must(read_whole_file(junit)), "name=\"a&amp;b\"><failure"));
    BOOST_TEST(run({"test", folder.path(), "--shard", "1/2", "--json"}, 1)["passed"] == "0");
    BOOST_TEST(run({"test", folder.path(), "--shard", "2/2", "--json"}, 0)["passed"] == "1");
    run({"test", folder.path(), "--shard", "0/2"}, 2);
    BOOST_TEST(contains(run({"test", folder.path(), golden, "--bless"}, 0).out, "ledger.sales[1]: 1 vs 2"));
    run({"test", golden, short_golden}, 0);
}

BOOST_AUTO_TEST_SUITE_END()
