#include <lockstow/sim/core/step_clock.hpp>

#include <lockstow/sim/core/result.hpp>

#include <algorithm>

namespace lockstow {

StepClock::StepClock(StepClockSettings settings) : settings_(settings) {
    LOCKSTOW_ASSERT(settings.frames > 0 && settings.seconds > 0);
}

std::uint32_t StepClock::advance(std::chrono::nanoseconds elapsed) {
    if (elapsed.count() <= 0) return 0;
    wide::Uint128 time = wide::multiply(static_cast<std::uint64_t>(elapsed.count()), settings_.frames);
    time = time + wide::Uint128{0, carried_};
    const bool countable = time.high < step_length();
    const std::uint64_t due = countable ? wide::divide(time, step_length()) : UINT64_MAX;
    carried_ = countable ? time.low - due * step_length() : 0;

    const auto steps = static_cast<std::uint32_t>(std::min<std::uint64_t>(due, settings_.max_catch_up_frames));
    dropped_frames_ += due - steps;
    return steps;
}

Fixed StepClock::progress() const {
    return Fixed::from_magnitude(false, wide::divide(wide::shift_left(carried_, Fixed::fraction_bits), step_length()));
}

std::chrono::nanoseconds StepClock::until_next_step() const {
    const std::uint64_t missing = step_length() - carried_;
    return std::chrono::nanoseconds(static_cast<std::int64_t>((missing + settings_.frames - 1) / settings_.frames));
}

}  // namespace lockstow
