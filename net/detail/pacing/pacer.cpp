#include <lockstow/net/detail/pacing/pacer.hpp>

namespace lockstow::net {

namespace {

using namespace std::chrono_literals;

constexpr std::uint32_t max_frames_an_update = 16;

/// Frames that an input needs to cross a link in time, nearly always.
std::uint32_t frames_to_cross(const SessionContext& context, const LatencyEstimator& latency) {
    if (!latency.measured()) return 3;
    // Times are only as fine as the updates that measure them, so a quarter of a frame is added.
    const std::uint32_t quarters = context.frames_in(4 * (latency.round_trip() / 2 + 2 * latency.jitter())) + 1;
    return quarters / 4 + 1 + (latency.loss_percent() + 8) / 10;
}

}  // namespace

MatchClock::MatchClock(const SessionContext& context)
    : context_(context), clock_({context.info.frames_per_second, 1, max_frames_an_update}) {
    // A caller who updates at the frame rate then gets one frame each time, however its clock wobbles.
    clock_.advance(clock_.until_next_step() / 2);
}

void Pacer::run_frames(Time elapsed) {
    Timeline& timeline = context_.timeline;
    timeline.reconcile();
    if (context_.now >= tune_at_) tune();
    if (!context_.seats.empty()) {
        run_as_player(clock_.advance(elapsed, pace_permille_));
    } else if (const Frame known = timeline.inputs().known(); known != no_limit) {
        while (timeline.frame() < std::min({known, context_.rest_frame(), context_.wait_frame()})) timeline.advance();
    }
    mesh_.set_position(position());
}

void Pacer::run_as_player(std::uint32_t due) {
    Timeline& timeline = context_.timeline;
    owed_ += due + timeline.take_undone_frames();
    const std::uint32_t window = context_.settings.prediction_frames + runahead();
    const std::uint32_t lead = context_.stats.delay_frames - runahead();
    const Frame wait = context_.wait_frame();
    for (std::uint32_t left = std::max(owed_, frames_behind_all()); left > 0; --left) {
        const Frame frame = timeline.frame();
        if (frame >= context_.rest_frame()) {
            owed_ = 0;
            return;
        }
        has_new_inputs_ |= seats_.lock_in(frame + lead + 1);
        if (frame >= wait || frame >= timeline.inputs().known() + window) {
            // One frame can be made up when the input comes. More would show as a lurch.
            if (owed_ > 1) context_.stats.stalled_frames += std::exchange(owed_, 1) - 1;
            return;
        }
        timeline.advance();
        if (owed_ > 0) --owed_;
    }
}

// What the others report is already old, so running up to it cannot overshoot.
std::uint32_t Pacer::frames_behind_all() const {
    constexpr std::uint32_t tolerated = 3;
    Frame slowest = no_limit;
    for (const Link& link : mesh_.links()) {
        if (!link.seats.empty() && !link.excluded) slowest = std::min(slowest, link.position);
    }
    if (slowest == no_limit || slowest <= position() + tolerated) return 0;
    return std::min(slowest - position(), max_frames_an_update);
}

void Pacer::tune() {
    tune_at_ = context_.now + 100ms;
    std::optional<std::int32_t> ahead;
    for (Link& link : mesh_.links()) {
        if (link.excluded) continue;
        if (!link.seats.empty()) ahead = std::max(ahead.value_or(INT32_MIN), link.frames_ahead());
        const bool quiet = context_.now - link.heard > 750ms && link.exit == Exit::none;
        if (quiet == std::exchange(link.interrupted, quiet)) continue;
        context_.notices.push_back(quiet ? Notice(LinkInterrupted{link.member.peer}) : LinkRestored{link.member.peer});
    }
    // Within a frame of the slowest peer nothing changes; beyond that, one percent for each frame.
    const std::int32_t error = ahead.value_or(0);
    pace_permille_ = 1000 - (std::abs(error) > 256 ? std::clamp(error * 10 / 256, -100, 100) : 0);

    if (context_.settings.delay_frames) {
        context_.stats.delay_frames = *context_.settings.delay_frames;
    } else {
        follow_latency();
    }
}

void Pacer::follow_latency() {
    std::uint32_t needed = 0;
    for (const Link& link : mesh_.links()) {
        if (!link.seats.empty() && !link.excluded) needed = std::max(needed, frames_to_cross(context_, link.latency));
    }
    // Half of the prediction window hides latency, and the other half is left for bad moments.
    if (needed > 0) needed -= std::min(needed - 1, context_.settings.prediction_frames / 2);
    needed = std::min(needed, max_delay_frames);

    std::uint32_t& delay = context_.stats.delay_frames;
    if (needed >= delay) {
        delay = needed;
        lower_delay_at_ = context_.now + 2s;
    } else if (context_.now >= lower_delay_at_) {
        --delay;
        lower_delay_at_ = context_.now + 200ms;
    }
}

void Pacer::send_if_due() {
    if (!has_new_inputs_ && context_.now < send_at_) return;
    mesh_.send_frames();
    // New input is the usual reason to send. The timer stands in for it, and so first lets the next frame be late.
    const Time period =
        Time(100'000'000) / (context_.info.frames_per_second * std::max(context_.speed_percent(), 100U));
    send_at_ = context_.now + (std::exchange(has_new_inputs_, false) ? period * 3 / 2 : period * 98 / 100);
}

}  // namespace lockstow::net
