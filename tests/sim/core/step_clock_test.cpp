#include <lockstow/sim/core/step_clock.hpp>

#include "number_samples.hpp"

BOOST_AUTO_TEST_SUITE(step_clock)

using namespace lockstow;
using namespace std::chrono_literals;

BOOST_AUTO_TEST_CASE(uneven_slices_of_an_hour_add_up_without_drift) {
    StepClock clock({.frames = 60'000, .seconds = 1'001});
    Random random = Random::stream(1, "slices");
    std::uint64_t steps = 0;
    for (std::chrono::nanoseconds left = 4'004s; left > 0ns;) {
        const auto slice = std::min(left, std::chrono::nanoseconds(random.between(0, 50'000'000)));
        steps += clock.advance(slice);
        left -= slice;
    }
    BOOST_TEST(steps == 240'000U);
    BOOST_TEST(clock.progress() == Fixed{});
    BOOST_TEST(clock.dropped_frames() == 0U);
}

BOOST_AUTO_TEST_CASE(catching_up_is_capped_and_the_rest_is_dropped) {
    StepClock clock({.frames = 50, .max_catch_up_frames = 5});
    BOOST_TEST(clock.advance(1'010ms) == 5U);
    BOOST_TEST(clock.dropped_frames() == 45U);
    BOOST_TEST(clock.progress() == decimal("0.5"));
    BOOST_TEST(clock.advance(10ms) == 1U);
    BOOST_TEST(StepClock({.frames = UINT32_MAX}).advance(std::chrono::nanoseconds::max()) == 8U);
}

BOOST_AUTO_TEST_CASE(the_next_step_comes_when_promised) {
    StepClock clock;
    BOOST_TEST(clock.advance(-1s) == 0U);
    BOOST_TEST(clock.until_next_step().count() == 16'666'667);
    BOOST_TEST(clock.advance(clock.until_next_step() - 1ns) == 0U);
    BOOST_TEST(clock.progress() < Fixed::from_int(1));
    BOOST_TEST(clock.advance(1ns) == 1U);
}

BOOST_AUTO_TEST_SUITE_END()
