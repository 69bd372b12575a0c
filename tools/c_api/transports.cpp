#include "handles.hpp"

#ifdef LOCKSTOW_HAS_ENET
#include <lockstow/net/enet/invitation.hpp>
#endif

namespace lockstow::c_api {

namespace {

class CallbackTransport final : public Transport {
public:
    explicit CallbackTransport(const LockstowTransportType& type) : type_(type) {}

    [[nodiscard]] PeerId self() const override { return {type_.self}; }
    [[nodiscard]] PeerId host() const override { return {type_.host}; }
    void send(PeerId to, Channel channel, ByteSpan bytes) override {
        type_.send(type_.context, to.value, channel == Channel::reliable, bytes.data(), bytes.size());
    }
    std::optional<Packet> receive() override {
        LockstowPacket packet{};
        if (!type_.receive(type_.context, &packet)) return {};
        // Without data it is an empty packet, which the session counts as malformed.
        const auto* const data = static_cast<const std::uint8_t*>(packet.data);
        // A peer has no connection to itself that it could lose.
        const bool lost = packet.lost && packet.from != self().value;
        return Packet{{packet.from}, {data, data != nullptr ? packet.size : 0}, lost};
    }
    void flush() override {
        if (type_.flush != nullptr) type_.flush(type_.context);
    }
    void trust(PeerId peer) override {
        if (type_.trust != nullptr) type_.trust(type_.context, peer.value);
    }
    [[nodiscard]] std::size_t max_packet_size() const override { return packet_size; }
    void set_players(std::span<const PeerId> peers) override {
        if (on_players == nullptr) return;
        std::vector<std::uint64_t> numbers;
        for (const PeerId peer : peers) numbers.push_back(peer.value);
        on_players(type_.context, numbers.data(), numbers.size());
    }

    std::size_t packet_size = default_packet_size;
    LockstowPlayersCallback on_players = nullptr;

private:
    LockstowTransportType type_;
};

void check_unused(const TransportHandle& handle) {
    if (handle.users != 0) fail(LOCKSTOW_WRONG_STATE, "a session has this transport, or a lobby or a query does");
}

CallbackTransport& unused_own(LockstowTransport* transport) {
    const TransportHandle& handle = TransportHandle::of(transport);
    auto* const own = dynamic_cast<CallbackTransport*>(handle.transport.get());
    if (own == nullptr) fail(LOCKSTOW_BAD_ARGUMENT, "this transport is not from lockstow_transport_new");
    check_unused(handle);
    return *own;
}

}  // namespace

void TransportHandle::check_free() const { check_unused(*this); }

TransportUse::TransportUse(LockstowTransport* transport) : handle_(TransportHandle::of(transport)) {
    check_unused(handle_);
    ++handle_.users;
}

}  // namespace lockstow::c_api

using namespace lockstow;
using namespace lockstow::c_api;

LockstowStatus lockstow_transport_new(const LockstowTransportType* type, LockstowTransport** transport) {
    return make_handle(transport, [&] {
        const LockstowTransportType given = LOCKSTOW_READ(type);
        not_null(given.send, "the type's send");
        not_null(given.receive, "the type's receive");
        check_range("self", given.self, 1, UINT64_MAX);
        check_range("host", given.host, 1, UINT64_MAX);
        return std::make_unique<TransportHandle>(std::make_unique<CallbackTransport>(given));
    });
}

LockstowStatus lockstow_transport_set_max_packet_size(LockstowTransport* transport, size_t bytes) {
    return guarded([&] {
        check_range("bytes", bytes, min_packet_size, SIZE_MAX);
        unused_own(transport).packet_size = bytes;
    });
}

LockstowStatus lockstow_transport_on_players(LockstowTransport* transport, LockstowPlayersCallback callback) {
    return guarded([&] { unused_own(transport).on_players = callback; });
}

#ifdef LOCKSTOW_HAS_ENET

namespace {

EnetTransport& udp_of(LockstowTransport* transport) {
    auto* const udp = dynamic_cast<EnetTransport*>(TransportHandle::of(transport).transport.get());
    if (udp == nullptr) fail(LOCKSTOW_BAD_ARGUMENT, "this transport is not from lockstow_udp_open");
    return *udp;
}

/// Freeing the handle lets the last messages arrive.
std::unique_ptr<TransportHandle> udp_handle(Result<std::unique_ptr<EnetTransport>> opened) {
    const auto close = [](EnetTransport* udp) { std::unique_ptr<EnetTransport>(udp)->close(); };
    return std::make_unique<TransportHandle>(
        std::shared_ptr<EnetTransport>(require(std::move(opened), LOCKSTOW_SYSTEM_ERROR).release(), close));
}

EnetSettings local_settings(const char* bind, const char* token) {
    EnetSettings local;
    if (bind != nullptr) local.bind = bind;
    if (token != nullptr) local.token = require(SeatToken::parse(token), LOCKSTOW_BAD_DATA);
    return local;
}

void give_secret(const std::string& secret, char* text) { std::memcpy(text, secret.c_str(), secret.size() + 1); }

}  // namespace

LockstowStatus lockstow_udp_open(const LockstowUdpSettings* settings, LockstowTransport** transport) {
    return make_handle(transport, [&] {
        const LockstowUdpSettings given = LOCKSTOW_READ(settings);
        const bool hosts = given.host == nullptr;
        const auto port = in_range<uint16_t>("port", given.port, hosts ? 0 : 1, UINT16_MAX);
        const MatchKey key = require(MatchKey::parse(LOCKSTOW_TEXT(given.key)), LOCKSTOW_BAD_DATA);
        EnetSettings local = local_settings(given.bind, given.token);
        if (hosts) local.port = port;
        auto opened = hosts ? EnetTransport::listen(key, local) : EnetTransport::connect(given.host, port, key, local);
        return udp_handle(std::move(opened));
    });
}

LockstowStatus lockstow_udp_port(LockstowTransport* transport, uint32_t* port) {
    return guarded([&] { LOCKSTOW_AT(port) = udp_of(transport).port(); });
}

LockstowStatus lockstow_udp_wait(LockstowTransport* transport, uint32_t milliseconds) {
    return guarded([&] { udp_of(transport).wait(std::chrono::milliseconds(milliseconds)); });
}

LockstowStatus lockstow_random_key(char key[33]) {
    return guarded([&] { give_secret(MatchKey::random().text(), &LOCKSTOW_AT(key)); });
}

LockstowStatus lockstow_random_token(char token[65]) {
    return guarded([&] { give_secret(SeatToken::random().text(), &LOCKSTOW_AT(token)); });
}

LockstowStatus lockstow_new_invitation(const char* server, bool private_addresses,
                                       char invitation[LOCKSTOW_INVITATION_SIZE]) {
    return guarded([&] {
        const NetworkAddress address = require(NetworkAddress::parse(LOCKSTOW_TEXT(server)), LOCKSTOW_BAD_ARGUMENT);
        give_secret(Invitation{address, MatchKey::random(), private_addresses}.text(), &LOCKSTOW_AT(invitation));
    });
}

LockstowStatus lockstow_udp_meet(const LockstowMeetingSettings* settings, LockstowTransport** transport) {
    return make_handle(transport, [&] {
        const LockstowMeetingSettings given = LOCKSTOW_READ(settings);
        EnetSettings local = local_settings(given.bind, given.token);
        const Invitation invitation = require(Invitation::parse(LOCKSTOW_TEXT(given.invitation)), LOCKSTOW_BAD_DATA);
        if (given.secret != nullptr) local.server_secret = require(MatchKey::parse(given.secret), LOCKSTOW_BAD_DATA);
        auto opened =
            given.hosts ? EnetTransport::listen_via(invitation, local) : EnetTransport::connect(invitation, local);
        return udp_handle(std::move(opened));
    });
}

LockstowStatus lockstow_udp_routes(LockstowTransport* transport, uint32_t* direct, uint32_t* relayed) {
    return guarded([&] {
        LOCKSTOW_AT(direct) = 0;
        LOCKSTOW_AT(relayed) = 0;
        for (const PeerRoute& route : udp_of(transport).routes()) ++*(route.relayed ? relayed : direct);
    });
}

#else

namespace {

LockstowStatus without_enet() {
    return guarded([] { fail(LOCKSTOW_WRONG_STATE, "this build has no ENet"); });
}

}  // namespace

LockstowStatus lockstow_udp_open(const LockstowUdpSettings*, LockstowTransport**) { return without_enet(); }
LockstowStatus lockstow_udp_port(LockstowTransport*, uint32_t*) { return without_enet(); }
LockstowStatus lockstow_udp_wait(LockstowTransport*, uint32_t) { return without_enet(); }
LockstowStatus lockstow_random_key(char[33]) { return without_enet(); }
LockstowStatus lockstow_random_token(char[65]) { return without_enet(); }
LockstowStatus lockstow_new_invitation(const char*, bool, char[LOCKSTOW_INVITATION_SIZE]) { return without_enet(); }
LockstowStatus lockstow_udp_meet(const LockstowMeetingSettings*, LockstowTransport**) { return without_enet(); }
LockstowStatus lockstow_udp_routes(LockstowTransport*, uint32_t*, uint32_t*) { return without_enet(); }

#endif

LockstowStatus lockstow_transport_free(LockstowTransport* transport) { return free_handle<TransportHandle>(transport); }
