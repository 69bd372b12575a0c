#pragma once

#include <lockstow/net/detail/pacing/match_clock.hpp>

namespace lockstow::net {

/// Decides when a spectator runs the frames that it has been fed. They come in batches, and a lost batch holds up the
/// rest for a round trip or more, so it keeps enough in hand to play on meanwhile. If it runs dry all the same, it
/// waits once for a larger stock, and does not stutter.
class SpectatorBuffer {
public:
    explicit SpectatorBuffer(const SessionContext& context) : context_(context), clock_(context) {}

    /// How many of the `waiting` frames to run now. `live` is whether they lead up to the present, so that it is worth
    /// catching up.
    std::uint32_t frames_to_run(Time elapsed, std::uint32_t waiting, const LatencyEstimator& link, bool live);
    [[nodiscard]] const MatchClock& clock() const { return clock_; }

private:
    void steer(std::uint32_t waiting, std::uint32_t wanted, bool live);

    const SessionContext& context_;
    MatchClock clock_;
    Time stock_{};  ///< the time to keep in hand, which only grows
    bool playing_ = false;
    bool skipping_ = false;
    Time filling_for_{};
    std::uint32_t peak_ = 0;  ///< the most frames in hand since the last `steer_at_`
    Time steer_at_{};
};

}  // namespace lockstow::net
