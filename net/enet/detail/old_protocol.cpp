#include <lockstow/net/enet/detail/close_reason.hpp>
#include <lockstow/net/enet/detail/old_protocol.hpp>

#include <enet/enet.h>

namespace lockstow::net::old_protocol {

namespace {

/// The first command of a packet, if it is of this kind and wants an acknowledgement.
template <class Command>
std::optional<Command> first_command(ByteSpan packet, ENetProtocolCommand kind) {
    ByteReader in(packet);
    const auto header = in.raw<ENetProtocolHeader>();
    const auto command = in.raw<Command>();
    const bool timed = (ENET_NET_TO_HOST_16(header.peerID) & ENET_PROTOCOL_HEADER_FLAG_SENT_TIME) != 0;
    if (!in.ok() || !timed || (command.header.command & ENET_PROTOCOL_COMMAND_MASK) != kind) return std::nullopt;
    return command;
}

Bytes disconnection(std::uint16_t peer_and_session) {
    ENetProtocolDisconnect command{};
    command.header.command = ENET_PROTOCOL_COMMAND_DISCONNECT;
    command.header.command |= ENET_PROTOCOL_COMMAND_FLAG_UNSEQUENCED;
    command.header.channelID = 0xFF;
    command.data = ENET_HOST_TO_NET_32(static_cast<std::uint32_t>(CloseReason::other_version));
    ByteWriter out;
    out.raw<std::uint16_t>(ENET_HOST_TO_NET_16(peer_and_session));
    out.raw(command);
    return to_bytes(out.span());
}

}  // namespace

std::optional<Bytes> refusal_of(ByteSpan packet) {
    const auto connect = first_command<ENetProtocolConnect>(packet, ENET_PROTOCOL_COMMAND_CONNECT);
    if (!connect) return std::nullopt;
    return disconnection(ENET_NET_TO_HOST_16(connect->outgoingPeerID) & ENET_PROTOCOL_MAXIMUM_PEER_ID);
}

Bytes request(std::uint32_t number) {
    constexpr std::uint16_t nobody_yet =
        std::uint16_t{ENET_PROTOCOL_MAXIMUM_PEER_ID} | std::uint16_t{ENET_PROTOCOL_HEADER_FLAG_SENT_TIME};
    ENetProtocolConnect command{};
    command.header = {ENET_PROTOCOL_COMMAND_CONNECT, 0xFF, ENET_HOST_TO_NET_16(1)};
    command.header.command |= ENET_PROTOCOL_COMMAND_FLAG_ACKNOWLEDGE;
    command.incomingSessionID = command.outgoingSessionID = 0xFF;
    command.channelCount = ENET_HOST_TO_NET_32(1);
    command.connectID = number;
    ByteWriter out;
    out.raw(ENetProtocolHeader{ENET_HOST_TO_NET_16(nobody_yet), 0});
    out.raw(command);
    return to_bytes(out.span());
}

std::optional<Bytes> withdrawal_after(ByteSpan packet, std::uint32_t number) {
    const auto accept = first_command<ENetProtocolVerifyConnect>(packet, ENET_PROTOCOL_COMMAND_VERIFY_CONNECT);
    if (!accept || accept->connectID != number) return std::nullopt;
    const unsigned session = (accept->outgoingSessionID & 3U) << ENET_PROTOCOL_HEADER_SESSION_SHIFT;
    return disconnection(static_cast<std::uint16_t>(ENET_NET_TO_HOST_16(accept->outgoingPeerID) | session));
}

}  // namespace lockstow::net::old_protocol
