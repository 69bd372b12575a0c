#include <lockstow/replay/verify.hpp>

#include "frozen.hpp"
#include "yard.hpp"

// The files of `v3` are of 60 frames of `Yard`, in which the one player's input is the frame's number.

BOOST_AUTO_TEST_SUITE(frozen_objects)

using namespace lockstow;
using namespace lockstow::test;

void expect_the_last_state(const StateImage& state) {
    BOOST_TEST(state.fields.at("crane.reach[1]") == "-900");
    BOOST_TEST(state.fields.at("crates[11]") == "crate 55");
    BOOST_TEST(state.fields.at("gate.trucks") == "60");
    BOOST_TEST(state.objects.at("crane").at(8) == 180);
}

BOOST_AUTO_TEST_CASE(a_snapshot_of_format_2_reads_and_loads) {
    const Bytes snapshot = frozen_bytes("v3/yard.snapshot");
    expect_the_last_state(opened(StateImage::from_snapshot(snapshot)));
    const auto yard = opened(make_game<Yard>({}));
    BOOST_REQUIRE(yard->store().load(snapshot));
    expect_the_last_state(yard->store().image());
}

BOOST_AUTO_TEST_CASE(replays_of_format_3_read_and_play_again) {
    const Engine engine{factory_of<Yard>()};
    for (const char* const name : {"v3/yard.lsr", "v3/yard_changes.lsr"}) {
        const Replay replay = opened(Replay::open(frozen_path(name)));
        BOOST_TEST(opened(verify(replay, engine)).frames == 60U);
        expect_the_last_state(opened(recorded_state(replay, engine, replay.end())));
    }
}

BOOST_AUTO_TEST_SUITE_END()
