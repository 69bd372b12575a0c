#include <lockstow/net/enet/detail/udp_transport.hpp>

#include <fuzz/targets/target.hpp>
#include <net/enet/internet.hpp>

// An input is a series of steps, each a byte of flags, a length and bytes.

namespace lockstow::fuzz {
namespace {

using namespace std::chrono_literals;

constexpr std::uint8_t as_message = 1;
constexpr std::uint8_t unsealed = 2;
constexpr std::uint8_t repeated = 4;
constexpr std::uint8_t from_elsewhere = 8;
constexpr std::uint8_t after_a_pause = 16;

struct NoOwner final : net::Handshakes::Owner {
    [[nodiscard]] bool has_room_for(PeerId /*peer*/) const override { return false; }
    void connected(std::unique_ptr<net::Connection> /*connection*/) override {}
    void refused(const net::Callee& /*callee*/, net::CloseReason /*why*/) override {}
    void forgotten(std::uint16_t /*name*/) override {}
};

/// Each step is a packet from a host that has the keys, and may say anything with them.
bool run_connection(ByteSpan input) {
    static const net::Identity own(SeatToken{{1}});
    static const net::Identity other(SeatToken{{2}});
    static const net::Cipher own_cipher =
        net::Cipher::agree(own, own, {other.public_key, other.public_key}, {}, true).value();
    static const net::Cipher other_cipher =
        net::Cipher::agree(other, other, {own.public_key, own.public_key}, {}, false).value();
    test::Internet internet;
    test::Machine& machine = internet.add();
    net::Wire wire(machine, must(machine.open({}), "a socket opens"));
    NoOwner owner;
    net::Handshakes handshakes(wire, own, {}, owner);
    net::Connections connections;
    const net::Route route{{0xC6120101, 1}};
    connections[other.id] = std::make_unique<net::Connection>(wire, other.id, own_cipher, route, true);
    net::Connection& connection = *connections[other.id];
    net::Contacts contacts(wire, handshakes, connections, own.id, {});
    contacts.set_host(other.id);
    contacts.set_players(std::array{other.id, own.id});
    connection.send(Channel::reliable, Bytes(20'000));
    connection.flush();

    net::Cipher cipher = other_cipher;
    Bytes packet;
    bool delivered = false;
    for (ByteReader in(input); !in.rest().empty() && !connection.ended();) {
        const auto flags = in.raw<std::uint8_t>();
        const ByteSpan bytes = in.sized();
        const bool genuine = (flags & (unsealed | repeated)) == 0;
        if (genuine) {
            packet.resize(bytes.size() + net::Cipher::overhead);
            cipher.seal((flags & as_message) != 0, bytes, packet);
        } else if ((flags & repeated) == 0) {
            packet = to_bytes(bytes);
        }
        internet.advance((flags & after_a_pause) != 0 ? 300ms : 1ms);
        wire.read_clock();
        const net::Route from = (flags & from_elsewhere) != 0 ? net::Route{{0xC6120102, flags}} : route;
        const bool opened = connection.receive(from, packet, wire.now());
        require(opened == (genuine && bytes.size() <= net::max_plain_size), "just the new, sealed packets count");
        while (const std::optional<net::StreamMessage> message = connection.next_message()) {
            require(message->bytes.size() <= max_small_message_size, "a message is in bounds");
            if (message->is_note) contacts.take_note(connection, message->bytes);
            delivered = true;
        }
        contacts.flush();
        handshakes.flush();
        connection.flush();
        require(connection.route().address == route.address, "only an echo moves the route");
    }
    require(internet.largest <= 1280, "every datagram fits");
    return delivered && !connection.ended();
}

std::vector<Bytes> connection_seeds() {
    // Zeros, but for some pairs of a position and a value.
    const auto filled = [](net::Control kind, std::size_t size, const Bytes& changes) {
        Bytes plain{static_cast<std::uint8_t>(kind)};
        plain.resize(size);
        for (std::size_t at = 0; at < changes.size(); at += 2) plain[changes[at]] = changes[at + 1];
        return plain;
    };
    ByteWriter out;
    const auto add = [&](std::uint8_t flags, const Bytes& bytes) {
        out.raw(flags);
        out.sized(bytes);
    };
    add(as_message, {'a'});
    add(repeated, {});
    add(0, filled(net::Control::segment, 14, {1, 1, 9, 2, 13, 'b'}));
    add(0, filled(net::Control::segment, 28, {9, 31, 13, 4, 14, 9, 22, 1, 25, 9, 26, 1}));
    add(after_a_pause, filled(net::Control::acknowledgement, 14, {1, 1, 13, 2}));
    add(from_elsewhere, filled(net::Control::probe, 9, {}));
    add(0, filled(net::Control::echo, 9, {}));
    return {to_bytes(out.span())};
}

/// Two transports connect. Each step lets some time pass, and has someone who sees their packets send one too: its
/// bytes as they are, or XORed into the latest true packet.
bool run_handshake(ByteSpan input) {
    test::Internet internet;
    test::Machine& site = internet.add(test::Nat::none, {.latency = 1ms});
    test::Machine& home = internet.add(test::Nat::none, {.latency = 1ms});
    const net::Endpoint outsider{0xC6120101, 1};
    net::Endpoint last_from = outsider;
    net::Endpoint last_to{site.address(), 1};
    Bytes last;
    std::size_t spent = 0;
    std::size_t earned = 0;
    internet.tap = [&](net::Endpoint from, net::Endpoint to, ByteSpan bytes) {
        if (to != outsider) {
            std::tie(last_from, last_to, last) = std::tuple(from, to, to_bytes(bytes));
        } else if (!net::Cipher::name_in(bytes)) {
            earned += bytes.size();
        }
        return true;
    };
    const auto host = must(net::UdpTransport::listen(site, {}, {.bind = "0.0.0.0", .port = 1}), "a host listens");
    const auto guest = must(net::UdpTransport::connect(home, site.name(), 1, {}, {}), "a guest dials");

    bool delivered = false;
    for (ByteReader in(input); !in.rest().empty();) {
        const auto flags = in.raw<std::uint8_t>();
        const ByteSpan bytes = in.sized();
        Bytes packet = (flags & repeated) != 0 ? last : to_bytes(bytes);
        for (std::size_t at = 0; (flags & repeated) != 0 && at < std::min(bytes.size(), packet.size()); ++at) {
            packet[at] ^= bytes[at];
        }
        const net::Endpoint sender = (flags & from_elsewhere) != 0 ? outsider : last_from;
        if (sender == outsider) spent += packet.size();
        internet.inject(sender, last_to, packet);
        guest->send(host->self(), Channel::reliable, as_bytes("true"));
        for (net::UdpTransport* const end : {host.get(), guest.get()}) {
            while (const std::optional<Packet> got = end->receive()) {
                require(got->lost || (as_text(got->bytes) == "true" && got->from == guest->self()),
                        "nothing is forged");
                delivered |= !got->lost;
            }
        }
        internet.advance((flags & after_a_pause) != 0 ? 200ms : 1ms);
        require(earned <= spent, "a stranger is sent no more than it sent");
        require(!guest->host() || guest->host() == host->self(), "the host is who it is");
    }
    return delivered;
}

std::vector<Bytes> handshake_seeds() {
    Bytes steps;
    for (int step = 0; step < 24; ++step) steps.insert(steps.end(), {repeated | from_elsewhere, 2, 0, 0});
    return {steps};
}

const Target connection_target{"connection", run_connection, connection_seeds};
const Target handshake_target{"handshake", run_handshake, handshake_seeds};

}  // namespace
}  // namespace lockstow::fuzz
