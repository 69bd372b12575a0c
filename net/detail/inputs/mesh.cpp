#include <lockstow/net/detail/inputs/mesh.hpp>

namespace lockstow::net {

namespace {

using namespace std::chrono_literals;

/// A direct link that is silent for this long is backed up through the host.
constexpr Time relay_after = 400ms;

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
    for (std::size_t rank = 0; rank < context_.roster.members.size(); ++rank) {
        const Member& member = context_.roster.members[rank];
        if (member.peer == context_.self) {
            since_ = member.since;
            continue;
        }
        Link* const old = find(member.peer);
        const bool stays = old != nullptr && old->member == member;
        Link& link = next.emplace_back(stays ? std::move(*old) : Link{});
        if (!stays) {
            link.member = member;
            link.heard = link.heard_directly = context_.now;
            link.position = base;
            context_.transport.trust(member.peer);
        }
        link.rank = rank;
        link.seats = context_.roster.seats_of(member.peer);
        link.acked = std::max(link.acked, base);
        link.vouched = std::max(link.vouched, base);
        link.early_running_hash.reset();
    }
    links_ = std::move(next);
    context_.vouched = std::max(context_.vouched, base);
    disagrees_ = false;
}

bool Mesh::settled() const {
    return std::all_of(links_.begin(), links_.end(),
                       [&](const Link& link) { return link.view >= context_.roster.view && link.exit == Exit::none; });
}

bool Mesh::deaf_to(const Link& link) const { return context_.now - link.heard_directly > relay_after; }

bool Mesh::is_relayed(const Link& link) const {
    if (link.rank == 0 || links_.front().rank != 0 || links_.front().excluded) return false;
    return context_.roster.policy.links == Links::relay || deaf_to(link) || context_.now < link.relay_until;
}

void Mesh::receive(Link& link, ByteSpan packet) {
    if (packet[0] == relay_tag) return receive_bundle(link, packet);
    link.heard_directly = context_.now;
    receive_frame(link, packet);
}

void Mesh::receive_bundle(Link& link, ByteSpan packet) {
    const bool forwarding = context_.is_host();
    if (!forwarding && link.rank != 0) return;
    for (ByteReader in(packet.subspan(1)); !in.rest().empty();) {
        const auto label = in.raw<std::uint8_t>();
        const ByteSpan inner = in.sized();
        const std::size_t seat = label & label_seat;
        if (inner.empty() || seat >= context_.setup.players) {
            ++context_.stats.packets_rejected;
            return;
        }
        Link* const other = context_.roster.seats[seat].occupied ? find(context_.roster.seats[seat].owner) : nullptr;
        if (other == nullptr || other == &link || other->excluded) continue;
        if (forwarding) {
            const auto source = static_cast<std::uint8_t>((label & label_wants_relay) | link.seats.front().value);
            relay(*other, source, inner, inner.size() > max_frame_datagram_ ? Channel::reliable : Channel::unreliable);
        } else {
            if ((label & label_wants_relay) != 0) other->relay_until = context_.now + relay_after;
            receive_frame(*other, inner);
        }
    }
}

void Mesh::receive_frame(Link& link, ByteSpan packet) {
    Timeline& timeline = context_.timeline;
    InputLog& log = timeline.inputs();
    const Roster& roster = context_.roster;
    const Frame limit = timeline.input_limit();
    ByteReader in(packet);
    const FrameHeader header = read_frame_header(in, roster.view, timeline.confirmed());
    if (!in.ok() || header.first >= limit || header.confirmed >= limit) {
        ++context_.stats.packets_rejected;
        return;
    }
    // Either end may have been in the match before, and packets from that time mean something else.
    if (header.view < std::max(link.member.since, since_) || header.view > roster.view + 1) return;

    link.heard = context_.now;
    link.view = std::max(link.view, header.view);
    link.latency.saw(header.sequence);
    if (header.timing) take_timing(link, *header.timing);
    if (!context_.seats.empty() && header.ack <= log.end(context_.seats.front()))
        link.acked = std::max(link.acked, header.ack);
    if (header.view >= roster.epoch && header.view <= roster.view)
        compare_running_hash(link, header.confirmed, header.running_hash);

    for (const Player seat : link.seats) {
        if (header.first > log.end(seat)) return;
        read_input_changes(in, log, seat, header.first, limit, scratch_);
    }
    if (!in.done()) ++context_.stats.packets_rejected;
}

void Mesh::take_timing(Link& link, const FrameTiming& timing) {
    constexpr std::int32_t bound = 1 << 13;
    link.latency.saw(timing.echo, context_.arrived);
    if (timing.position < context_.timeline.input_limit()) link.position = std::max(link.position, timing.position);
    const std::int32_t sample = 256 * std::clamp(static_cast<std::int32_t>(position_ - timing.position), -bound, bound);
    link.advantage += (sample - link.advantage) / 4;
    link.its_advantage = 32 * std::clamp(timing.advantage, -8 * bound, 8 * bound);
    link.leaning = timing.leaning;
}

void Mesh::compare_running_hash(Link& link, Frame frame, std::uint32_t running_hash) {
    link.confirmed = std::max(link.confirmed, frame);
    if (frame <= link.vouched || frame < context_.vouched) return;
    if (frame > context_.timeline.confirmed()) {
        // The oldest is kept, or a peer that stays ahead would never be compared.
        if (!link.early_running_hash) link.early_running_hash.emplace(frame, running_hash);
    } else if (static_cast<std::uint32_t>(context_.timeline.running_hash(frame)) == running_hash) {
        link.vouched = frame;
    } else {
        disagrees_ = true;
    }
}

void Mesh::vouch() {
    Frame least = context_.timeline.confirmed();
    for (Link& link : links_) {
        if (link.early_running_hash && link.early_running_hash->first <= context_.timeline.confirmed()) {
            compare_running_hash(link, link.early_running_hash->first, link.early_running_hash->second);
            link.early_running_hash.reset();
        }
        least = std::min(least, link.vouched);
    }
    if (!context_.fence) context_.vouched = std::max(context_.vouched, least);
}

void Mesh::send_frames() {
    for (Link& link : links_) {
        if (!link.excluded) send_frame(link);
    }
}

void Mesh::send_last_frames() {
    const Frame confirmed = context_.timeline.confirmed();
    const bool seated = !context_.seats.empty();
    const Frame last = seated ? context_.timeline.inputs().end(context_.seats.front()) : confirmed;
    for (Link& link : links_) {
        if (link.excluded) continue;
        write_frame(link, seated ? first_unacked(link) : confirmed, last, true);
        route(link, Channel::reliable);
    }
}

Frame Mesh::first_unacked(const Link& link) const {
    return std::max({link.acked, context_.vouched, context_.roster.seats[context_.seats.front().value].from});
}

void Mesh::send_frame(Link& link) {
    const Frame confirmed = context_.timeline.confirmed();
    if (context_.seats.empty()) {
        write_frame(link, confirmed, confirmed);
        return route(link, Channel::unreliable);
    }
    const Frame last = context_.timeline.inputs().end(context_.seats.front());
    const Frame acked = first_unacked(link);
    // What went reliably may still have been lost with a route, or have come before its receiver's roster.
    if (link.sent_reliably > acked && context_.now >= link.resend_at) {
        const Link& next_hop = is_relayed(link) ? links_.front() : link;
        if (context_.courier.backlog(next_hop.member.peer) == 0) link.sent_reliably = acked;
    }
    const Frame first = std::max(acked, link.sent_reliably);
    write_frame(link, first, last);
    if (packet_.size() <= max_frame_datagram_) return route(link, Channel::unreliable);

    if (link.sent_reliably <= acked || acked > link.acked_when_sent) link.resend_at = context_.now + 2s;
    link.acked_when_sent = acked;
    link.sent_reliably = last;
    route(link, Channel::reliable);
}

void Mesh::write_frame(Link& link, Frame first, Frame last, bool latest_hash) {
    const Timeline& timeline = context_.timeline;
    const std::uint8_t sequence = link.latency.next_sequence();
    // Now and then the running hash is one that the peer can compare at once. One that has run out of history would
    // never reach the latest.
    Frame confirmed = timeline.confirmed();
    if (sequence % 4 == 2 && !latest_hash) confirmed = std::min(confirmed, std::max(link.confirmed, context_.vouched));
    const Frame ack = link.seats.empty() ? first : timeline.inputs().end(link.seats.back());
    const auto running_hash = static_cast<std::uint32_t>(timeline.running_hash(confirmed));
    FrameHeader header{sequence, context_.roster.view, first, ack, confirmed, running_hash, {}};
    if (header.sequence % 4 == 0 || !link.latency.measured()) {
        header.timing = {link.latency.echo(context_.now), position_, link.advantage / 32, leaning_};
    }
    packet_.clear();
    write_frame_header(packet_, header);
    for (const Player seat : context_.seats) write_input_changes(packet_, timeline.inputs(), seat, first, last);
}

void Mesh::route(Link& link, Channel channel) {
    const bool relayed = is_relayed(link);
    if (relayed) {
        const auto label =
            static_cast<std::uint8_t>((deaf_to(link) ? label_wants_relay : 0) | link.seats.front().value);
        relay(links_.front(), label, packet_.span(), channel);
    }
    // Datagrams keep trying the direct way, so that the link is noticed when it works again.
    if (!relayed || (context_.roster.policy.links == Links::direct && channel == Channel::unreliable)) {
        context_.courier.send(link.member.peer, channel, packet_.span(), max_urgent_size);
    }
}

void Mesh::relay(Link& next_hop, std::uint8_t label, ByteSpan packet, Channel channel) {
    ByteWriter& bundle = next_hop.bundle;
    if (bundle.size() + packet.size() > max_frame_datagram_) send_bundle(next_hop, Channel::unreliable);
    if (bundle.size() == 0) bundle.raw(relay_tag);
    bundle.raw(label);
    bundle.sized(packet);
    bundled_ = true;
    if (channel == Channel::reliable) send_bundle(next_hop, channel);
}

void Mesh::send_bundle(Link& link, Channel channel) {
    if (link.bundle.size() != 0) context_.courier.send(link.member.peer, channel, link.bundle.span(), max_urgent_size);
    link.bundle.clear();
}

void Mesh::flush() {
    if (!std::exchange(bundled_, false)) return;
    for (Link& link : links_) send_bundle(link, Channel::unreliable);
}

}  // namespace lockstow::net
