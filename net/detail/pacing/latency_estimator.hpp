#pragma once

#include <lockstow/net/detail/messages.hpp>
#include <lockstow/net/session.hpp>

namespace lockstow::net {

/// How often an observer and the host tell each other that they are there.
inline constexpr Time heartbeat_interval = std::chrono::milliseconds(100);

/// How often a spectator of a delayed match gets a batch of frames.
inline constexpr Time delayed_feed_interval = std::chrono::milliseconds(200);

/// How often a peer looks at its delay and its pace.
inline constexpr Time tune_interval = std::chrono::milliseconds(100);

/// Sequence numbers have six bits on the wire.
inline constexpr std::uint8_t sequence_mask = 0x3F;

/// Measures the round trip and the loss of one link.
class LatencyEstimator {
public:
    std::uint8_t next_sequence() { return ++sent_ & sequence_mask; }
    void saw(std::uint8_t sequence) {
        const unsigned ahead = static_cast<unsigned>(sequence - newest_) & sequence_mask;
        if (ahead < 48) {
            seen_ = seen_ << ahead | 1U;
            newest_ = sequence;
        } else {
            seen_ |= std::uint64_t{1} << (64 - ahead);
        }
    }

    [[nodiscard]] Echo echo(Time now) const;
    /// Going by when the packet arrived leaves its wait for an update out of the round trip, at both ends.
    void saw(const Echo& echo, Time arrived);

    [[nodiscard]] bool measured() const { return measured_; }
    [[nodiscard]] Time round_trip() const { return round_trip_; }
    [[nodiscard]] Time jitter() const { return jitter_; }
    [[nodiscard]] std::uint32_t loss_percent() const { return (loss_ + 128) / 256; }
    [[nodiscard]] LinkStats stats(PeerId peer) const { return {peer, round_trip_, jitter_, loss_percent(), {}, false}; }

private:
    std::uint8_t sent_ = 0;
    std::uint8_t newest_ = 0;
    std::uint64_t seen_ = UINT64_MAX;  ///< bit n is the packet n before the newest
    std::uint32_t loss_ = 0;           ///< in 256ths of a percent
    std::optional<std::uint16_t> clock_offset_;
    bool measured_ = false;
    Time round_trip_{};
    Time jitter_{};
};

}  // namespace lockstow::net
