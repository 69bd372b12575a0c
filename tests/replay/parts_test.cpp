#include <lockstow/replay/bisect.hpp>
#include <lockstow/replay/detail/compare/parts.hpp>
#include <lockstow/replay/detail/format/writer.hpp>
#include <lockstow/replay/verify.hpp>

#include <boost/test/unit_test.hpp>

#include <thread>

#include "orchard.hpp"

BOOST_AUTO_TEST_SUITE(parts_suite)

using namespace lockstow;
using namespace lockstow::test;

bool agrees(const Replay& replay, const Build& build = {}, std::size_t jobs = 4) {
    return detail::agrees_in_parts(replay, orchard(build), {.jobs = jobs}, detail::CompareLogs::yes, {});
}

/// Plays 4,800 frames with a keyframe every 1,200. `meddle` may change the store before each frame, and `forge` the
/// snapshot of each keyframe.
Replay written(const std::function<void(Store&)>& meddle, const std::function<void(StateImage&)>& forge) {
    const std::unique_ptr<Game> game = must(orchard().factory(orchard_setup()));
    Store& store = game->store();
    ReplayHeader header = ReplayHeader::of(*game, orchard_setup());
    header.schema = store.schema();
    header.start_hash = store.hash();
    Bytes bytes;
    const std::unique_ptr<Sink> sink = memory_sink(bytes);
    detail::ReplayWriter writer(*sink, header);
    writer.write_header();
    for (Frame frame; frame.value < 4800; ++frame) {
        meddle(store);
        if (frame.value % 1200 == 0) {
            StateImage state = store.image();
            forge(state);
            const Bytes snapshot = state.to_snapshot();
            writer.begin_keyframe(FrameCount::before(frame), snapshot);
            writer.flush();
        }
        const OrchardInputs inputs(frame);
        game->advance(inputs);
        writer.write_frame(RecordedFrame::of(store, frame, inputs));
    }
    BOOST_REQUIRE(!!writer.finish());
    return must(Replay::from_bytes(bytes));
}

/// Tree 6 is one that the game never touches.
void water_last_tree(StateImage& state) { ++state.tables[state.table_index("trees").value_or(0)].at(6)[4]; }

BOOST_AUTO_TEST_CASE(a_sound_recording_passes_in_any_number_of_parts) {
    const Replay replay = Recording{.frames = 6000}.replay();
    for (const std::size_t jobs : {2U, 3U, 64U}) BOOST_TEST(agrees(replay, {}, jobs));
    BOOST_TEST(must(verify(replay, orchard(), {.jobs = 3})).frames == 6000U);
    BOOST_TEST(must(resimulate(replay, orchard(), {.jobs = 3})).frames == 6000U);
    BOOST_TEST(!must(bisect(replay, orchard(), {.jobs = 3})).found());
}

BOOST_AUTO_TEST_CASE(progress_is_told_on_the_calling_thread) {
    const auto progress = [caller = std::this_thread::get_id()](std::uint64_t /*done*/, std::uint64_t /*total*/) {
        if (std::this_thread::get_id() != caller) throw std::logic_error("another thread");
    };
    BOOST_CHECK_NO_THROW(must(verify(Recording{.frames = 6000}.replay(), orchard(), {.jobs = 4}, progress)));
}

BOOST_AUTO_TEST_CASE(a_finding_is_the_same_as_on_one_thread) {
    for (const std::uint32_t at : {0U, 1199U, 2999U, 4799U, 5999U}) {
        const auto game = must(orchard().factory(orchard_setup()));
        Bytes bytes;
        Recorder recorder(memory_sink(bytes), ReplayHeader::of(*game, orchard_setup()), game->store());
        for (Frame frame; frame.value < 6000; ++frame) {
            // The game gets an input that the recording does not.
            std::array<std::uint8_t, 1> pad{static_cast<std::uint8_t>(frame.value == at ? 1 : 0)};
            const std::array<Input, 2> seats{Input{true, pad}};
            game->advance({seats});
            pad[0] = 0;
            recorder.record({seats});
        }
        BOOST_REQUIRE(!!recorder.finish());
        const Replay replay = must(Replay::from_bytes(bytes));
        const Verdict verdict = must(verify(replay, orchard(), {.jobs = 4}));
        BOOST_TEST((verdict.first_bad_frame == Frame{at}));
        BOOST_TEST(verdict.finding == must(verify(replay, orchard())).finding);
        BOOST_TEST(must(bisect(replay, orchard(), {.jobs = 4})).text() == must(bisect(replay, orchard())).text());
    }
    const Replay usual = Recording{.frames = 6000}.replay();
    BOOST_TEST((must(resimulate(usual, orchard({Fault::other_event}), {.jobs = 4})).first_bad_frame == fault_frame));
    BOOST_TEST(!must(verify(usual, orchard({Fault::bypass}), {.jobs = 4})).ok());
}

BOOST_AUTO_TEST_CASE(a_keyframe_must_be_the_state_that_the_frames_before_it_led_to) {
    // Every part agrees with its own frames, and the state jumps between two of them.
    const auto jump = [](Store& store) {
        if (store.frame().value != 2400) return;
        StateImage state = store.image();
        water_last_tree(state);
        BOOST_REQUIRE(!!store.load(state.to_snapshot()));
    };
    const Replay replay = written(jump, [](StateImage& /*state*/) {});
    BOOST_TEST((must(verify(replay, orchard(), {.jobs = 4})).first_bad_frame == Frame{2400}));
}

BOOST_AUTO_TEST_CASE(a_keyframe_that_lacks_something_is_no_finding) {
    const auto leave = [](Store& /*store*/) {};
    BOOST_TEST(agrees(written(leave, [](StateImage& /*state*/) {})));
    const Replay replay = written(leave, [](StateImage& state) {
        if (state.frames_run.value == 2400) water_last_tree(state);
    });
    BOOST_TEST(!agrees(replay));
    BOOST_TEST(must(verify(replay, orchard(), {.jobs = 4})).frames == 4800U);
}

BOOST_AUTO_TEST_SUITE_END()
