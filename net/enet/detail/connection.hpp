#pragma once

#include <lockstow/net/enet/detail/cipher.hpp>

#include <enet/enet.h>

#include <chrono>

namespace lockstow::net {

using Clock = std::chrono::steady_clock;

/// The first byte of every encrypted packet.
enum class Content : std::uint8_t {
    proof,         ///< nothing but that the sender has the keys
    message,       ///< a session's message, or the end of one
    part,          ///< of a longer message
    introduction,  ///< a player's id and address
};

/// Why a connection was closed, as ENet carries it. It is not authenticated.
enum class CloseReason : std::uint32_t { none, wrong_key, other_version, full, misbehaved };

std::string_view close_reason_text(std::uint32_t close_reason);

/// One ENet peer, authenticated and encrypted.
class Connection {
public:
    /// Longer messages go in parts, so that ENet never sets more aside for a packet than this.
    static constexpr std::size_t max_part_size = std::size_t{32} << 10U;
    static constexpr std::size_t max_packet_size = max_part_size + 1 + Cipher::overhead;

    enum class Arrival : std::uint8_t { nothing, established, message, introduction, closed };

    Connection(ENetPeer& peer, const Identity& identity, const MatchKey& key, bool dialled);
    /// Ends the connection at once, if it still stands.
    ~Connection();
    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;

    /// Call it when ENet has connected.
    void greet(std::chrono::milliseconds timeout);
    /// Takes one of ENet's packets. A message or an introduction is left in `body`.
    Arrival receive(Channel channel, ByteSpan packet, std::size_t max_size, Bytes& body);
    /// False if too much is waiting to be sent, and the connection must end.
    bool send(Channel channel, Content content, ByteSpan bytes);

    [[nodiscard]] ENetPeer& enet() const { return peer_; }
    [[nodiscard]] ByteSpan greeting() const { return cipher_.greeting(); }
    [[nodiscard]] PeerId id() const { return cipher_.peer(); }
    [[nodiscard]] bool dialled() const { return dialled_; }
    [[nodiscard]] bool established() const { return established_; }
    [[nodiscard]] Clock::duration age() const { return Clock::now() - opened_; }
    [[nodiscard]] CloseReason close_reason() const { return close_reason_; }
    Arrival close(CloseReason why) {
        close_reason_ = why;
        return Arrival::closed;
    }

    PeerId expected;       ///< whom it was dialled for, if that was known
    bool joining = false;  ///< the dialling end takes the other for the host

private:
    Arrival shake_hands(ByteSpan packet);
    Arrival assemble(Content content, ByteSpan bytes, std::size_t max_size, Bytes& body);
    void send_packet(Channel channel, Content content, ByteSpan bytes);
    void queue(Channel channel, ENetPacket* packet);
    bool within_rate();

    ENetPeer& peer_;
    const Identity& identity_;
    const MatchKey& key_;
    bool dialled_;
    Cipher cipher_;
    bool established_ = false;
    CloseReason close_reason_ = CloseReason::none;
    Clock::time_point opened_ = Clock::now();
    Clock::time_point second_ = opened_;
    std::uint32_t packets_this_second_ = 0;
    std::size_t queued_ = 0;
    std::size_t largest_sent_ = 0;
    Bytes plain_;
    Bytes parts_;
    bool oversized_ = false;
};

}  // namespace lockstow::net
