#pragma once

#include <lockstow/sim/core/bytes.hpp>
#include <lockstow/sim/core/ids.hpp>

#include <chrono>
#include <optional>
#include <span>

namespace lockstow {

struct PeerTag {
    static constexpr std::string_view domain = "peer";
};

/// A machine in a match, by a number that is the same on every peer. A dropped player's seat is kept for their id, so
/// a transport must not let one peer pass for another.
using PeerId = Id<PeerTag, std::uint64_t>;

enum class Channel : std::uint8_t {
    unreliable,  ///< may be lost, repeated or reordered
    reliable,    ///< arrives once and in order while the connection lasts
};

/// What `Transport::max_packet_size` gives unless it is overridden. It fits Steam, EOS, and UDP through a VPN.
inline constexpr std::size_t default_packet_size = 1100;
/// The least that it may give.
inline constexpr std::size_t min_packet_size = 256;
/// The most that a session puts in a packet, however much the transport takes.
inline constexpr std::size_t max_datagram_size = 1200;
/// The longest message that a session puts together from a peer that is neither a player nor the host.
inline constexpr std::size_t max_small_message_size = 4096;
/// The longest that it sends or takes at all. A compressed snapshot must fit.
inline constexpr std::size_t max_message_size = std::size_t{64} << 20U;

/// What `Transport::receive` gives. The transport owns the bytes.
struct Packet {
    PeerId from;
    ByteSpan bytes;
    /// The connection has ended, or could not be made, and `bytes` say why in words. From `self()`, all have ended.
    bool lost = false;
    /// How long ago it reached this machine, if the transport knows. Otherwise the ping takes it to have come halfway
    /// between two updates.
    std::optional<std::chrono::microseconds> waited = std::nullopt;
};

namespace net {
struct SessionContext;
}
class SetupQuery;

/// Carries a session's packets. Implement it to play over your own sockets or a platform's service. The session calls
/// it only from within its own calls, on the caller's thread. No call may block.
class Transport {
public:
    virtual ~Transport() = default;

    /// This machine's id. The session asks when it is made, and the answer must not change.
    [[nodiscard]] virtual PeerId self() const = 0;
    /// The peer to ask for a place in the match: `self()` to start one, and none until it is known.
    [[nodiscard]] virtual PeerId host() const = 0;
    /// The bytes are valid only during the call, and never more than `max_packet_size`. A packet for a peer that cannot
    /// be reached is dropped. After a loss the session may send to that peer again: connect anew, if you can.
    virtual void send(PeerId to, Channel channel, ByteSpan bytes) = 0;
    /// The next packet that has arrived, valid until the next call of `receive`. An update calls it until it is empty.
    virtual std::optional<Packet> receive() = 0;

    /// Called after the last `send` of an update.
    virtual void flush() {}
    /// Called when the peer turns out to be a player or the host, or is asked whether it is the host.
    virtual void trust(PeerId /*peer*/) {}
    /// The most bytes that `send` takes, on either channel. It is asked when a session, a lobby or a query is made.
    [[nodiscard]] virtual std::size_t max_packet_size() const { return default_packet_size; }
    /// Called when the session learns who hosts its match, and whenever that changes. It may be `self()`.
    virtual void set_host(PeerId /*peer*/) {}
    /// Called after that, and whenever the list changes, with the host and then the other players' machines. Only
    /// these need each other's addresses. It is empty once the match is over, and valid only during the call.
    virtual void set_players(std::span<const PeerId> /*peers*/) {}

protected:
    /// A transport remembers the last match that was left or finished on it, so that the next session waits for a
    /// rematch. Call this if the object is used again for a new connection, which may come back to that match.
    void forget_past_match() { past_match_ = 0; }

private:
    friend struct net::SessionContext;
    friend class SetupQuery;

    std::uint64_t past_match_ = 0;
};

}  // namespace lockstow
