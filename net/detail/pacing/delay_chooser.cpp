#include <lockstow/net/detail/pacing/delay_chooser.hpp>

namespace lockstow::net {

namespace {

/// Frames that an input needs to cross a link in time, nearly always.
std::uint32_t frames_to_cross(const SessionContext& context, const LatencyEstimator& latency, Time elapsed) {
    if (!latency.measured()) return 3;
    // Peers may be three quarters of a frame apart, and an input waits for an update to send it.
    const std::uint32_t quarters = context.frames_in(4 * (latency.round_trip() / 2 + 2 * latency.jitter())) + 3;
    return quarters / 4 + std::max(context.frames_in(elapsed), 1U) + (latency.loss_percent() + 8) / 10;
}

}  // namespace

void DelayChooser::tune(Time elapsed) {
    // One long update is a hitch, and no reason for more delay.
    usual_elapsed_ += (std::min(elapsed, 2 * usual_elapsed_ + std::chrono::milliseconds(20)) - usual_elapsed_) / 8;
    std::uint32_t needed = 0;
    bool measured = true;
    View newest = 0;
    for (const Link& link : mesh_.links()) {
        if (link.seats.empty() || link.excluded) continue;
        needed = std::max(needed, frames_to_cross(context_, link.latency, usual_elapsed_));
        measured = measured && link.latency.measured();
        newest = std::max(newest, link.member.since);
    }
    if (context_.settings.prediction_frames != 0) {
        hold(needed, measured, newest);
    } else {
        follow(delay_for(needed));
    }
    if (context_.settings.delay_frames) context_.stats.delay_frames = *context_.settings.delay_frames;
}

// Half of the prediction window hides latency, and the other half is left for bad moments.
std::uint32_t DelayChooser::delay_for(std::uint32_t needed) const {
    if (needed > 0) needed -= std::min(needed - 1, context_.settings.prediction_frames / 2);
    return std::min(needed, max_delay_frames);
}

void DelayChooser::follow(std::uint32_t needed) {
    std::uint32_t& delay = context_.stats.delay_frames;
    if (needed >= delay) {
        delay = needed;
        lower_at_ = context_.now + std::chrono::seconds(2);
    } else if (context_.now >= lower_at_) {
        --delay;
        lower_at_ = context_.now + std::chrono::milliseconds(200);
    }
}

void DelayChooser::hold(std::uint32_t needed, bool measured, View newest) {
    constexpr std::uint32_t samples_to_settle = 20;
    if (newest > newest_ || context_.speed_percent() != speed_percent_) samples_ = 0;
    newest_ = std::max(newest_, newest);
    speed_percent_ = context_.speed_percent();

    const std::uint32_t weight = std::min(samples_, samples_to_settle / 2);
    usual_need_ = (usual_need_ * weight + 256 * needed) / (weight + 1);
    if (measured && samples_ <= samples_to_settle) ++samples_;
    // The first sample only raises the delay, so that a slow link does not stall while it is being measured.
    const std::uint32_t usual = delay_for((usual_need_ + 128) / 256);
    std::uint32_t& delay = context_.stats.delay_frames;
    if (std::exchange(asked_, false) || samples_ == samples_to_settle) delay = usual;
    if (samples_ == 1) delay = std::max(delay, usual);
}

}  // namespace lockstow::net
