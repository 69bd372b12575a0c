#pragma once

#include <lockstow/net/enet/detail/datagrams.hpp>

#include <array>

namespace lockstow::net {

/// Decides how fast reliable bytes may go. They share a line with frame packets, so it does not wait for a queue to
/// overflow: it takes the round trip's rise over its lowest value for the length of the queue, and holds that short.
/// A loss costs only its own bytes, so that a poor radio link is still used.
class Congestion {
public:
    /// Both in bytes.
    Congestion(std::size_t segment_size, std::size_t max_window);

    /// Call it before each round of `allows` and `sent`.
    void advance(Time now);
    [[nodiscard]] bool allows(std::size_t in_flight) const;
    void sent(std::size_t size) { credit_ -= static_cast<std::int64_t>(size); }

    void measured(Time round_trip, Time now);
    /// `held_back` says that more was waiting than this allowed. Otherwise the line has shown nothing about its room.
    void arrived(std::size_t size, bool held_back);
    void lost(std::size_t size);

    /// How long an acknowledgement may take.
    [[nodiscard]] Time patience() const;
    /// By how much a packet may be overtaken, and still arrive.
    [[nodiscard]] Time reordering() const;

private:
    void resize(std::int64_t change);

    std::int64_t segment_;
    std::int64_t max_window_;
    std::int64_t window_;  ///< the most bytes in flight
    std::int64_t credit_;  ///< the bytes that may go now, which spreads a window over its round trip
    Time advanced_at_{};

    Time smoothed_ = std::chrono::milliseconds(100);
    Time variation_ = std::chrono::milliseconds(25);
    std::size_t samples_ = 0;
    std::array<Time, 4> recent_{};  ///< their least is the round trip without jitter
    std::array<Time, 2> lowest_{};  ///< in this period and the one before
    Time period_ends_{};
};

}  // namespace lockstow::net
