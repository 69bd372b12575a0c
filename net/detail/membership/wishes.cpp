#include <lockstow/net/detail/membership/wishes.hpp>

namespace lockstow::net {

namespace {

/// Stopping and starting disturbs play, however short the pause.
constexpr Time cost_of_a_pause = std::chrono::seconds(1);

bool includes(Allowed who, const Roster& roster, PeerId peer) {
    return who == Allowed::players || (who == Allowed::host && peer == roster.host());
}

std::uint64_t whole_milliseconds(Time time) { return static_cast<std::uint64_t>(time.count() / 1000); }

bool has_time_left(const Roster& roster, PeerId peer, Time also_used = {}) {
    if (peer == roster.host()) return true;
    std::optional<std::uint64_t> used;
    for (const Seat& seat : roster.seats) {
        if (seat.owner == peer) used = std::max(used.value_or(0), seat.paused_milliseconds);
    }
    return used && *used + whole_milliseconds(also_used) < std::uint64_t{roster.policy.pause_seconds} * 1000;
}

void charge(Roster& roster, PeerId peer, Time time) {
    for (Seat& seat : roster.seats) {
        if (seat.owner == peer && peer != roster.host()) seat.paused_milliseconds += whole_milliseconds(time);
    }
}

}  // namespace

bool Wishes::allowed(const Roster& roster, PeerId peer, const Request& request) {
    if (request.paused && !includes(roster.policy.may_pause, roster, peer)) return false;
    if (request.speed_percent && !includes(roster.policy.may_change_speed, roster, peer)) return false;
    const bool holds_up = request.paused.value_or(false) || request.speed_percent.value_or(100) < 100;
    return !holds_up || has_time_left(roster, peer);
}

void Wishes::add(const Roster& roster, PeerId peer, const Request& request) {
    if (!allowed(roster, peer, request)) return;
    if (request.paused) paused_ = {*request.paused, peer};
    if (request.speed_percent) {
        speed_percent_ = {std::clamp(*request.speed_percent, min_speed_percent, max_speed_percent), peer};
    }
}

void Wishes::pass_time(const Roster& roster, Time elapsed) {
    if (roster.phase != Phase::running) return;
    if (roster.paused) {
        lost_to_pause_ += elapsed;
        if (!has_time_left(roster, roster.paused_by, lost_to_pause_)) paused_ = {false, {}};
    } else if (roster.speed_percent < 100) {
        lost_to_speed_ += elapsed * (100 - roster.speed_percent) / 100;
        if (!has_time_left(roster, roster.speed_by, lost_to_speed_)) speed_percent_ = {100, {}};
    }
}

bool Wishes::would_change(const Roster& roster) const {
    return (paused_ && paused_->value != roster.paused) ||
           (speed_percent_ && speed_percent_->value != roster.speed_percent);
}

void Wishes::grant(Roster& next, Frame fence) {
    charge(next, next.paused_by, lost_to_pause_);
    charge(next, next.speed_by, lost_to_speed_);
    if (paused_ && paused_->value != next.paused) {
        next.paused = paused_->value;
        next.paused_by = paused_->peer;
        if (next.paused) charge(next, next.paused_by, cost_of_a_pause);
    }
    if (speed_percent_ && speed_percent_->value != next.speed_percent) {
        next.speed_percent = speed_percent_->value;
        next.speed_by = speed_percent_->peer;
        next.speed_from = fence;
    }
    *this = {};
}

}  // namespace lockstow::net
