#include <lockstow/net/detail/lobby/match_transport.hpp>

namespace lockstow::net::lobby {

namespace {

constexpr std::size_t max_unread_size = std::size_t{256} << 10U;
constexpr std::size_t max_unread_senders = 4 * max_lobby_peers;

}  // namespace

bool MatchTransport::trusts(PeerId peer) const {
    return std::find(trusted_.begin(), trusted_.end(), peer) != trusted_.end();
}

void MatchTransport::trust(PeerId peer) {
    if (!trusts(peer)) trusted_.push_back(peer);
    carrier_.trust(peer);
}

MatchTransport::Share* MatchTransport::share_of(PeerId peer) {
    for (Share& share : shares_) {
        if (share.peer == peer) return &share;
    }
    const bool needed = trusts(peer) || peer == host() || peer == self();
    return needed || shares_.size() < max_unread_senders ? &shares_.emplace_back(Share{peer}) : nullptr;
}

void MatchTransport::keep(Share& share, const Packet& packet) {
    const std::size_t before = arriving_.size();
    arriving_.raw(share.peer.value);
    arriving_.raw(static_cast<std::uint8_t>(packet.lost));
    arriving_.raw(packet.waited ? packet.waited->count() : -1);
    arriving_.sized(packet.bytes);
    share.bytes += arriving_.size() - before;
    share.just_lost = packet.lost;
}

void MatchTransport::deliver(PeerId from, ByteSpan bytes, std::optional<std::chrono::microseconds> waited) {
    const bool trusted = trusts(from);
    if (bytes.size() > max_datagram_size) return;
    Share* const share = share_of(from);
    if (share == nullptr || share->overflowed) return;
    share->overflowed = share->bytes + bytes.size() > max_unread_size + (trusted ? max_message_size : 0);
    if (share->overflowed) return lose(from, "more has arrived than the session has read");
    keep(*share, {from, bytes, false, waited});
}

void MatchTransport::lose(PeerId peer, std::string_view why) {
    if (Share* const share = share_of(peer); share != nullptr && !share->just_lost)
        keep(*share, {peer, as_bytes(why), true});
}

void MatchTransport::send(PeerId to, Channel channel, ByteSpan bytes) {
    tagged_.clear();
    tagged_.raw(Tag::match);
    tagged_.raw(started_.match);
    tagged_.bytes(bytes);
    carrier_.send(to, channel, tagged_.span());
}

std::optional<Packet> MatchTransport::receive() {
    if (unread_.rest().empty()) {
        if (reading_.capacity() > max_unread_size) reading_ = {};
        reading_.clear();
        std::swap(reading_, arriving_);
        shares_.clear();
        unread_ = ByteReader(reading_.span());
        if (unread_.rest().empty()) return std::nullopt;
    }
    const PeerId from{unread_.raw<std::uint64_t>()};
    const bool lost = unread_.raw<std::uint8_t>() != 0;
    const std::chrono::microseconds waited(unread_.raw<std::chrono::microseconds::rep>());
    return Packet{from, unread_.sized(), lost, waited.count() < 0 ? std::nullopt : std::optional(waited)};
}

}  // namespace lockstow::net::lobby
