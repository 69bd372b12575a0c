#include <lockstow/net/detail/pacing/pacer.hpp>

namespace lockstow::net {

void Pacer::run_frames(Time elapsed) {
    Timeline& timeline = context_.timeline;
    timeline.reconcile();
    const std::uint32_t due = clock_.advance(elapsed);
    if (context_.now >= tune_at_) tune(elapsed);
    if (!context_.seats.empty()) {
        run_as_player(due);
    } else if (const Frame known = timeline.inputs().known(); known != no_limit) {
        while (timeline.frame() < std::min({known, context_.rest_frame(), context_.wait_frame()})) timeline.advance();
    }
    mesh_.set_position(position());
}

void Pacer::run_as_player(std::uint32_t due) {
    Timeline& timeline = context_.timeline;
    const bool single = context_.settings.one_frame_per_update;
    owed_ = (single ? 0 : owed_) + due + timeline.take_undone_frames();
    const std::uint32_t window = context_.settings.prediction_frames + runahead();
    const std::uint32_t lead = context_.stats.delay_frames - runahead();
    const Frame wait = context_.wait_frame();
    for (std::uint32_t left = single ? owed_ : std::max(owed_, frames_behind_all()); left > 0; --left) {
        const Frame frame = timeline.frame();
        if (frame >= context_.rest_frame()) {
            owed_ = 0;
            return clock_.set_waiting(true);
        }
        has_new_inputs_ |= seats_.lock_in(frame + lead + 1);
        if (frame >= wait || frame >= timeline.inputs().known() + window) {
            // One frame can be made up when the input comes. More would show as a lurch.
            const std::uint32_t kept = std::min(owed_, single ? 0U : 1U);
            context_.stats.stalled_frames += std::exchange(owed_, kept) - kept;
            return clock_.set_waiting(true);
        }
        timeline.advance();
        clock_.set_waiting(false);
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

void Pacer::tune(Time elapsed) {
    using namespace std::chrono_literals;
    tune_at_ = context_.now + tune_interval;
    for (Link& link : mesh_.links()) {
        if (link.excluded) continue;
        const bool quiet = context_.now - link.heard > 750ms && link.exit == Exit::none;
        if (quiet == std::exchange(link.interrupted, quiet)) continue;
        context_.notices.push_back(quiet ? Notice(LinkInterrupted{link.member.peer}) : LinkRestored{link.member.peer});
    }
    delay_.tune(elapsed);
    if (!context_.seats.empty()) sync_.tune(elapsed);
}

void Pacer::send_if_due() {
    // At thousands of frames a second, a packet for each would be a flood.
    constexpr Time least_interval{500};
    if ((!has_new_inputs_ && context_.now < send_at_) || context_.now < quiet_until_) return;
    quiet_until_ = context_.now + least_interval;
    mesh_.send_frames();
    // New input is the usual reason to send. The timer stands in for it, and so first lets the next frame be late.
    const Time period = clock_.period() * 100 / std::max(context_.speed_percent(), 100U);
    send_at_ = context_.now + (std::exchange(has_new_inputs_, false) ? period * 3 / 2 : period * 98 / 100);
}

}  // namespace lockstow::net
