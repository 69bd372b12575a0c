#include <lockstow/replay/recorder.hpp>
#include <lockstow/sim/core/struct_object.hpp>
#include <lockstow/sim/core/table.hpp>

#include <set>

#include "browser.hpp"
#include "replay/damaged_chunk.hpp"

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

    [[nodiscard]] GameInfo info() const override {
        return {.id = std::string(markup), .frames_per_second = 3, .exact_rate = FrameRate{5, 2}};
    }
    void step(const Inputs& inputs) override {
        const Savepoint cause(store(), markup);
        for (const auto& [player, points] : inputs.as<std::uint8_t>()) score.edit().points += points + slip;
    }

    Single<Score> score{store(), markup};
    std::uint32_t slip = 0;
};

struct Tallies : testing::Browser {
    /// Ten frames of two points each, and one more in the frame that slips.
    template <class G = Tally>
    static void record(const std::string& path, bool changes, int slipping_frame = -1,
                       const std::set<int>& resyncs = {}) {
        const std::unique_ptr<G> game = *make_game<G>({});
        ReplayHeader header = ReplayHeader::of(*game, {});
        header.has_changes = changes;
        Recorder recorder(*atomic_file_sink(path), header, game->store());
        const std::array<std::uint8_t, 1> points{2};
        const std::array seats{Input{true, points}};
        for (int frame = 0; frame < 10; ++frame) {
            if (resyncs.contains(frame)) recorder.resync();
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
    look({{"texts('.differences td')", name + ".points plot|8 → 10" + name + "|8 → 11" + name},
          {"texts('#main h2')", "A: <b>.lsr|B: b.lsr"},
          {"texts('.line.input')", "player 0: 02"},
          {"texts('.plot h2')", name + ".points"},
          {"texts('.tree summary')", name + " ≠"},
          {"enter('#frame', 9), texts('.line.mark')", name},
          {"enter('#search', '<img'), texts('.line.match')", name},
          {"all('img, h2 b').length", "0"},
          {"all('.for-items').some(node => node.offsetParent)", "false"}});
    look({{"texts('#problems').includes('“<img src=x>”') && all('img').length", "0"}}, "actor=<img src=x>");
}

BOOST_FIXTURE_TEST_CASE(a_game_without_items_leads_with_its_tree_and_plots_both_sides, Tallies) {
    record("a.lsr", true);
    record("b.lsr", true, 4);
    run({"report", "a.lsr", "b.lsr", "-o", "page.html"});
    look({{"inSight(one('.tree .leaf')) + texts('.leaf') + all('.plot').length", "truepoints4 → 6plot0"},
          {"click('.leaf .plot-button'), texts('.plot b, .plot .range')", "A 6|B 6|from 2 to 21"},
          {"['--side-0', '--side-1'].map(colour => painted('.plot canvas', colour))", "true,true"},
          {"enter('#frame', 7), texts('.plot b') + '|' + texts('.leaf.differs .value')", "A 16|B 17|16|17"},
          {"await travel(-2), all('.plot').length", "0"},
          {"await travel(1), all('.plot').length", "1"},
          {"click('.plot .link'), await address()", "#frame=2"}},
         "frame=2");
}

BOOST_FIXTURE_TEST_CASE(the_clock_goes_by_the_exact_rate, Tallies) {
    record("a.lsr", true);
    run({"report", "a.lsr", "-o", "page.html"});
    look({{"texts('#clock')", "0:04.00"}}, "frame=9");
}

BOOST_FIXTURE_TEST_CASE(no_state_is_shown_for_frames_that_are_lost, Tallies) {
    record("a.lsr", true, -1, {3, 6});
    const Bytes whole = to_bytes(lockstow::as_bytes(*read_whole_file("a.lsr")));
    BOOST_REQUIRE(replace_file("a.lsr", test::with_damaged_frames(whole, Frame{3}, true)));
    std::ostringstream said;
    BOOST_TEST(cli::run(program, {"report", "a.lsr", "-o", "page.html"}, said, said) == 2);
    look({{"enter('#frame', 2), texts('#fields .value')", "6"},
          {"enter('#frame', 4), texts('#fields .value')", ""},
          {"all('#main .notice')[0].textContent", "This recording does not hold this frame."},
          {"all('#main .notice')[1].textContent.includes('frames 3 to 5')", "true"},
          {"enter('#frame', 6), texts('.tree .value')", "14"}});
}

BOOST_FIXTURE_TEST_CASE(without_changes_fields_are_shown_only_while_this_build_gives_the_recorded_hashes, Tallies) {
    record("a.lsr", false, 4);
    program = cli::program_for<Tally>();
    run({"report", "a.lsr", "-o", "page.html"});
    look({{"texts('#fields .value') + texts('#main .notice')", "8"},
          {"click('#next'), texts('#fields .value')", ""},
          {"texts('#main .notice').split(',')[0]", "This build does not give the recorded state at frame 4"}},
         "frame=3");
}

BOOST_FIXTURE_TEST_CASE(without_changes_or_the_game_the_page_says_that_fields_are_unknown, Tallies) {
    record("a.lsr", false);
    run({"report", "a.lsr", "-o", "page.html"});
    look({{"texts('#fields .value')", ""},
          {"texts('#main .notice').split(',')[0]", "This build cannot play this recording"}},
         "frame=3");
}

/// Keeps its sum in a struct that has no field list.
struct BareTally final : Game {
    explicit BareTally(const MatchSetup& /*setup*/) { attach_struct(store(), "state", state); }

    [[nodiscard]] GameInfo info() const override { return {.id = "bare tally"}; }
    void step(const Inputs& inputs) override {
        const Savepoint cause(store(), "scoring");
        for (const auto& [player, points] : inputs.as<std::uint8_t>()) state.points += points + slip;
    }

    struct {
        std::uint32_t points = 0;
    } state;
    std::uint32_t slip = 0;
};

BOOST_FIXTURE_TEST_CASE(bytes_without_a_name_are_shown_by_offset, Tallies) {
    record<BareTally>("a.lsr", true);
    record<BareTally>("b.lsr", true, 4);
    run({"report", "a.lsr", "b.lsr", "-o", "page.html"});
    look({{"texts('.differences :is(.path, .value, .cause)')",
           "state[bytes 0-3]|0a 00 00 00|scoring|0b 00 00 00|scoring"}});
}

BOOST_AUTO_TEST_SUITE_END()
