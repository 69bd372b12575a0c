#include <lockstow/net/enet/detail/congestion.hpp>

namespace lockstow::net {

namespace {

constexpr Time wanted_queue = std::chrono::milliseconds(25);
/// The lowest round trip is forgotten after two of these, in case the route has grown longer.
constexpr Time lowest_period = std::chrono::seconds(30);
constexpr Time longest_burst = std::chrono::milliseconds(20);
/// Each end looks at its socket once in an update.
constexpr Time update_delays = std::chrono::milliseconds(40);
constexpr std::int64_t least_segments = 2;
constexpr std::int64_t first_segments = 4;

}  // namespace

Congestion::Congestion(std::size_t segment_size, std::size_t max_window)
    : segment_(static_cast<std::int64_t>(segment_size)),
      max_window_(static_cast<std::int64_t>(max_window)),
      window_(first_segments * segment_),
      credit_(window_) {}

void Congestion::advance(Time now) {
    const Time elapsed = std::min(now - advanced_at_, longest_burst);
    const auto earned = [&](Time time) { return window_ * 5 / 4 * time.count() / (smoothed_.count() + 1); };
    credit_ =
        std::min(credit_ + earned(elapsed), std::max<std::int64_t>(least_segments * segment_, earned(longest_burst)));
    advanced_at_ = now;
}

bool Congestion::allows(std::size_t in_flight) const {
    return credit_ > 0 && static_cast<std::int64_t>(in_flight) < window_;
}

void Congestion::measured(Time round_trip, Time now) {
    if (samples_ == 0) {
        smoothed_ = round_trip;
        variation_ = round_trip / 4;
        recent_.fill(round_trip);
        lowest_.fill(round_trip);
    }
    variation_ += (std::chrono::abs(round_trip - smoothed_) - variation_) / 4;
    smoothed_ += (round_trip - smoothed_) / 8;
    recent_[samples_++ % recent_.size()] = round_trip;
    if (now >= period_ends_) {
        lowest_ = {round_trip, lowest_[0]};
        period_ends_ = now + lowest_period;
    }
    lowest_[0] = std::min(lowest_[0], round_trip);
}

// Over one round trip the window moves by the share of it that would bring the queue to the wanted length. With next
// to no queue, it grows by half.
void Congestion::arrived(std::size_t size, bool held_back) {
    const Time round_trip = *std::min_element(recent_.begin(), recent_.end());
    const Time queue = round_trip - std::min(lowest_[0], lowest_[1]);
    if (queue < wanted_queue && !held_back) return;
    const auto bytes = static_cast<std::int64_t>(size);
    const std::int64_t change = bytes * (wanted_queue - queue).count() / (round_trip + wanted_queue).count();
    resize(queue < wanted_queue / 4 ? bytes / 2 : change);
}

void Congestion::lost(std::size_t size) { resize(-static_cast<std::int64_t>(size)); }

void Congestion::resize(std::int64_t change) {
    window_ = std::clamp(window_ + change, least_segments * segment_, max_window_);
}

Time Congestion::patience() const { return smoothed_ + 4 * variation_ + update_delays; }

Time Congestion::reordering() const { return std::max(smoothed_ / 8, 3 * variation_); }

}  // namespace lockstow::net
