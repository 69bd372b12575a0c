#include <lockstow/replay/playback.hpp>
#include <lockstow/sim/core/table.hpp>

#include <boost/test/unit_test.hpp>

#include "orchard.hpp"

BOOST_AUTO_TEST_SUITE(large_state_suite)

using namespace lockstow;
using namespace lockstow::test;

struct Crowd final : Game {
    struct Row {
        std::array<std::uint64_t, 16> values{};

        LOCKSTOW_SERIALIZE(values)
    };
    explicit Crowd(const MatchSetup& /*setup*/) {
        for (std::uint32_t key = 0; key < 20'000; ++key) rows.insert(key);
    }
    [[nodiscard]] GameInfo info() const override { return {.id = "crowd", .frames_per_second = 1}; }
    void step(const Inputs& inputs) override {
        for (std::uint32_t key = store().frame().value % 7; key < 20'000; key += 7) {
            rows.edit(key).values[0] += 1 + inputs.seats()[0].bytes.size();
        }
    }
    Table<std::uint32_t, Row> rows{store(), "rows"};
};

BOOST_AUTO_TEST_CASE(a_large_keyframe_is_saved_over_several_frames_of_a_store_that_runs_ahead) {
    const auto game = must(make_game<Crowd>({}));
    Bytes bytes;
    Recorder recorder(memory_sink(bytes), ReplayHeader::of(*game, {}), game->store());
    const std::array right{Input{}};
    const std::array wrong{Input{true, lockstow::as_bytes("guess")}};
    for (Frame frame; frame.value < 230; ++frame) {
        game->store().rewind(frame);
        game->advance({right});
        game->advance({wrong});
        recorder.record(frame, {right});
    }
    BOOST_REQUIRE(!!recorder.finish());
    const Replay replay = must(Replay::from_bytes(bytes));
    BOOST_REQUIRE(replay.keyframes().size() == 2U);
    BOOST_TEST(!!must(Playback::open(replay, {factory_of<Crowd>()})).seek(Frame{230}));
}

BOOST_AUTO_TEST_SUITE_END()
