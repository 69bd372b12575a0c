#pragma once

#include <lockstow/net/detail/delivery/stream_packets.hpp>

#include <array>
#include <utility>

namespace lockstow::net {

/// What the streams that leave one machine have in common.
struct Uplink {
    std::int64_t streams = 0;
    std::int64_t bytes_a_second = 0;  ///< that their windows allow in all
};

/// Decides how fast a stream may go. The window is the bytes that may be on their way, and they leave evenly over a
/// round trip.
///
/// A link that is given too much first queues it, and the queue delays the match's inputs too. So the window follows
/// the delay: it grows while round trips are near the shortest seen, and shrinks when they are 15 ms longer. Loss says
/// less, as a radio link loses packets at any speed. Only more loss than there was at a low speed counts.
class SendWindow {
public:
    /// `uplink` must outlive it. `cycle` is a guess at the time from a piece to its receipt.
    SendWindow(std::size_t piece_size, const Uplink& uplink, Time now, Time cycle);

    /// Call it once an update, before `allows`.
    void pass_time(Time elapsed);
    /// Whether a piece that is waiting may go now.
    bool allows(std::size_t bytes_in_flight);
    void sent(std::size_t bytes);

    /// `round_trip` leaves out the waits for an update at both ends, and `cycle` has them.
    void measure(Time now, Time round_trip, Time cycle);
    void note_fate(bool lost);
    /// Lets the queue empty, so that a new stream can measure the link without it.
    void make_room();
    /// After a silence, nothing is known of the link.
    void slow_down();

    [[nodiscard]] std::int64_t bytes_a_second() const;
    /// How long after it was sent a piece counts as lost.
    [[nodiscard]] Time timeout() const;

private:
    [[nodiscard]] std::int64_t window_for(std::int64_t shared_bytes_a_second) const;
    void adapt();

    std::int64_t piece_size_;
    const Uplink& uplink_;
    Time cycle_;
    Time cycle_spread_;
    std::int64_t window_;
    std::int64_t credit_ = 0;  ///< in millionths of a byte
    Time pause_{};
    bool held_back_ = false;  ///< since the last adaptation

    Time shortest_ = Time::max();
    Time noise_{};
    std::array<Time, 4> latest_{};
    std::size_t samples_ = 0;
    std::size_t samples_when_adapted_ = 0;
    Time adapt_at_;
    int cautious_rounds_ = 0;
    int rounds_at_least_ = 0;

    std::int64_t loss_ = 0;  ///< in millionths, like the next
    std::int64_t usual_loss_ = 0;
    std::int64_t fates_ = 0;
};

}  // namespace lockstow::net
