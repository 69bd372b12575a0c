#include <lockstow/net/detail/pacing/latency_estimator.hpp>

namespace lockstow::net {

Echo LatencyEstimator::echo(Time now) const {
    const std::uint16_t clock = wire_clock(now);
    return {clock, static_cast<std::uint16_t>(clock_offset_ ? clock + *clock_offset_ : 0)};
}

void LatencyEstimator::saw(const Echo& echo, Time arrived) {
    const std::uint16_t clock = wire_clock(arrived);
    clock_offset_ = static_cast<std::uint16_t>(echo.sent - clock);

    // The newest packets are left out, as they may only be late.
    const auto missing = static_cast<std::uint32_t>(32 - std::popcount(static_cast<std::uint32_t>(seen_ >> 8U)));
    loss_ = (loss_ * 15 + missing * (100 * 256 / 32)) / 16;

    if (echo.returned == 0) return;
    const Time sample = std::chrono::milliseconds(std::max<int>(0, static_cast<std::int16_t>(clock - echo.returned)));
    if (!std::exchange(measured_, true)) round_trip_ = sample;
    // One long lag must not pass for the state of the link, so a sample can only pull so hard.
    const Time reach = round_trip_ / 2 + std::chrono::milliseconds(20);
    const Time error = std::min(sample - round_trip_, reach);
    round_trip_ += error / 8;
    jitter_ += (std::chrono::abs(error) - jitter_) / 8;
}

}  // namespace lockstow::net
