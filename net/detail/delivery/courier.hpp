#pragma once

#include <lockstow/net/detail/delivery/incoming_stream.hpp>

#include <functional>

namespace lockstow::net {

/// A longer gap between updates is this machine's own hitch, and is not held against anyone.
inline constexpr Time max_update_gap = std::chrono::milliseconds(250);

/// The most that is sent without pacing, for inputs, which cannot wait.
inline constexpr std::size_t max_urgent_size = std::size_t{64} << 10U;

/// An error if the transport's packets are shorter than `least`.
Status check_packet_size(const Transport& transport, std::size_t least);

/// Carries messages of any size over a transport that takes only small packets. Reliable messages to one peer arrive
/// in order, whichever of three ways each goes:
///
/// - One that fits a packet goes as it is.
/// - One of a few packets goes at once, in *parts*, on the reliable channel.
/// - A longer one opens a *stream*, which later messages join until all has arrived. The opening goes on the reliable
///   channel, and so keeps its place. The pieces go on the unreliable one, paced by receipts and sent again if lost.
///   So the transport queues nothing, and a connection that is made again costs only the pieces that were on it.
class Courier {
public:
    /// Only a peer that `trusts` names may send more than `max_small_message_size`. A stream to any other is given up
    /// when it has stood still for three times `patience`.
    Courier(Transport& transport, SessionStats& stats, Time patience, std::function<bool(PeerId)> trusts)
        : outlet_{transport, stats}, patience_(patience), trusts_(std::move(trusts)) {}
    Courier(const Courier&) = delete;
    Courier& operator=(const Courier&) = delete;

    // An update calls these three in turn.

    /// Takes the caller's clock, and gives the time since the last update that counts.
    Time begin_update(Time clock) {
        elapsed_ = std::clamp(clock - clock_.value_or(clock), Time{}, max_update_gap);
        clock_ = clock;
        now_ += elapsed_;
        packets_left_ = max_packets_an_update;
        return elapsed_;
    }
    /// Puts the next whole message or loss in `packet`, if there is one. It is valid until the next `receive` or
    /// `end_update`.
    bool receive(std::optional<Packet>& packet) {
        while (!(reading_ != nullptr && read_stream(packet))) {
            if (--packets_left_ < 0 || !(packet = outlet_.transport.receive())) return false;
            const bool whole =
                packet->lost || packet->bytes.empty() || packet->bytes[0] > part_tag || packet->bytes[0] < open_tag;
            if (whole || take(*packet)) return true;
            packet.reset();
        }
        return true;
    }
    /// Sends receipts and the pieces that are due, and flushes the transport.
    void end_update() {
        if (busy_) serve_streams();
        outlet_.transport.flush();
    }

    /// Starts at 0, and passes over most of any time that this machine spent stuck.
    [[nodiscard]] const Time& now() const { return now_; }
    /// When a packet of this update reached the machine.
    [[nodiscard]] Time arrival_of(const Packet& packet) const {
        return now_ - std::clamp(packet.waited.value_or(elapsed_ / 2), Time{}, elapsed_);
    }
    [[nodiscard]] std::size_t packet_size() const { return outlet_.packet_size; }

    /// An unreliable message that does not fit a packet goes reliably. One over `most_at_once` is paced.
    void send(PeerId to, Channel channel, ByteSpan message, std::size_t most_at_once = max_small_message_size) {
        if (message.size() <= packet_size() && (channel == Channel::unreliable || outgoing_.empty())) {
            return outlet_.send(to, channel, message);
        }
        send_in_turn(to, message, most_at_once);
    }
    /// Sends a reliable message in a stream, without copying the part that was left out of it.
    void send_in_stream(PeerId to, ByteSpan message, const SharedPart& part = {});
    /// Gives up the stream to a peer, with all of its messages that have not arrived.
    void cancel(PeerId to);
    /// For when no update will follow: hands what is left of every stream to the transport, and flushes it.
    void send_rest();

    /// The bytes in the stream to a peer, or in all streams, that are not known to have arrived.
    [[nodiscard]] std::size_t backlog(PeerId to) const;
    [[nodiscard]] std::size_t backlog() const;
    /// Whether there is a stream to the peer that goes fast enough to be waited for.
    [[nodiscard]] bool is_moving(PeerId to) const;
    /// Whether there is one of which nothing has arrived for twice the patience.
    [[nodiscard]] bool is_stuck(PeerId to) const;
    /// Of the message that is arriving in a stream from a peer, or the longest from anyone.
    [[nodiscard]] std::optional<Download> progress(PeerId from) const;
    [[nodiscard]] std::optional<Download> progress() const;

private:
    /// A flood cannot keep an update from returning.
    static constexpr int max_packets_an_update = 8192;

    /// The parts that have come of one peer's message.
    struct Partial {
        PeerId from;
        PartHeader next;
        ByteWriter bytes;
    };

    void send_in_turn(PeerId to, ByteSpan message, std::size_t most_at_once);
    void send_parts(PeerId to, ByteSpan message);
    StreamId new_id();
    /// True if that has completed a message in parts, which `packet` then is.
    bool take(Packet& packet);
    bool take_part(Packet& packet, ByteReader in);
    void take_opening(PeerId from, ByteReader in);
    void take_piece(const Packet& packet, ByteReader in);
    void take_receipt(const Packet& packet, ByteReader in);
    bool read_stream(std::optional<Packet>& packet);
    void serve_streams();

    Outlet outlet_;
    Time patience_;
    std::function<bool(PeerId)> trusts_;
    std::optional<Time> clock_;
    Time now_{};
    Time elapsed_{};
    int packets_left_ = 0;
    bool busy_ = false;  ///< some stream has work to do, or holds memory
    std::optional<StreamId> last_id_;
    std::map<PeerId, OutgoingStream> outgoing_;
    std::map<PeerId, IncomingStream> incoming_;
    std::pair<const PeerId, IncomingStream>* reading_ = nullptr;  ///< the one that may have whole messages
    std::vector<Partial> partials_;
};

}  // namespace lockstow::net
