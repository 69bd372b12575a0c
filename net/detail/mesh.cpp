#include <lockstow/net/detail/mesh.hpp>

namespace lockstow::net {

namespace {

using namespace std::chrono_literals;

/// A direct link that is silent for this long is backed up through the host.
constexpr Time relay_after = 400ms;
/// Leaves room for a bundle's own bytes.
constexpr std::size_t max_frame_datagram = max_datagram_size - 8;

// In a bundle, each packet is labelled with the first seat of the other end, and these.
constexpr std::uint8_t label_seat = 0x0F;
constexpr std::uint8_t label_wants_relay = 0x80;

}  // namespace

Link* Mesh::find(PeerId peer) {
    for (Link& link : links_) {
        if (link.member.peer == peer) return &link;
    }
    return nullptr;
}

void Mesh::rebuild(Frame base) {
    std::vector<Link> next;
    for (std::size_t rank = 0; rank < node_.roster.members.size(); ++rank) {
        const Member& member = node_.roster.members[rank];
        if (member.peer == node_.self) {
            since_ = member.since;
            continue;
        }
        Link* const old = find(member.peer);
        const bool stays = old != nullptr && old->member == member;
        Link& link = next.emplace_back(stays ? std::move(*old) : Link{});
        if (!stays) {
            link.member = member;
            link.heard = link.heard_directly = node_.now;
            link.position = base;
            node_.transport.trust(member.peer);
        }
        link.rank = rank;
        link.seats = node_.roster.seats_of(member.peer);
        link.acked = std::max(link.acked, base);
        link.vouched = std::max(link.vouched, base);
        link.early_chain.reset();
    }
    links_ = std::move(next);
    node_.vouched = std::max(node_.vouched, base);
    disagrees_ = false;
}

bool Mesh::settled() const {
    return std::all_of(links_.begin(), links_.end(),
                       [&](const Link& link) { return link.view >= node_.roster.view && link.exit == Exit::none; });
}

bool Mesh::deaf_to(const Link& link) const { return node_.now - link.heard_directly > relay_after; }

bool Mesh::is_relayed(const Link& link) const {
    if (link.rank == 0 || links_.front().rank != 0 || links_.front().excluded) return false;
    return node_.roster.policy.links == Links::relay || deaf_to(link) || node_.now < link.relay_until;
}

void Mesh::receive(Link& link, ByteSpan packet) {
    if (packet[0] == relay_tag) return receive_bundle(link, packet);
    link.heard_directly = node_.now;
    receive_frame(link, packet);
}

void Mesh::receive_bundle(Link& link, ByteSpan packet) {
    const bool forwarding = node_.is_host();
    if (!forwarding && link.rank != 0) return;
    for (ByteReader in(packet.subspan(1)); !in.rest().empty();) {
        const auto label = in.raw<std::uint8_t>();
        const ByteSpan inner = in.sized();
        const std::size_t seat = label & label_seat;
        if (inner.empty() || seat >= node_.setup.players) {
            ++node_.stats.packets_rejected;
            return;
        }
        Link* const other = node_.roster.seats[seat].occupied ? find(node_.roster.seats[seat].owner) : nullptr;
        if (other == nullptr || other == &link || other->excluded) continue;
        if (forwarding) {
            const auto source = static_cast<std::uint8_t>((label & label_wants_relay) | link.seats.front().value);
            relay(*other, source, inner, inner.size() > max_frame_datagram ? Channel::reliable : Channel::unreliable);
        } else {
            if ((label & label_wants_relay) != 0) other->relay_until = node_.now + relay_after;
            receive_frame(*other, inner);
        }
    }
}

void Mesh::receive_frame(Link& link, ByteSpan packet) {
    Timeline& timeline = node_.timeline;
    InputLog& log = timeline.inputs();
    const Roster& roster = node_.roster;
    const Frame limit = timeline.input_limit();
    ByteReader in(packet);
    const FrameHeader header = read_frame_header(in, roster.view, timeline.confirmed());
    if (!in.ok() || header.first >= limit || header.confirmed >= limit) {
        ++node_.stats.packets_rejected;
        return;
    }
    // Either end may have been in the match before, and packets from that time mean something else.
    if (header.view < std::max(link.member.since, since_) || header.view > roster.view + 1) return;

    link.heard = node_.now;
    link.view = std::max(link.view, header.view);
    link.gauge.saw(header.sequence);
    if (header.timing) take_timing(link, *header.timing);
    if (!node_.seats.empty() && header.ack <= log.end(node_.seats.front()))
        link.acked = std::max(link.acked, header.ack);
    if (header.view >= roster.epoch && header.view <= roster.view) compare_chain(link, header.confirmed, header.chain);

    for (const Player seat : link.seats) {
        if (header.first > log.end(seat)) return;
        read_input_changes(in, log, seat, header.first, limit, scratch_);
    }
    if (!in.done()) ++node_.stats.packets_rejected;
}

void Mesh::take_timing(Link& link, const FrameTiming& timing) {
    constexpr std::int32_t bound = 1 << 13;
    link.gauge.saw(timing.echo, node_.now);
    if (timing.position < node_.timeline.input_limit()) link.position = std::max(link.position, timing.position);
    const std::int32_t sample = 256 * std::clamp(static_cast<std::int32_t>(position_ - timing.position), -bound, bound);
    link.advantage += (sample - link.advantage) / 4;
    link.its_advantage = 32 * std::clamp(timing.advantage, -8 * bound, 8 * bound);
}

void Mesh::compare_chain(Link& link, Frame frame, std::uint32_t chain) {
    link.confirmed = std::max(link.confirmed, frame);
    if (frame <= link.vouched || frame < node_.vouched) return;
    if (frame > node_.timeline.confirmed()) {
        // The oldest is kept, or a peer that stays ahead would never be compared.
        if (!link.early_chain) link.early_chain.emplace(frame, chain);
    } else if (static_cast<std::uint32_t>(node_.timeline.chain(frame)) == chain) {
        link.vouched = frame;
    } else {
        disagrees_ = true;
    }
}

void Mesh::vouch() {
    Frame least = node_.timeline.confirmed();
    for (Link& link : links_) {
        if (link.early_chain && link.early_chain->first <= node_.timeline.confirmed()) {
            compare_chain(link, link.early_chain->first, link.early_chain->second);
            link.early_chain.reset();
        }
        least = std::min(least, link.vouched);
    }
    if (!node_.fence) node_.vouched = std::max(node_.vouched, least);
}

void Mesh::send_frames() {
    for (Link& link : links_) {
        if (!link.excluded) send_frame(link);
    }
}

void Mesh::send_frame(Link& link) {
    const Frame confirmed = node_.timeline.confirmed();
    if (node_.seats.empty()) {
        write_frame(link, confirmed, confirmed);
        return route(link, Channel::unreliable);
    }
    const Player seat = node_.seats.front();
    const Frame last = node_.timeline.inputs().end(seat);
    const Frame acked = std::max({link.acked, node_.vouched, node_.roster.seats[seat.value].from});
    // What went reliably may still have been lost with a route, or have come before its receiver's roster.
    if (link.sent_reliably > acked && node_.now >= link.resend_at) link.sent_reliably = acked;
    const Frame first = std::max(acked, link.sent_reliably);
    write_frame(link, first, last);
    if (packet_.size() <= max_frame_datagram) return route(link, Channel::unreliable);

    if (link.sent_reliably <= acked || acked > link.acked_when_sent) link.resend_at = node_.now + 2s;
    link.acked_when_sent = acked;
    link.sent_reliably = last;
    route(link, Channel::reliable);
}

void Mesh::write_frame(Link& link, Frame first, Frame last) {
    const Timeline& timeline = node_.timeline;
    const std::uint8_t sequence = link.gauge.next_sequence();
    // Now and then the chain is one that the peer can compare at once. One that has run out of history would never
    // reach the latest.
    Frame confirmed = timeline.confirmed();
    if (sequence % 4 == 2) confirmed = std::min(confirmed, std::max(link.confirmed, node_.vouched));
    const Frame ack = link.seats.empty() ? first : timeline.inputs().end(link.seats.back());
    const auto chain = static_cast<std::uint32_t>(timeline.chain(confirmed));
    FrameHeader header{sequence, node_.roster.view, first, ack, confirmed, chain, {}};
    if (header.sequence % 4 == 0 || !link.gauge.measured()) {
        header.timing = {link.gauge.echo(node_.now), position_, link.advantage / 32};
    }
    packet_.clear();
    write_frame_header(packet_, header);
    for (const Player seat : node_.seats) write_input_changes(packet_, timeline.inputs(), seat, first, last);
}

void Mesh::route(Link& link, Channel channel) {
    const bool relayed = is_relayed(link);
    if (relayed) {
        const auto label =
            static_cast<std::uint8_t>((deaf_to(link) ? label_wants_relay : 0) | link.seats.front().value);
        relay(links_.front(), label, packet_.span(), channel);
    }
    // Datagrams keep trying the direct way, so that the link is noticed when it works again.
    if (!relayed || (node_.roster.policy.links == Links::direct && channel == Channel::unreliable)) {
        node_.send(link.member.peer, channel, packet_.span());
    }
}

void Mesh::relay(Link& next_hop, std::uint8_t label, ByteSpan packet, Channel channel) {
    ByteWriter& bundle = next_hop.bundle;
    if (bundle.size() + packet.size() > max_frame_datagram) send_bundle(next_hop, Channel::unreliable);
    if (bundle.size() == 0) bundle.raw(relay_tag);
    bundle.raw(label);
    bundle.sized(packet);
    bundled_ = true;
    if (channel == Channel::reliable) send_bundle(next_hop, channel);
}

void Mesh::send_bundle(Link& link, Channel channel) {
    if (link.bundle.size() != 0) node_.send(link.member.peer, channel, link.bundle.span());
    link.bundle.clear();
}

void Mesh::flush() {
    if (!std::exchange(bundled_, false)) return;
    for (Link& link : links_) send_bundle(link, Channel::unreliable);
}

}  // namespace lockstow::net
