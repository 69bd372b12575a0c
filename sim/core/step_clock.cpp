#include <lockstow/sim/core/step_clock.hpp>

#include <lockstow/sim/core/result.hpp>

#include <algorithm>
#include <cstdlib>
#include <utility>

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

DisplayClock::DisplayClock(StepClockSettings settings)
    : period_(StepClock(settings).until_next_step()), max_steps_(settings.max_catch_up_frames) {
    LOCKSTOW_ASSERT(period_ >= std::chrono::microseconds(1) && period_ <= std::chrono::minutes(1));
}

std::int64_t DisplayClock::ticks_in(std::chrono::nanoseconds time) const {
    constexpr std::chrono::nanoseconds longest = std::chrono::minutes(2);
    return std::clamp(time, -longest, longest) * step / period_;
}

std::uint32_t DisplayClock::advance(std::chrono::nanoseconds elapsed, std::chrono::nanoseconds gain) {
    if (gain.count() != 0) error_ += ticks_in(gain);
    if (elapsed.count() <= 0) return 0;
    const std::int64_t ticks = ticks_in(elapsed);
    const std::int64_t refreshes = refresh_ == 0 ? 1 : std::max<std::int64_t>(1, (ticks + refresh_ / 4) / refresh_);
    phase_ += refresh_ == 0 ? ticks + std::exchange(error_, 0) : count_refreshes(ticks, refreshes) * refresh_;
    const std::int64_t due = std::max<std::int64_t>(0, (phase_ - 1) / step);
    phase_ -= due * step;
    // One missed refresh says nothing about the display.
    if (std::exchange(was_long_, refreshes > 1) || refreshes == 1) follow_rhythm(ticks);
    return static_cast<std::uint32_t>(std::min<std::int64_t>(due, max_steps_));
}

std::int64_t DisplayClock::count_refreshes(std::int64_t elapsed, std::int64_t expected) {
    error_ += elapsed - expected * refresh_;
    std::int64_t extra = 0;
    if (4 * std::abs(error_) > 3 * refresh_) {
        extra = std::max(-expected, (error_ + (error_ > 0 ? refresh_ : -refresh_) / 4) / refresh_);
        error_ -= extra * refresh_;
    }
    error_ -= std::clamp(error_, -elapsed / 500, elapsed / 500);
    return expected + extra;
}

void DisplayClock::follow_rhythm(std::int64_t elapsed) {
    calls_ = calls_ == 128 ? 65 : calls_ + 1;
    mean_ += (elapsed - mean_) / std::min<std::int64_t>(calls_, 64);
    if (calls_ % 8 == 0 && (refresh_ == 0 || std::abs(mean_ - rhythm_) > tolerance_)) find_rhythm();
}

void DisplayClock::find_rhythm() {
    refresh_ = 0;
    for (std::int64_t calls = 1; calls <= 12; ++calls) {
        const std::int64_t steps = (mean_ * calls + step / 2) / step;
        const std::int64_t part = step / calls;
        rhythm_ = steps * part;
        tolerance_ = rhythm_ / (steps == 1 || calls == 1 ? 20 : 64);
        if (steps == 0 || std::abs(mean_ - rhythm_) > tolerance_) continue;
        refresh_ = calls == 1 ? step : rhythm_;
        // From here on, some refreshes fall right at the end of a step, and show the newest state as it is.
        const std::int64_t gap = (step - phase_) % part;
        phase_ += gap;
        error_ -= gap;
        return;
    }
}

Fixed DisplayClock::progress() const {
    return Fixed::from_raw(std::max<std::int64_t>(phase_, 0) * Fixed::raw_one / step);
}

std::chrono::nanoseconds DisplayClock::until_next_step() const {
    const std::int64_t missing = refresh_ == 0 ? step - phase_ + 1 : ((step - phase_) / refresh_ + 1) * refresh_;
    return period_ * std::max<std::int64_t>(0, missing - error_) / step + std::chrono::nanoseconds(1);
}

}  // namespace lockstow
