#pragma once

#include <lockstow/net/detail/delivery/byte_queue.hpp>
#include <lockstow/net/detail/delivery/send_window.hpp>
#include <lockstow/net/session.hpp>

#include <deque>

namespace lockstow::net {

/// A transport, and the count of what is given to it.
struct Outlet {
    Transport& transport;
    SessionStats& stats;
    const std::size_t packet_size = std::clamp(transport.max_packet_size(), min_packet_size, max_datagram_size);
    ByteWriter packet;
    Uplink uplink;

    void send(PeerId to, Channel channel, ByteSpan bytes) const {
        ++stats.packets_sent;
        stats.bytes_sent += bytes.size();
        transport.send(to, channel, bytes);
    }
    template <class Header>
    void send(PeerId to, Channel channel, std::uint8_t tag, const Header& header, ByteSpan rest = {}) {
        packet.clear();
        packet.raw(tag);
        packet.raw(header);
        packet.bytes(rest);
        send(to, channel, packet.span());
    }
    template <class Header>
    [[nodiscard]] std::size_t room_after() const {
        return packet_size - 1 - sizeof(Header);
    }
};

/// The messages on their way to one peer. They lie end to end, and go in numbered pieces until each has a receipt.
class OutgoingStream {
public:
    OutgoingStream(Outlet& outlet, PeerId to, StreamId id, Time now);

    void add(ByteSpan message, const SharedPart& part);
    /// Sends what the window allows.
    void update(Time now, Time elapsed);
    void receive(const Receipt& receipt, ByteSpan later_pieces, Time now, Time arrived);
    /// Goes back to the start of the first message that has not arrived whole.
    void restart(StreamId id, Time now);
    /// Hands all that has no receipt to the reliable channel, and is then done.
    void send_rest();
    void make_room() {
        if (window_) window_->make_room();
    }

    [[nodiscard]] StreamId id() const { return id_; }
    [[nodiscard]] bool is_open() const { return window_.has_value(); }
    [[nodiscard]] std::int64_t bytes_a_second() const { return window_ ? window_->bytes_a_second() : 0; }
    /// The bytes that are not known to have arrived.
    [[nodiscard]] std::size_t backlog() const { return bytes_.size() - confirmed_; }
    [[nodiscard]] Time stalled_for(Time now) const { return now - progress_at_; }
    /// Whether it has kept up the speed of the slowest link that is worth waiting for.
    [[nodiscard]] bool is_moving(Time now) const;

private:
    struct Piece {
        std::size_t size = 0;
        std::optional<Time> sent;  ///< while it counts as on its way
        bool arrived = false;
    };

    void open(Time now);
    /// Adds the next piece, unless all bytes are in one.
    bool cut_piece();
    void send(std::size_t index, std::size_t offset, Channel channel, Time now);
    void note_arrival(Piece& piece, Time now);
    void drop_delivered_messages();

    Outlet& outlet_;
    PeerId to_;
    StreamId id_;
    const Time began_;
    Time opened_{};
    Time open_again_at_{};
    Time progress_at_;
    std::optional<SendWindow> window_;  ///< once the receiver has answered

    // `bytes_` starts with the first message that has not arrived whole. The first piece starts at `confirmed_`, and
    // the last ends at `cut_`.
    ByteQueue bytes_;
    std::size_t confirmed_ = 0;
    std::size_t cut_ = 0;
    std::deque<Piece> pieces_;
    std::uint32_t first_number_ = 0;
    std::size_t in_flight_ = 0;
    std::uint64_t moved_ = 0;
};

/// How long the slowest link that is worth waiting for takes over so many bytes: 4 KB a second.
inline Time time_allowed_for(std::uint64_t bytes) { return Time(static_cast<Time::rep>(bytes) * 250); }

}  // namespace lockstow::net
