#pragma once

#include <lockstow/sim/core/fixed.hpp>

#include <chrono>
#include <cstdint>

namespace lockstow {

struct StepClockSettings {
    /// The rate is `frames` in `seconds`, so 59.94 Hz is exactly {60000, 1001}. Neither may be 0.
    std::uint32_t frames = 60;
    std::uint32_t seconds = 1;
    /// The most steps that one `advance` asks for. Time beyond that is dropped, so one stall does not cause the next.
    std::uint32_t max_catch_up_frames = 8;
};

/// Turns elapsed time into whole steps, and carries the rest over exactly, so it never drifts. It reads no clock
/// itself, and is no part of the simulation's state.
class StepClock {
public:
    explicit StepClock(StepClockSettings settings = {});

    /// How many steps to run now that `elapsed` more has passed. Negative time counts as none.
    std::uint32_t advance(std::chrono::nanoseconds elapsed);

    /// How far the next step has come, from 0 to just under 1, for drawing between two frames.
    Fixed progress() const;
    /// The least time after which `advance` gives a step.
    std::chrono::nanoseconds until_next_step() const;
    /// The steps given up so far to the cap on catching up.
    std::uint64_t dropped_frames() const { return dropped_frames_; }

private:
    // Time is counted in nanoseconds times `frames`, in which a step has a whole length.
    std::uint64_t step_length() const { return std::uint64_t{settings_.seconds} * 1'000'000'000; }

    StepClockSettings settings_;
    std::uint64_t carried_ = 0;
    std::uint64_t dropped_frames_ = 0;
};

/// A step clock for a loop that waits for a display. An exact clock that is read near the edge of a step gives no step
/// and then two whenever the loop wobbles. This one notices when calls come at a simple fraction of the step rate,
/// such as 1/1 at 60 Hz or 5/12 at 144 Hz, and then counts refreshes in place of time. It forgives a display that is
/// up to 0.2% off, so 59.94 Hz gives one step each. A larger error is made up by a whole refresh, once it amounts to
/// three quarters of one. Calls with no such rhythm are timed exactly.
class DisplayClock {
public:
    explicit DisplayClock(StepClockSettings settings = {});

    /// How many steps to run now that `elapsed` more has passed. Call it once for each refresh. `gain` sets the clock
    /// forward, or back if negative, without disturbing the rhythm.
    std::uint32_t advance(std::chrono::nanoseconds elapsed, std::chrono::nanoseconds gain = {});

    /// From 0 to 1: how far to draw from the state before the last step towards the state after it.
    [[nodiscard]] Fixed progress() const;
    /// A time after which `advance` is sure to give a step.
    [[nodiscard]] std::chrono::nanoseconds until_next_step() const;
    /// The length of one step.
    [[nodiscard]] std::chrono::nanoseconds period() const { return period_; }

private:
    /// Time is counted in ticks. A step has a whole number of them for each fraction down to twelfths.
    static constexpr std::int64_t step = std::int64_t{27'720} * 1024;

    [[nodiscard]] std::int64_t ticks_in(std::chrono::nanoseconds time) const;
    std::int64_t count_refreshes(std::int64_t elapsed, std::int64_t expected);
    void follow_rhythm(std::int64_t elapsed);
    void find_rhythm();

    std::chrono::nanoseconds period_;
    std::uint32_t max_steps_;
    std::int64_t phase_ = step;    ///< the next step comes when this passes `step`
    std::int64_t refresh_ = step;  ///< what a refresh counts for; 0 without a rhythm
    std::int64_t error_ = 0;       ///< time that has passed and is not in `phase_`

    std::int64_t mean_ = step;    ///< the time between calls
    std::int64_t rhythm_ = step;  ///< the fraction that it is taken for
    std::int64_t tolerance_ = step / 20;
    std::uint32_t calls_ = 0;
    bool was_long_ = false;  ///< the last call came after more than one refresh
};

}  // namespace lockstow
