#include <lockstow/replay/recorder.hpp>
#include <lockstow/sim/core/table.hpp>

#include "browser.hpp"

BOOST_AUTO_TEST_SUITE(game_page)

using namespace lockstow;

constexpr std::string_view markup = "</script><img src=x><!-- \"&amp;";

struct Score {
    std::uint32_t points = 0;

    LOCKSTOW_SERIALIZE(points)
};

/// Adds up its input. Every name that it has is `markup`.
struct Tally final : Game {
    explicit Tally(const MatchSetup& /*setup*/) {}

    [[nodiscard]] GameInfo info() const override { return {.id = std::string(markup)}; }
    void step(const Inputs& inputs) override {
        const Savepoint cause(store(), markup);
        for (const auto& [player, points] : inputs.as<std::uint8_t>()) score.edit().points += points + slip;
    }

    Single<Score> score{store(), markup};
    std::uint32_t slip = 0;
};

struct Tallies : testing::Browser {
    /// Ten frames of two points each, and one more in the frame that slips.
    static void record(const std::string& path, bool changes, int slipping_frame = -1) {
        const std::unique_ptr<Tally> game = *make_game<Tally>({});
        ReplayHeader header = ReplayHeader::of(*game, {});
        header.has_changes = changes;
        Recorder recorder(*atomic_file_sink(path), header, game->store());
        const std::array<std::uint8_t, 1> points{2};
        const std::array seats{Input{true, points}};
        for (int frame = 0; frame < 10; ++frame) {
            game->slip = frame == slipping_frame ? 1 : 0;
            game->advance({seats});
            recorder.record({seats});
        }
        recorder.mark(markup);
        BOOST_REQUIRE(recorder.finish());
    }
};

BOOST_FIXTURE_TEST_CASE(another_games_fields_come_from_its_change_track_and_its_names_stay_text, Tallies) {
    record("<b>.lsr", true);
    record("b.lsr", true, 4);
    run({"report", "<b>.lsr", "b.lsr", "-o", "page.html"});
    const std::string name(markup);
    const std::string cause = name + ", in frame 4";
    look({{"texts('#fields td')", name + ".points|10|" + cause + "|11|" + cause},
          {"texts('#actors h2')", "A: <b>.lsr|B: b.lsr"},
          {"texts('.line.input')", "player 0: 02|player 0: 02"},
          {"enter('#frame', 9), all('.line.mark')[0].textContent", name},
          {"all('img, h2 b').length", "0"},
          {"all('#actor-controls')[0].hidden", "true"}});
}

BOOST_FIXTURE_TEST_CASE(without_changes_fields_are_shown_only_while_this_build_gives_the_recorded_hashes, Tallies) {
    record("a.lsr", false, 4);
    program = cli::program_for<Tally>();
    run({"report", "a.lsr", "-o", "page.html"});
    look({{"texts('#fields .value') + texts('.notice')", "8"},
          {"click('#next'), texts('#fields .value')", ""},
          {"texts('.notice').split(',')[0]", "This build does not give the recorded state at frame 4"}},
         "frame=3");
}

BOOST_FIXTURE_TEST_CASE(without_changes_or_the_game_the_page_says_that_fields_are_unknown, Tallies) {
    record("a.lsr", false);
    run({"report", "a.lsr", "-o", "page.html"});
    look({{"texts('#fields .value')", ""}, {"texts('.notice').split(',')[0]", "This build cannot play this recording"}},
         "frame=3");
}

BOOST_AUTO_TEST_SUITE_END()
