#pragma once

#include <lockstow/net/detail/inputs/local_seats.hpp>
#include <lockstow/net/detail/pacing/delay_chooser.hpp>
#include <lockstow/net/detail/pacing/time_sync.hpp>

namespace lockstow::net {

/// Decides when a member runs a frame and sends its packets, and with how much input delay.
class Pacer {
public:
    Pacer(SessionContext& context, Mesh& mesh, LocalSeats& seats)
        : context_(context), mesh_(mesh), seats_(seats), clock_(context) {}

    void run_frames(Time elapsed);
    void send_if_due();
    void measure_delay_again() {
        delay_.measure_again();
        tune_at_ = context_.now;
    }
    [[nodiscard]] const MatchClock& clock() const { return clock_; }

private:
    void run_as_player(std::uint32_t due);
    void tune(Time elapsed);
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
    TimeSync sync_{context_, mesh_, clock_};
    DelayChooser delay_{context_, mesh_};
    std::uint32_t owed_ = 0;
    bool has_new_inputs_ = false;
    Time tune_at_{};
    Time send_at_{};
    Time quiet_until_{};
};

}  // namespace lockstow::net
