#include <lockstow/net/enet/detail/connection.hpp>
#include <lockstow/net/enet/enet_transport.hpp>

#include <algorithm>
#include <deque>
#include <list>
#include <map>
#include <set>

namespace lockstow {

using net::Clock;
using net::CloseReason;
using net::Connection;
using net::Content;

namespace {

constexpr std::size_t channel_count = 2;
/// Room to tell a peer that there is no room.
constexpr std::size_t spare_connections = 32;
/// Traffic that gives the session nothing cannot keep `receive` from returning.
constexpr int max_events_a_call = 512;
constexpr std::size_t max_addresses = 1024;
constexpr std::size_t max_waiting_messages = 16;

struct Introduction {
    std::uint64_t peer = 0;
    std::uint32_t host = 0;
    std::uint32_t port = 0;
};

bool is_loopback(const ENetAddress& address) { return ENET_NET_TO_HOST_32(address.host) >> 24U == 127; }

}  // namespace

struct EnetTransport::State {
    /// Where a peer can be dialled, and the reliable messages that wait for it to answer.
    struct Contact {
        ENetAddress address{};
        Clock::time_point dial_at{};
        std::vector<Bytes> waiting;
    };

    State(const MatchKey& match_key, const EnetSettings& chosen)
        : key(match_key), settings(chosen), identity(chosen.token ? *chosen.token : SeatToken::random()) {}
    ~State() {
        connections.clear();
        if (enet != nullptr) enet_host_destroy(enet);
        enet_deinitialize();
    }
    State(const State&) = delete;
    State& operator=(const State&) = delete;

    MatchKey key;
    EnetSettings settings;
    net::Identity identity;
    ENetHost* enet = nullptr;
    PeerId host;
    std::list<Connection> connections;
    std::map<PeerId, Connection*> routes;  ///< the newest connection with each peer
    std::map<PeerId, Contact> contacts;
    std::set<PeerId> trusted;
    std::deque<std::pair<PeerId, std::string_view>> losses;
    Bytes body;

    void dial(const ENetAddress& address, PeerId expected) {
        const bool joining = !expected || expected == host;
        ENetPeer* const peer = enet_host_connect(enet, &address, channel_count, joining ? 1 : 0);
        if (peer == nullptr) return;
        Connection& connection = connections.emplace_back(*peer, identity, key, true);
        connection.expected = expected;
        connection.joining = joining;
    }

    void drop(Connection& connection, std::string_view why) {
        const PeerId peer = connection.id();
        const bool was_route = connection.established() && routes[peer] == &connection;
        if (!host && connection.dialled()) losses.emplace_back(PeerId{}, why);
        connections.remove_if([&](const Connection& one) { return &one == &connection; });
        if (!was_route) return;
        routes.erase(peer);
        for (Connection& other : connections) {
            if (other.established() && other.id() == peer) routes[peer] = &other;
        }
        if (!routes.contains(peer)) losses.emplace_back(peer, why);
    }
    void drop(Connection& connection) {
        drop(connection, net::close_reason_text(static_cast<std::uint32_t>(connection.close_reason())));
    }

    void introduce(const Connection& player, Connection& to) const {
        const ENetAddress& address = player.enet().address;
        if (!settings.introduce_players || to.dialled() || !to.joining || to.id() == player.id()) return;
        if (is_loopback(address) && !is_loopback(to.enet().address)) return;
        to.send(Channel::reliable, Content::introduction,
                bytes_of(Introduction{player.id().value, address.host, address.port}));
    }

    void take_introduction(const Connection& from) {
        ByteReader in(body);
        const auto introduction = in.raw<Introduction>();
        if (!in.done() || from.id() != host || contacts.size() >= max_addresses) return;
        contacts[PeerId{introduction.peer}].address = {introduction.host,
                                                       static_cast<std::uint16_t>(introduction.port)};
    }

    // Two peers may dial each other at once, and then keep both connections. A second one from the same end means that
    // the first is dead.
    void establish(Connection& connection) {
        const PeerId peer = connection.id();
        routes[peer] = &connection;
        connections.remove_if([&](const Connection& one) {
            return &one != &connection && one.established() && one.id() == peer &&
                   one.dialled() == connection.dialled();
        });
        if (!host) {
            host = peer;
            contacts[peer].address = connection.enet().address;
        }
        for (const auto& [other, route] : routes) {
            if (trusted.contains(other)) introduce(*route, connection);
        }
        if (const auto contact = contacts.find(peer); contact != contacts.end()) {
            for (const Bytes& message : std::exchange(contact->second.waiting, {})) {
                connection.send(Channel::reliable, Content::message, message);
            }
        }
    }

    void accept(const ENetEvent& event) {
        auto* connection = static_cast<Connection*>(event.peer->data);
        if (connection == nullptr) {
            if (connections.size() >= settings.max_connections) {
                return enet_peer_disconnect_now(event.peer, static_cast<std::uint32_t>(CloseReason::full));
            }
            connection = &connections.emplace_back(*event.peer, identity, key, false);
            connection->joining = event.data == 1;
        }
        connection->greet(settings.timeout);
    }

    /// Whose message is now in `body`, if anyone's.
    std::optional<PeerId> handle(const ENetEvent& event) {
        const std::unique_ptr<ENetPacket, decltype(&enet_packet_destroy)> packet(event.packet, enet_packet_destroy);
        auto* const connection = static_cast<Connection*>(event.peer->data);
        if (event.type == ENET_EVENT_TYPE_CONNECT) {
            accept(event);
        } else if (connection != nullptr && event.type == ENET_EVENT_TYPE_DISCONNECT) {
            drop(*connection, net::close_reason_text(event.data));
        } else if (connection != nullptr) {
            const std::size_t most = trusted.contains(connection->id()) ? max_message_size : max_small_message_size;
            const Channel channel = event.channelID == 0 ? Channel::unreliable : Channel::reliable;
            switch (connection->receive(channel, {packet->data, packet->dataLength}, most, body)) {
                case Connection::Arrival::message: return connection->id();
                case Connection::Arrival::established: establish(*connection); break;
                case Connection::Arrival::introduction: take_introduction(*connection); break;
                case Connection::Arrival::closed: drop(*connection); break;
                case Connection::Arrival::nothing: break;
            }
        }
        return std::nullopt;
    }
};

EnetTransport::EnetTransport(std::unique_ptr<State> state) : state_(std::move(state)) {}
EnetTransport::~EnetTransport() = default;

Result<std::unique_ptr<EnetTransport>> EnetTransport::open(const std::string& address, const MatchKey& key,
                                                           const EnetSettings& settings) {
    if (enet_initialize() != 0) return Error{"the network cannot be started", ErrorCode::network};
    auto state = std::make_unique<State>(key, settings);
    ENetAddress local{ENET_HOST_ANY, settings.port};
    if (enet_address_set_host(&local, address.c_str()) != 0)
        return Error{"there is no IPv4 address for " + address, ErrorCode::network};
    const std::size_t peers =
        std::min<std::size_t>(settings.max_connections + spare_connections, ENET_PROTOCOL_MAXIMUM_PEER_ID);
    state->enet = enet_host_create(&local, peers, channel_count, 0, 0);
    if (state->enet == nullptr) {
        return Error{"cannot listen on " + address + ":" + std::to_string(settings.port) +
                         ": the port is in use or not allowed, or the address is not this machine's",
                     ErrorCode::network};
    }
    state->enet->maximumPacketSize = Connection::max_packet_size;
    state->enet->maximumWaitingData = 16 * Connection::max_packet_size;
    return std::unique_ptr<EnetTransport>(new EnetTransport(std::move(state)));
}

Result<std::unique_ptr<EnetTransport>> EnetTransport::listen(const MatchKey& key, const EnetSettings& settings) {
    auto transport = open(settings.bind.value_or("127.0.0.1"), key, settings);
    if (transport) (*transport)->state_->host = (*transport)->self();
    return transport;
}

Result<std::unique_ptr<EnetTransport>> EnetTransport::connect(const std::string& host, std::uint16_t port,
                                                              const MatchKey& key, const EnetSettings& settings) {
    if (enet_initialize() != 0) return Error{"the network cannot be started", ErrorCode::network};
    ENetAddress remote{ENET_HOST_ANY, port};
    const bool found = enet_address_set_host(&remote, host.c_str()) == 0;
    enet_deinitialize();
    if (!found) return Error{"there is no IPv4 address for " + host, ErrorCode::network};
    auto transport = open(settings.bind.value_or(is_loopback(remote) ? "127.0.0.1" : "0.0.0.0"), key, settings);
    if (transport) (*transport)->state_->dial(remote, {});
    return transport;
}

PeerId EnetTransport::self() const { return state_->identity.id; }
PeerId EnetTransport::host() const { return state_->host; }
std::uint16_t EnetTransport::port() const { return state_->enet->address.port; }

void EnetTransport::trust(PeerId peer) {
    state_->trusted.insert(peer);
    const auto player = state_->routes.find(peer);
    if (player == state_->routes.end()) return;
    for (const auto& [other, route] : state_->routes) state_->introduce(*player->second, *route);
}

void EnetTransport::send(PeerId to, Channel channel, ByteSpan bytes) {
    State& state = *state_;
    if (const auto route = state.routes.find(to); route != state.routes.end()) {
        if (!route->second->send(channel, Content::message, bytes)) state.drop(*route->second);
        return;
    }
    const auto found = state.contacts.find(to);
    if (found == state.contacts.end()) return;
    State::Contact& contact = found->second;
    if (Clock::now() >= contact.dial_at) {
        contact.dial_at = Clock::now() + state.settings.connect_timeout;
        contact.waiting.clear();
        state.dial(contact.address, to);
    }
    if (channel == Channel::reliable && contact.waiting.size() < max_waiting_messages) {
        contact.waiting.push_back(to_bytes(bytes));
    }
}

std::optional<Packet> EnetTransport::receive() {
    State& state = *state_;
    ENetEvent event{};
    for (int count = 0; count < max_events_a_call && state.losses.empty(); ++count) {
        if (enet_host_service(state.enet, &event, 0) <= 0) break;
        if (const std::optional<PeerId> from = state.handle(event)) return Packet{*from, state.body, false};
    }
    const auto late = std::find_if(state.connections.begin(), state.connections.end(), [&](const Connection& one) {
        return !one.established() && one.age() > state.settings.connect_timeout;
    });
    if (late != state.connections.end()) state.drop(*late, "no host answers at that address and port");
    if (state.losses.empty()) return std::nullopt;
    const auto [peer, why] = state.losses.front();
    state.losses.pop_front();
    return Packet{peer, as_bytes(why), true};
}

void EnetTransport::flush() { enet_host_flush(state_->enet); }

void EnetTransport::wait(std::chrono::milliseconds time) {
    enet_uint32 condition = ENET_SOCKET_WAIT_RECEIVE | ENET_SOCKET_WAIT_INTERRUPT;
    enet_socket_wait(state_->enet->socket, &condition, static_cast<enet_uint32>(time.count()));
}

void EnetTransport::close(std::chrono::milliseconds time) {
    std::list<Connection>& connections = state_->connections;
    connections.remove_if([](const Connection& one) { return !one.established(); });
    for (const Connection& connection : connections) enet_peer_disconnect_later(&connection.enet(), 0);
    for (const Clock::time_point end = Clock::now() + time; !state_->routes.empty() && Clock::now() < end;) {
        if (!receive()) wait(std::chrono::milliseconds(2));
    }
    state_->routes.clear();
    connections.clear();
}

}  // namespace lockstow
