#pragma once

#include <lockstow/net/enet/detail/datagrams.hpp>
#include <lockstow/net/transport.hpp>

namespace lockstow::net {

/// The most that a meeting server's framing may add to a forwarded packet, in either direction.
inline constexpr std::size_t max_forwarding_overhead = 48;
/// The largest packet that the transport makes, whichever way it then goes.
inline constexpr std::size_t max_sealed_size = max_udp_payload - max_forwarding_overhead;

/// A peer's dealings with a meeting server, over the transport's own socket, which outlives it.
///
/// The server never tells one peer where another is, since it cannot know a player from a spectator. Peers connect
/// through `forward`, and two players then tell each other their `own_address` inside that encrypted connection.
class Rendezvous {
public:
    struct Forwarded {
        PeerId from;
        ByteSpan bytes;
    };

    virtual ~Rendezvous() = default;

    /// Datagrams from here go to `receive`.
    [[nodiscard]] virtual Endpoint server() const = 0;
    /// Registers, repeats what was lost and keeps the NAT open. It is called once or twice in each update. `now` starts
    /// at zero, and leaves out time in which the transport was not serviced.
    virtual void tick(Time now) = 0;
    /// Takes a datagram from the server. If it holds a peer's packet, gives a view of that.
    virtual std::optional<Forwarded> receive(ByteSpan datagram, Time now) = 0;
    /// Sends at most `max_sealed_size` bytes to any peer of the match, or drops them if it cannot yet.
    virtual void forward(PeerId to, ByteSpan packet) = 0;

    /// This peer as the server last saw it, and empty until then. It must follow a NAT's new port.
    [[nodiscard]] virtual Endpoint own_address() const = 0;
    /// Every link stays on the server: the transport gives out no address, and talks to no other.
    [[nodiscard]] virtual bool is_private() const = 0;

    /// Whom the server names as the match's present host, and none until it has.
    [[nodiscard]] virtual PeerId host() const = 0;
    /// Called when this peer becomes the host, at the start or later, and when it stops being that.
    virtual void set_hosting(bool hosting) = 0;
    /// Pass on `Transport::set_players`, so that the server lets no spectator take an absent host's place.
    virtual void set_players(std::span<const PeerId> /*players*/) {}

    /// Why the server cannot be used, in words, or nothing while there is hope. A transport that has yet to connect to
    /// anyone gives up with this reason. Any other plays on, and keeps calling `tick`.
    [[nodiscard]] virtual std::string_view failure() const = 0;
};

}  // namespace lockstow::net
