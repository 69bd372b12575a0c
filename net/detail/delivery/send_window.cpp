#include <lockstow/net/detail/delivery/send_window.hpp>

namespace lockstow::net {

namespace {

using namespace std::chrono_literals;

constexpr Time wanted_queue = 15ms;
constexpr std::int64_t million = 1'000'000;

// In bytes a second, for all streams together.
constexpr std::int64_t first_rate = 32'000;
constexpr std::int64_t least_rate = 5'000;

/// For each stream. It keeps within what a transport's guard against floods allows.
constexpr std::int64_t max_pieces_a_second = 4000;

constexpr std::int64_t tolerated_extra_loss = 80'000;
constexpr std::int64_t fates_averaged = 128;

}  // namespace

SendWindow::SendWindow(std::size_t piece_size, const Uplink& uplink, Time now, Time cycle)
    : piece_size_(static_cast<std::int64_t>(piece_size)),
      uplink_(uplink),
      cycle_(std::clamp<Time>(cycle, 2ms, 250ms)),
      cycle_spread_(cycle_ / 2),
      window_(window_for(std::max(first_rate, uplink.bytes_a_second / 2))),
      adapt_at_(now) {}

std::int64_t SendWindow::window_for(std::int64_t shared_bytes_a_second) const {
    return std::max<std::int64_t>(shared_bytes_a_second * cycle_.count() / million / uplink_.streams, 16);
}

std::int64_t SendWindow::bytes_a_second() const { return window_ * million / cycle_.count(); }

void SendWindow::pass_time(Time elapsed) {
    const Time paused = std::min(pause_, elapsed);
    pause_ -= paused;
    elapsed -= paused;
    const std::int64_t rate = std::min(bytes_a_second() * 5 / 4, max_pieces_a_second * piece_size_);
    // Time that was not used is not made up for with a burst.
    credit_ = std::min<std::int64_t>(credit_, 0) + rate * std::min<Time>(elapsed, 100ms).count();
}

bool SendWindow::allows(std::size_t bytes_in_flight) {
    const bool allowed = credit_ > 0 && static_cast<std::int64_t>(bytes_in_flight) < std::max(window_, 2 * piece_size_);
    held_back_ |= !allowed;
    return allowed;
}

void SendWindow::sent(std::size_t bytes) { credit_ -= static_cast<std::int64_t>(bytes) * million; }

void SendWindow::measure(Time now, Time round_trip, Time cycle) {
    cycle_spread_ += (std::chrono::abs(cycle - cycle_) - cycle_spread_) / 8;
    cycle_ = std::max<Time>(cycle_ + (cycle - cycle_) / 8, 2ms);
    if (samples_ == 0) latest_.fill(round_trip);
    const Time step = std::chrono::abs(round_trip - latest_[samples_ % latest_.size()]);
    noise_ += (std::min<Time>(step, 100ms) - noise_) / std::clamp<Time::rep>(static_cast<Time::rep>(samples_), 1, 16);
    latest_[++samples_ % latest_.size()] = round_trip;
    shortest_ = std::min(shortest_, round_trip);
    if (now < adapt_at_ || samples_ < samples_when_adapted_ + latest_.size()) return;
    samples_when_adapted_ = samples_;
    adapt_at_ = now + std::max<Time>(cycle_, 30ms);
    adapt();
}

void SendWindow::note_fate(bool lost) {
    fates_ = std::min(fates_ + 1, fates_averaged);
    loss_ += ((lost ? million : 0) - loss_) / fates_;
}

void SendWindow::adapt() {
    const Time quickest = *std::min_element(latest_.begin(), latest_.end());
    // With jitter, even the quickest of a few round trips is longer than the shortest of all.
    const Time queue = std::max(quickest - shortest_ - noise_, Time{});
    // A stream with less than its share bears a longer queue than the others, and so gains on them.
    const std::int64_t share = std::max<std::int64_t>(uplink_.bytes_a_second / uplink_.streams, 1);
    const Time bonus =
        uplink_.streams > 1 ? wanted_queue * std::max<std::int64_t>(share - bytes_a_second(), 0) / share : Time{};
    const Time allowed = wanted_queue + bonus;
    // The effect of a change shows a round trip later, so the steps are small unless the queue has stayed short.
    cautious_rounds_ = queue >= allowed * 2 / 3 ? 4 : std::max(cautious_rounds_ - 1, 0);
    const Time change = cautious_rounds_ == 0 ? std::max<Time>(30ms, cycle_ / 5) : (allowed - queue) / 2;
    std::int64_t next =
        std::clamp<std::int64_t>(window_ + window_ * change.count() / cycle_.count(), window_ / 2, window_ * 3 / 2);
    if (!std::exchange(held_back_, false)) next = std::min(next, window_);

    if (window_ <= window_for(first_rate)) {
        usual_loss_ = loss_;
    } else if (loss_ > usual_loss_ + usual_loss_ / 2 + tolerated_extra_loss) {
        next = std::min(next, window_ * 2 / 3);
        loss_ = (loss_ + usual_loss_) / 2;
    }

    // A delay that stays when next to nothing is sent is the route's own.
    rounds_at_least_ = uplink_.bytes_a_second <= 2 * least_rate && queue > allowed ? rounds_at_least_ + 1 : 0;
    if (rounds_at_least_ >= 4) shortest_ = quickest;
    window_ = std::max(std::min<std::int64_t>(next, 2 * max_pieces_a_second * piece_size_ * cycle_.count() / million),
                       window_for(least_rate));
}

void SendWindow::make_room() {
    window_ -= window_ / uplink_.streams;
    pause_ = 150ms;
}

void SendWindow::slow_down() { window_ = std::min(window_, window_for(first_rate)); }

Time SendWindow::timeout() const { return cycle_ + cycle_ / 4 + 4 * cycle_spread_ + 40ms; }

}  // namespace lockstow::net
