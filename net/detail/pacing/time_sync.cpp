#include <lockstow/net/detail/pacing/time_sync.hpp>

namespace lockstow::net {

void TimeSync::tune(Time elapsed) {
    using namespace std::chrono_literals;
    constexpr std::int32_t frame = 256;
    constexpr std::int32_t lean = 3 * frame / 5;
    const bool leaning = context_.now < lean_until_;
    mesh_.set_leaning(leaning);

    const Link* slowest = nullptr;
    std::int32_t ahead = INT32_MIN;
    for (const Link& link : mesh_.links()) {
        const std::int32_t lead = link.frames_ahead() + (leaning ? lean : 0) - (link.leaning ? lean : 0);
        if (link.excluded || link.seats.empty() || lead <= ahead) continue;
        slowest = &link;
        ahead = lead;
    }
    if (slowest == nullptr || clock_.shifting()) return;
    ahead += unseen_;
    unseen_ -= static_cast<std::int32_t>(unseen_ * tune_interval / (300ms + slowest->latency.round_trip() / 2));
    // The figures of a link that has gone quiet stand still, whatever is done about them.
    if (context_.now - slowest->heard > std::max<Time>(250ms, 4 * clock_.period())) return;

    const auto in_parts = [&](Time time) { return static_cast<std::int32_t>(context_.frames_in(frame * time)); };
    const std::int32_t tolerated =
        std::max(3 * frame / 4, in_parts(elapsed) / 2) + in_parts(slowest->latency.jitter()) / 4;
    excess_ = std::max(0, excess_ + ahead - tolerated);
    std::int32_t gain = 0;
    if (excess_ >= (leaning && !slowest->leaning ? frame / 2 : frame)) {
        gain = -std::max(1, (ahead - tolerated) / (2 * frame));
        if (context_.now < recent_until_) lean_until_ = context_.now + 10s;
        recent_until_ = context_.now + 10s;
    } else if (ahead < -tolerated - 2 * frame) {
        gain = (-ahead - tolerated) / (2 * frame);
    }
    if (gain == 0) return;
    gain = std::clamp<std::int32_t>(gain, -std::int32_t{max_frames_an_update}, max_frames_an_update);
    clock_.shift(gain);
    unseen_ += gain * frame;
    excess_ = 0;
}

}  // namespace lockstow::net
