#pragma once

#include <lockstow/net/enet/detail/close_reason.hpp>
#include <lockstow/net/enet/detail/path.hpp>
#include <lockstow/net/enet/detail/stream.hpp>

namespace lockstow::net {

/// The first byte of a sealed packet whose flag is clear. One whose flag is set is all an unreliable message.
enum class Control : std::uint8_t { alive, segment, acknowledgement, probe, echo, close };

/// Both channels to one peer, from the handshake on.
class Connection {
public:
    Connection(Wire& wire, PeerId peer, const Cipher& cipher, const Route& route, bool dialled);

    /// An unreliable message that is too long for a packet goes reliably.
    void send(Channel channel, ByteSpan bytes);
    void send_note(ByteSpan bytes);
    /// Sends what is due: segments, acknowledgements, probes and signs of life.
    void flush();
    /// Ends the connection, and tells the peer.
    void close(CloseReason why);
    /// Ends it without a word.
    void abandon(CloseReason why);

    /// False if the packet is not a new one of this connection. Then take messages until there are none.
    bool receive(const Route& route, ByteSpan packet, Time arrived);
    /// Valid until the next call of this or `receive`.
    std::optional<StreamMessage> next_message();

    /// Tries whether the peer can be reached there.
    void suggest(Endpoint address) { path_.add_candidate({address}, wire_.serviced()); }

    [[nodiscard]] PeerId peer() const { return peer_; }
    [[nodiscard]] std::uint16_t name() const { return cipher_.name(); }
    [[nodiscard]] const Route& route() const { return path_.route(); }
    [[nodiscard]] Time silence() const { return wire_.serviced() - heard_at_; }
    [[nodiscard]] bool all_arrived() const { return sender_.is_idle(); }
    [[nodiscard]] std::optional<CloseReason> ended() const { return ended_; }
    /// Whether the route has changed since the last call.
    bool take_move() { return std::exchange(moved_, false); }

    /// Whether its long messages are taken.
    bool trusted = false;

private:
    void push(const StreamMessage& message);
    void seal(const Route& route, bool is_message, ByteSpan plain);
    ByteWriter& begin(Control kind);
    void send_token(Control kind, const Route& route, std::uint64_t token);
    void acknowledge();
    bool take_control(const Route& route, ByteSpan plain, Time arrived);
    void count_small_arrival(std::size_t size);
    void note_move();

    Wire& wire_;
    PeerId peer_;
    Cipher cipher_;
    Path path_;
    StreamSender sender_;
    StreamReceiver receiver_;
    std::optional<CloseReason> ended_;
    bool moved_ = false;
    Time heard_at_;
    Time sent_at_;
    Time second_began_;
    std::uint32_t small_arrivals_ = 0;
    std::optional<ByteSpan> unreliable_;  ///< in `opened_`
    ByteWriter control_;
    std::array<std::uint8_t, max_plain_size> opened_{};
    std::array<std::uint8_t, max_sealed_size> sealed_{};
};

}  // namespace lockstow::net
