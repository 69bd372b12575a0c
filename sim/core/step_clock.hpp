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

}  // namespace lockstow
