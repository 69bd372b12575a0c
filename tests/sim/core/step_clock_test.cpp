#include <lockstow/sim/core/step_clock.hpp>

#include <numeric>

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

/// The steps of each of a minute's refreshes, which are up to 2 ms early or late.
std::vector<std::uint32_t> steps_by_refresh(DisplayClock& clock, std::int64_t millihertz) {
    Random random = Random::stream(1, "wobble");
    std::vector<std::uint32_t> steps;
    std::chrono::nanoseconds before{};
    for (std::int64_t refresh = 1; refresh <= 60 * millihertz / 1000; ++refresh) {
        const std::chrono::nanoseconds now(refresh * 1'000'000'000'000 / millihertz +
                                           random.between(-2'000'000, 2'000'000));
        steps.push_back(clock.advance(now - std::exchange(before, now)));
    }
    return steps;
}

BOOST_AUTO_TEST_CASE(a_display_clock_falls_into_the_rhythm_of_each_display_in_turn) {
    DisplayClock clock;
    for (const auto& [millihertz, refreshes, steps] :
         {std::tuple(59'940, 1, 1U), std::tuple(144'000, 12, 5U), std::tuple(60'000, 1, 1U), std::tuple(120'000, 2, 1U),
          std::tuple(30'000, 1, 2U), std::tuple(75'000, 5, 4U)}) {
        const std::vector<std::uint32_t> all = steps_by_refresh(clock, millihertz);
        int uneven = 0;
        for (auto end = all.end(); end > all.begin() + 600; --end) {
            uneven += std::accumulate(end - refreshes, end, 0U) == steps ? 0 : 1;
        }
        BOOST_TEST(uneven == 0, "at " << millihertz << " mHz");
    }
}

BOOST_AUTO_TEST_CASE(a_display_clock_keeps_the_time_on_any_display) {
    for (const std::int64_t millihertz : {50'000, 59'000, 62'500, 67'000, 165'000, 240'000}) {
        DisplayClock clock;
        const std::vector<std::uint32_t> steps = steps_by_refresh(clock, millihertz);
        BOOST_TEST(std::abs(std::accumulate(steps.begin(), steps.end(), std::int64_t{0}) - 3600) <= 8);
    }
}

BOOST_AUTO_TEST_CASE(a_display_clock_steps_when_promised_however_it_has_been_called) {
    DisplayClock clock;
    Random random = Random::stream(1, "calls");
    for (int call = 0; call < 20'000; ++call) {
        const std::chrono::nanoseconds elapsed(random.between(1, 2'000'000 * (1 + call / 1000)));
        BOOST_REQUIRE(DisplayClock(clock).advance(clock.until_next_step()) >= 1U);
        clock.advance(elapsed, elapsed * random.between(-1, 1) / 10);
        BOOST_REQUIRE((clock.progress() >= Fixed{} && clock.progress() <= Fixed::from_int(1)));
    }
}

BOOST_AUTO_TEST_SUITE_END()
