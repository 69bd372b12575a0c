#include <lockstow/net/enet/detail/connection.hpp>

#include <fuzz/targets/target.hpp>

// An input is a series of packets for the listening end of a connection, which has no socket. Each has a byte of
// flags, a length and bytes.

namespace lockstow::fuzz {
namespace {

using Arrival = net::Connection::Arrival;

constexpr std::uint8_t on_reliable_channel = 1;
/// Sealed with the right keys. Otherwise the bytes go as they are.
constexpr std::uint8_t properly_encrypted = 2;
/// The bytes are XORed into the true greeting.
constexpr std::uint8_t over_greeting = 4;
/// The packet before comes again instead.
constexpr std::uint8_t repeated = 8;

bool run_connection(ByteSpan input) {
    constexpr std::size_t max_size = 64;
    static const net::Identity listener(SeatToken{{1}});
    static const net::Identity dialler(SeatToken{{2}});
    const MatchKey key{{3}};
    ENetPeer unconnected{};
    net::Connection connection(unconnected, listener, key, false);
    net::Cipher cipher(dialler, true);
    require(cipher.derive_keys(connection.greeting(), dialler, key), "a true greeting is taken");

    Bytes packet;
    Bytes body;
    bool delivered = false;
    for (ByteReader in(input); !in.rest().empty();) {
        const auto flags = in.raw<std::uint8_t>();
        const ByteSpan bytes = in.sized();
        const Channel channel = (flags & on_reliable_channel) != 0 ? Channel::reliable : Channel::unreliable;
        const bool genuine = (flags & (properly_encrypted | repeated)) == properly_encrypted;
        if (genuine) {
            packet.resize(bytes.size() + net::Cipher::overhead);
            cipher.encrypt(channel, bytes, packet.data());
        } else if ((flags & (over_greeting | repeated)) == over_greeting) {
            packet = to_bytes(cipher.greeting());
            for (std::size_t at = 0; at < std::min(bytes.size(), packet.size()); ++at) packet[at] ^= bytes[at];
        } else if ((flags & repeated) == 0) {
            packet = to_bytes(bytes);
        }
        const Arrival arrival = connection.receive(channel, packet, max_size, body);
        if (arrival == Arrival::closed) return false;
        if (arrival == Arrival::nothing) continue;
        require(genuine, "only a new packet with the right keys counts");
        require(connection.established() && connection.id() == dialler.id, "the other end is who it is");
        if (arrival != Arrival::message) continue;
        require(body.size() <= (channel == Channel::reliable ? max_size : max_datagram_size), "a message is in bounds");
        require(as_text(body).ends_with(as_text(bytes.subspan(1))), "a message ends with its last part");
        delivered = true;
    }
    return delivered;
}

std::vector<Bytes> connection_seeds() {
    constexpr std::uint8_t encrypted = on_reliable_channel | properly_encrypted;
    constexpr auto message = static_cast<std::uint8_t>(net::Content::message);
    constexpr auto part = static_cast<std::uint8_t>(net::Content::part);
    return {{on_reliable_channel | over_greeting,
             2,
             0,
             0,
             encrypted,
             1,
             0,
             encrypted,
             2,
             part,
             'a',
             encrypted,
             2,
             message,
             'b',
             properly_encrypted,
             2,
             message,
             'c',
             repeated,
             0}};
}

const Target connection_target{"connection", run_connection, connection_seeds};

}  // namespace
}  // namespace lockstow::fuzz
