#pragma once

#include <lockstow/net/enet/detail/cipher.hpp>
#include <lockstow/net/enet/detail/congestion.hpp>
#include <lockstow/net/enet/detail/rendezvous.hpp>

#include <map>
#include <utility>

// The reliable channel, in one direction. Messages are joined into a stream of bytes, each after its length, and the
// stream is cut into numbered segments. A segment carries the time at which it was sent. An acknowledgement gives that
// time back, says how long it was held, and lists every segment that has arrived.

namespace lockstow::net {

/// What a sealed packet has room for.
inline constexpr std::size_t max_plain_size = max_sealed_size - Cipher::overhead;
/// Less the kind of packet, the number and the time.
inline constexpr std::size_t max_segment_size = max_plain_size - 9;
/// From the first segment that is missing to the last that was sent.
inline constexpr std::size_t max_open_segments = 1024;

struct StreamMessage {
    ByteSpan bytes;
    bool is_note = false;  ///< from one transport to the other, and not for the session
};

class StreamSender {
public:
    /// False if too much is waiting already.
    bool push(const StreamMessage& message);
    /// Whether all has been acknowledged.
    [[nodiscard]] bool is_idle() const { return segments_.empty() && cut_ == stream_.size(); }

    /// Call it before each round of `write_segment`.
    void advance(Time now);
    /// Appends a segment, if one may go now.
    bool write_segment(ByteWriter& out, Time now);
    /// False if it makes no sense.
    bool take_acknowledgement(ByteReader& in, Time arrived);
    /// What was learnt about the old route says nothing about the new.
    void route_changed() { congestion_ = new_congestion(); }

private:
    enum class Fate : std::uint8_t { in_flight, lost, arrived };

    struct Segment {
        std::size_t start = 0;  ///< in `stream_`
        std::size_t size = 0;
        Time sent{};
        Fate fate = Fate::lost;
    };

    static Congestion new_congestion() { return {max_segment_size, max_open_segments * max_segment_size}; }
    void give_up_on_those_before(Time time);
    void forget_first(std::size_t count);

    Congestion congestion_ = new_congestion();
    Bytes stream_;
    std::size_t cut_ = 0;  ///< how much of it is in segments
    std::size_t largest_message_ = 0;
    std::vector<Segment> segments_;
    std::uint32_t first_number_ = 0;
    std::size_t in_flight_ = 0;
    std::size_t resend_from_ = 0;  ///< no segment before this one is lost
    std::optional<Time> held_back_at_;
    Time answered_at_{};
};

class StreamReceiver {
public:
    /// Takes a segment. Less is held for a peer that is not trusted.
    bool take_segment(ByteReader& in, Time arrived, bool trusted);
    /// The next whole message, valid until the next call of either. One that is too long is skipped.
    std::optional<StreamMessage> next_message(bool trusted);

    [[nodiscard]] std::size_t unacknowledged() const { return unacknowledged_; }
    void write_acknowledgement(ByteWriter& out, Time now);

private:
    void append(ByteSpan bytes);

    Bytes stream_;
    std::size_t read_ = 0;
    std::size_t to_skip_ = 0;
    std::uint64_t next_number_ = 0;
    std::map<std::uint64_t, Bytes> early_;
    std::size_t unacknowledged_ = 0;
    std::uint32_t last_stamp_ = 0;
    Time last_arrived_{};
};

}  // namespace lockstow::net
