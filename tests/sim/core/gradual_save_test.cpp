#include <lockstow/sim/core/detail/snapshot/gradual_save.hpp>

#include <boost/test/unit_test.hpp>

#include "sample_state.hpp"

BOOST_AUTO_TEST_SUITE(gradual_save_suite)

using namespace lockstow;
using namespace lockstow::test;

BOOST_AUTO_TEST_CASE(parts_taken_while_the_store_runs_and_rewinds_make_that_frames_snapshot) {
    SampleState state;
    Random random = Random::stream(1, "gradual");
    detail::GradualSave save(state.store, SaveFor::any_build);
    std::uint32_t parts = 0;
    for (std::uint32_t round = 0; round < 2000; ++round) {
        state.play_frame(round);
        const Frame frame = state.store.frame();
        const Bytes expected = state.store.save();
        for (std::uint64_t ahead = random.below(3); ahead > 0; --ahead) state.play_frame(round);
        Bytes buffer;
        BOOST_REQUIRE(save.begin(FrameCount::before(frame), buffer));
        std::size_t size = 0;
        for (; (size = save.advance(buffer, 1)) == 0; ++parts) {
            BOOST_REQUIRE(save.running());
            if (random.chance(1, 4)) state.store.rewind(std::max(frame, state.store.frame() - 2));
            state.play_frame(random.next());
            if (random.chance(1, 4)) state.write(random);
        }
        BOOST_REQUIRE(same_bytes(ByteSpan(buffer).first(size), expected));
    }
    BOOST_TEST(parts > 4000U);
}

BOOST_AUTO_TEST_CASE(it_stops_once_its_frame_has_left_the_history) {
    SampleState state;
    detail::GradualSave save(state.store, SaveFor::any_build);
    Bytes buffer;
    BOOST_REQUIRE(save.begin({}, buffer));
    while (state.store.oldest_frame() == Frame{}) state.play_frame(2);
    BOOST_TEST(save.advance(buffer, 1'000'000) == 0U);
    BOOST_TEST(!save.running());
    BOOST_TEST(!save.begin({}, buffer));
}

BOOST_AUTO_TEST_CASE(it_keeps_its_frame_from_being_forgotten_until_it_is_done) {
    SampleState state;
    for (std::uint32_t key = 0; key < 100; ++key) state.units.insert(key * 1000 + 1);
    state.store.start();
    const Bytes expected = state.store.save();
    detail::GradualSave save(state.store, SaveFor::any_build);
    Bytes buffer;
    BOOST_REQUIRE(save.begin({}, buffer));
    std::size_t size = 0;
    while ((size = save.advance(buffer, 1)) == 0) {
        BOOST_REQUIRE(save.running());
        state.play_frame(1);
        state.store.forget_before(state.store.frame());
    }
    BOOST_TEST(state.store.frame().value > 1U);
    BOOST_TEST(same_bytes(ByteSpan(buffer).first(size), expected));
    state.store.forget_before(state.store.frame());
    BOOST_TEST((state.store.oldest_frame() == state.store.frame()));
}

BOOST_AUTO_TEST_SUITE_END()
