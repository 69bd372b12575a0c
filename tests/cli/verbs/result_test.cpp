#include <lockstow/replay/recorder.hpp>
#include <lockstow/sim/core/table.hpp>

#include "shell.hpp"

BOOST_FIXTURE_TEST_SUITE(match_results, lockstow::test::Shell)

using namespace lockstow;
using namespace lockstow::test;

/// Its state shows nothing of how or when it ends.
struct Countdown final : Game {
    Countdown(Frame end, MatchResult outcome) : last(end), result(outcome) {}

    [[nodiscard]] GameInfo info() const override { return {"countdown"}; }
    void step(const Inputs& /*inputs*/) override {
        if (store().frame() >= last) end_match(result);
    }
    bool random_input(Player /*player*/, Random& /*random*/, Fixed /*rate*/, ByteWriter& /*out*/) override {
        return true;
    }

    Frame last;
    MatchResult result;
};

cli::Program countdown(std::uint32_t last, std::uint8_t winner) {
    return cli::standard_program([=](const MatchSetup& /*setup*/) -> Result<std::unique_ptr<Game>> {
        std::unique_ptr<Game> game = std::make_unique<Countdown>(Frame{last}, MatchResult::won_by(Player{winner}, 7));
        game->store().start_as_made();
        return game;
    });
}

BOOST_AUTO_TEST_CASE(generate_stops_at_the_end_and_the_recording_holds_the_result) {
    program = countdown(99, 1);
    const std::string file = folder.file("won.lsr");
    const Ran made = run({"generate", "--frames", "600", "-o", file, "--json"}, 0);
    BOOST_TEST(made["frames"] == "100");
    BOOST_TEST(made["result"] == cli::Json::parse(R"({"winners": [1], "detail": 7})")->dump());
    BOOST_TEST(run({"info", file, "--json"}, 0)["result"] == made["result"]);
    BOOST_TEST(contains(run({"info", file}, 0).out, "player 1 wins (detail 7)"));
    run({"verify", file}, 0);
    run({"selftest", file}, 0);

    const std::string part = folder.file("part.lsr");
    run({"excerpt", file, "--from", "50", "-o", part}, 0);
    BOOST_TEST(run({"info", part, "--json"}, 0)["result"] == made["result"]);
    run({"excerpt", file, "--to", "98", "-o", part}, 0);
    BOOST_TEST(run({"info", part, "--json"}, 0)["result"] == "null");
    BOOST_TEST(run({"generate", "--frames", "99", "-o", part, "--json"}, 0)["result"] == "null");
}

BOOST_AUTO_TEST_CASE(a_build_that_ends_the_match_otherwise_is_found_out) {
    program = countdown(99, 1);
    const std::string file = folder.file("won.lsr");
    const std::string other = folder.file("other.lsr");
    run({"generate", "--changes", "-o", file}, 0);
    for (const auto& [build, finding] :
         {std::pair(countdown(99, 0), "is now `player 0 wins"), std::pair(countdown(90, 1), "now ends at frame 90"),
          std::pair(countdown(120, 1), "now play goes on")}) {
        program = build;
        for (const char* const verb : {"verify", "test", "bisect"})
            BOOST_TEST(contains(run({verb, file}, 1).out, finding));
        run({"generate", "--changes", "-o", other}, 0);
        BOOST_TEST(contains(run({"bisect", file, other}, 1).out, "the match's result"));
    }
}

BOOST_AUTO_TEST_CASE(the_result_outlives_the_index_and_is_in_a_dump_of_the_last_minutes) {
    Countdown game(Frame{9}, MatchResult{});
    const MatchSetup setup{1};
    Bytes whole;
    Recorder recorder(memory_sink(whole), ReplayHeader::of(game, setup), game.store());
    Recorder recent(RecentLimits{}, ReplayHeader::of(game, setup), game.store());
    const std::array<Input, 1> seats{};
    while (!game.store().latest_logs().result) {
        game.advance({seats});
        for (Recorder* const one : {&recorder, &recent}) one->record({seats});
    }
    Bytes dumped;
    BOOST_REQUIRE(recorder.finish() && recent.dump(*memory_sink(dumped)));
    const Bytes cut(whole.begin(), whole.end() - 50);
    BOOST_TEST(!must(Replay::from_bytes(cut)).complete());
    for (const Bytes& bytes : {whole, dumped, cut})
        BOOST_TEST((must(Replay::from_bytes(bytes)).result() == MatchResult{}));
}

BOOST_AUTO_TEST_SUITE_END()
