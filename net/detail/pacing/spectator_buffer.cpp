#include <lockstow/net/detail/pacing/spectator_buffer.hpp>

namespace lockstow::net {

std::uint32_t SpectatorBuffer::frames_to_run(Time elapsed, std::uint32_t waiting, const LatencyEstimator& link,
                                             bool live) {
    using namespace std::chrono_literals;
    constexpr Time max_stock = 1s;
    stock_ =
        std::clamp<Time>(250ms + 3 * link.round_trip() + (live ? Time() : delayed_feed_interval), stock_, max_stock);
    // The host can explain a desync only while its history still has the frame.
    const std::uint32_t wanted = std::clamp(context_.frames_in(stock_), 1U, context_.settings.history_frames / 2);
    const std::uint32_t due = clock_.advance(elapsed);

    if (!playing_) {
        // The last frames before a pause or the end may be fewer than are wanted.
        filling_for_ = waiting == 0 ? Time() : filling_for_ + elapsed;
        playing_ = filling_for_ >= max_stock || (link.measured() && (waiting >= wanted || filling_for_ >= stock_));
        if (!playing_) return 0;
        steer_at_ = context_.now + 1s;
    }
    skipping_ = live && waiting > wanted + (skipping_ ? due : context_.frames_in(1s));
    if (skipping_) return waiting - wanted;
    steer(waiting, wanted, live);

    if (due > waiting) {
        playing_ = false;
        filling_for_ = {};
        if (context_.timeline.frame() + waiting < context_.rest_frame()) stock_ = std::min(stock_ * 3 / 2, max_stock);
    }
    if (due != 0) clock_.set_waiting(!playing_);
    return due;
}

void SpectatorBuffer::steer(std::uint32_t waiting, std::uint32_t wanted, bool live) {
    peak_ = std::max(peak_, waiting);
    if (context_.now < steer_at_) return;
    steer_at_ = context_.now + std::chrono::seconds(1);
    const std::uint32_t peak = std::exchange(peak_, 0);
    const bool more_to_come = context_.timeline.inputs().known() < context_.rest_frame();
    if (clock_.shifting() || !more_to_come) return;
    const std::uint32_t most = wanted + context_.frames_in(std::chrono::milliseconds(250));
    const std::uint32_t least = wanted - wanted / 8;
    if (live && peak > most) clock_.shift(static_cast<std::int32_t>(std::min(peak - most, max_frames_an_update)));
    if (peak < least) clock_.shift(-static_cast<std::int32_t>((least - peak + 1) / 2));
}

}  // namespace lockstow::net
