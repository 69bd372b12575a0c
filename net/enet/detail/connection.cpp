#include <lockstow/net/enet/detail/connection.hpp>

namespace lockstow::net {

namespace {

constexpr std::uint32_t max_packets_a_second = 5000;
/// Besides the largest single message.
constexpr std::size_t max_queued_bytes = std::size_t{8} << 20U;

}  // namespace

std::string_view close_reason_text(std::uint32_t close_reason) {
    switch (static_cast<CloseReason>(close_reason)) {
        case CloseReason::wrong_key: return "the key is wrong";
        case CloseReason::other_version: return "the protocol differs, or the host has this peer's own seat token";
        case CloseReason::full: return "the match is full: the host takes no more connections";
        case CloseReason::misbehaved: return "the connection was closed for bad or excessive traffic";
        default: return "the connection was closed";
    }
}

Connection::Connection(ENetPeer& peer, const Identity& identity, const MatchKey& key, bool dialled)
    : peer_(peer), identity_(identity), key_(key), dialled_(dialled), cipher_(identity, dialled) {
    peer_.data = this;
}

Connection::~Connection() {
    peer_.data = nullptr;
    enet_peer_disconnect_now(&peer_, static_cast<std::uint32_t>(close_reason_));
}

void Connection::greet(std::chrono::milliseconds timeout) {
    // Left to itself, ENet drops unreliable packets when latency rises.
    enet_peer_throttle_configure(&peer_, ENET_PEER_PACKET_THROTTLE_INTERVAL, ENET_PEER_PACKET_THROTTLE_SCALE, 0);
    const auto limit = static_cast<std::uint32_t>(timeout.count());
    enet_peer_timeout(&peer_, 0, limit, limit);
    queue(Channel::reliable, enet_packet_create(greeting().data(), greeting().size(), ENET_PACKET_FLAG_RELIABLE));
}

// The end that dialled proves itself first, so that a stranger is given nothing to try passphrases against.
Connection::Arrival Connection::shake_hands(ByteSpan packet) {
    if (!cipher_.has_keys()) {
        if (!cipher_.derive_keys(packet, identity_, key_)) return close(CloseReason::other_version);
        if (expected && expected != id()) return close(CloseReason::none);
        if (dialled_) send_packet(Channel::reliable, Content::proof, {});
        return Arrival::nothing;
    }
    if (!cipher_.decrypt(Channel::reliable, packet, plain_)) return close(CloseReason::wrong_key);
    if (!dialled_) send_packet(Channel::reliable, Content::proof, {});
    established_ = true;
    return Arrival::established;
}

bool Connection::within_rate() {
    if (++packets_this_second_ <= max_packets_a_second) return true;
    const Clock::time_point now = Clock::now();
    packets_this_second_ = 0;
    return now - std::exchange(second_, now) >= std::chrono::seconds(1);
}

Connection::Arrival Connection::receive(Channel channel, ByteSpan packet, std::size_t max_size, Bytes& body) {
    const bool reliable = channel == Channel::reliable;
    if (!established_) return reliable ? shake_hands(packet) : Arrival::nothing;
    // A forged reliable packet has taken a true one's place in ENet's order, so the stream cannot go on.
    if (!cipher_.decrypt(channel, packet, plain_)) return reliable ? close(CloseReason::misbehaved) : Arrival::nothing;
    if (!within_rate()) return close(CloseReason::misbehaved);

    const auto content = static_cast<Content>(plain_.front());
    const ByteSpan bytes = ByteSpan(plain_).subspan(1);
    if (reliable && (content == Content::part || content == Content::message)) {
        return assemble(content, bytes, max_size, body);
    }
    if (bytes.size() > max_datagram_size) return Arrival::nothing;
    body.assign(bytes.begin(), bytes.end());
    if (content == Content::introduction) return Arrival::introduction;
    return content == Content::message ? Arrival::message : Arrival::nothing;
}

Connection::Arrival Connection::assemble(Content content, ByteSpan bytes, std::size_t max_size, Bytes& body) {
    oversized_ |= parts_.size() + bytes.size() > max_size;
    if (!oversized_) parts_.insert(parts_.end(), bytes.begin(), bytes.end());
    if (content == Content::part) return Arrival::nothing;
    body.assign(parts_.begin(), parts_.end());
    parts_.clear();
    if (parts_.capacity() > max_part_size) parts_.shrink_to_fit();
    return std::exchange(oversized_, false) ? Arrival::nothing : Arrival::message;
}

bool Connection::send(Channel channel, Content content, ByteSpan bytes) {
    largest_sent_ = std::max(largest_sent_, bytes.size());
    if (queued_ + bytes.size() > max_queued_bytes + largest_sent_) {
        close_reason_ = CloseReason::misbehaved;
        return false;
    }
    for (; channel == Channel::reliable && bytes.size() > max_part_size; bytes = bytes.subspan(max_part_size)) {
        send_packet(channel, Content::part, bytes.first(max_part_size));
    }
    send_packet(channel, content, bytes);
    return true;
}

void Connection::send_packet(Channel channel, Content content, ByteSpan bytes) {
    plain_.assign(1, static_cast<std::uint8_t>(content));
    plain_.insert(plain_.end(), bytes.begin(), bytes.end());
    ENetPacket* const packet =
        enet_packet_create(nullptr, plain_.size() + Cipher::overhead,
                           channel == Channel::reliable ? ENET_PACKET_FLAG_RELIABLE : ENET_PACKET_FLAG_UNSEQUENCED);
    LOCKSTOW_ASSERT(packet != nullptr);
    cipher_.encrypt(channel, plain_, packet->data);
    queue(channel, packet);
}

void Connection::queue(Channel channel, ENetPacket* packet) {
    LOCKSTOW_ASSERT(packet != nullptr);
    queued_ += packet->dataLength;
    packet->userData = &queued_;
    packet->freeCallback = [](ENetPacket* freed) { *static_cast<std::size_t*>(freed->userData) -= freed->dataLength; };
    if (enet_peer_send(&peer_, static_cast<std::uint8_t>(channel), packet) != 0) enet_packet_destroy(packet);
}

}  // namespace lockstow::net
