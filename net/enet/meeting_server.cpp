#include <lockstow/net/enet/detail/meeting/service.hpp>

namespace lockstow {

namespace {

/// A flood cannot keep `serve` from returning.
constexpr int max_packets_a_call = 256;

Status check_limits(const MeetingLimits& limits) {
    if (std::min({limits.matches, limits.peers, limits.peers_in_a_match, limits.matches_for_an_address,
                  limits.peers_at_an_address, limits.entries_a_second}) == 0) {
        return Error{"a meeting server's limits must be above zero", ErrorCode::bad_argument};
    }
    if (limits.bytes_a_second < net::max_udp_payload)
        return Error{"a meeting server must allow 1,252 bytes a second, which is one packet", ErrorCode::bad_argument};
    return {};
}

}  // namespace

struct MeetingServer::State {
    net::Network& network;
    std::unique_ptr<net::Socket> socket;
    net::meeting::Service service;
    net::Time started = network.now();
};

MeetingServer::MeetingServer(std::unique_ptr<State> state) : state_(std::move(state)) {}
MeetingServer::~MeetingServer() = default;

Result<std::unique_ptr<MeetingServer>> MeetingServer::listen(const MeetingSettings& settings) {
    if (const Status valid = check_limits(settings.limits); !valid) return valid.error();
    net::Network& network = settings.network != nullptr ? *settings.network : net::system_network();
    const Result<net::Address> address = network.resolve(settings.bind);
    if (!address) return address.error();
    Result<std::unique_ptr<net::Socket>> socket = network.open({*address, settings.port});
    if (!socket) return socket.error();
    std::unique_ptr<State> state(new State{network, std::move(*socket), net::meeting::Service(settings)});
    return std::unique_ptr<MeetingServer>(new MeetingServer(std::move(state)));
}

void MeetingServer::serve(std::chrono::milliseconds time) {
    State& state = *state_;
    if (time.count() > 0) state.socket->wait(time);
    const net::Time now = state.network.now() - state.started;
    state.service.tick(now);
    for (int count = 0; count < max_packets_a_call; ++count) {
        const std::optional<net::Datagram> datagram = state.socket->receive();
        if (!datagram) break;
        if (const auto out = state.service.receive(*datagram, now)) state.socket->send(out->to, out->bytes, out->from);
    }
}

std::uint16_t MeetingServer::port() const { return state_->socket->local().port; }
MeetingCounters MeetingServer::counters() const { return state_->service.counters(); }

}  // namespace lockstow
