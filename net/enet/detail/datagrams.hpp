#pragma once

#include <lockstow/sim/core/bytes.hpp>
#include <lockstow/sim/core/result.hpp>

#include <chrono>
#include <compare>
#include <memory>
#include <optional>

// The UDP transport and the meeting server reach sockets and the clock only through these classes, so that tests can
// run them on a simulated internet.

namespace lockstow::net {

using Time = std::chrono::microseconds;

/// An IPv4 address as a number: 127.0.0.1 is 0x7F000001. Zero stands for any of this machine's.
using Address = std::uint32_t;

inline constexpr Address loopback_address = 0x7F000001;

/// What IPv4 and UDP add to each datagram.
inline constexpr std::size_t udp_header_size = 28;
/// The most that is ever put in a datagram. With its headers it passes a path that takes only 1,280 bytes.
inline constexpr std::size_t max_udp_payload = 1280 - udp_header_size;

struct Endpoint {
    Address address = 0;
    std::uint16_t port = 0;

    /// Whether it names a place to send to.
    explicit operator bool() const { return address != 0 && port != 0; }
    [[nodiscard]] bool is_loopback() const { return address >> 24U == 127; }
    /// As in "192.0.2.1:7777".
    [[nodiscard]] std::string text() const;

    friend auto operator<=>(const Endpoint&, const Endpoint&) = default;
};

/// Six bytes.
void write_endpoint(ByteWriter& out, Endpoint endpoint);
Endpoint read_endpoint(ByteReader& in);

struct Datagram {
    Endpoint from;
    /// Which of this machine's addresses it came to, or zero if the system does not say. Answer from that one.
    Address to = 0;
    ByteSpan bytes;
    /// How long it lay in the socket, if the system says.
    std::optional<Time> waited = std::nullopt;
};

/// A UDP socket. Only `wait` blocks.
class Socket {
public:
    virtual ~Socket() = default;

    /// Sends from the address `from`, or with zero from the one that the system picks. A datagram that the system
    /// refuses is lost like any other, and the socket stays usable.
    virtual void send(Endpoint to, ByteSpan bytes, Address from) = 0;
    /// The next datagram, valid until the next call. One over `max_udp_payload` comes with no bytes.
    virtual std::optional<Datagram> receive() = 0;
    /// Returns when a datagram can be received, a signal has come, or the time is up.
    virtual void wait(Time time) = 0;

    /// What it is bound to, with the port that the system chose.
    [[nodiscard]] virtual Endpoint local() const = 0;
    /// This machine's address on the way to `remote`, or zero if there is no way. Nothing is sent.
    [[nodiscard]] virtual Address address_towards(Endpoint remote) const = 0;
};

/// One machine's view of the network. It must outlive its sockets.
class Network {
public:
    virtual ~Network() = default;

    /// A clock that is never set.
    [[nodiscard]] virtual Time now() const = 0;
    /// Reads a dotted address or looks a name up, which may block.
    virtual Result<Address> resolve(const std::string& name) = 0;
    /// Port zero takes any that is free.
    virtual Result<std::unique_ptr<Socket>> open(Endpoint local) = 0;
};

/// The real one.
Network& system_network();

}  // namespace lockstow::net
