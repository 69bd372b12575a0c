#pragma once

#include <lockstow/net/detail/inputs/local_seats.hpp>
#include <lockstow/net/detail/inputs/mesh.hpp>
#include <lockstow/sim/core/step_clock.hpp>

namespace lockstow::net {

/// A step clock at the match's speed, which can be nudged.
class MatchClock {
public:
    explicit MatchClock(const SessionContext& context);

    /// The frames due, with time running at `pace_permille` of the match's speed.
    std::uint32_t advance(Time elapsed, std::int32_t pace_permille) {
        return clock_.advance(
            std::chrono::nanoseconds(elapsed.count() * pace_permille * context_.speed_percent() / 100));
    }

private:
    const SessionContext& context_;
    StepClock clock_;
};

/// Decides when a member runs a frame and sends its packets, and with how much input delay.
class Pacer {
public:
    Pacer(SessionContext& context, Mesh& mesh, LocalSeats& seats)
        : context_(context), mesh_(mesh), seats_(seats), clock_(context) {}

    void run_frames(Time elapsed);
    void send_if_due();

private:
    void run_as_player(std::uint32_t due);
    void tune();
    void follow_latency();
    [[nodiscard]] std::uint32_t frames_behind_all() const;
    [[nodiscard]] std::uint32_t runahead() const {
        return std::min(context_.settings.runahead_frames, context_.stats.delay_frames);
    }
    [[nodiscard]] Frame position() const {
        return context_.timeline.frame() - std::min(runahead(), context_.timeline.frame().value);
    }

    SessionContext& context_;
    Mesh& mesh_;
    LocalSeats& seats_;
    MatchClock clock_;
    std::uint32_t owed_ = 0;
    std::int32_t pace_permille_ = 1000;
    bool has_new_inputs_ = false;
    Time tune_at_{};
    Time lower_delay_at_{};
    Time send_at_{};
};

}  // namespace lockstow::net
