#include <lockstow/net/detail/delivery/courier.hpp>

#include <random>

namespace lockstow::net {

namespace {

constexpr std::size_t max_partials = 128;
/// A peer that lets this much pile up has long been out of the match.
constexpr std::size_t max_backlog = 3 * max_message_size;
/// A shorter stream is over too soon for the others to make room for it.
constexpr std::size_t long_stream_size = std::size_t{32} << 10U;

}  // namespace

Status check_packet_size(const Transport& transport, std::size_t least) {
    if (transport.max_packet_size() >= least) return {};
    return Error{"the transport's max_packet_size is " + std::to_string(transport.max_packet_size()) +
                     ", and must be at least " + std::to_string(least),
                 ErrorCode::bad_argument};
}

// The first is random, so that none is taken for one from an earlier run of the program.
StreamId Courier::new_id() {
    last_id_ = last_id_ ? *last_id_ + 1 : std::random_device()();
    return *last_id_;
}

void Courier::send_in_turn(PeerId to, ByteSpan message, std::size_t most_at_once) {
    if (!outgoing_.contains(to)) {
        if (message.size() <= packet_size()) return outlet_.send(to, Channel::reliable, message);
        if (message.size() <= most_at_once) return send_parts(to, message);
    }
    send_in_stream(to, message);
}

void Courier::send_in_stream(PeerId to, ByteSpan message, const SharedPart& part) {
    if (message.size() + part.bytes.size() > max_message_size) return;
    auto stream = outgoing_.find(to);
    if (stream == outgoing_.end()) stream = outgoing_.try_emplace(to, outlet_, to, new_id(), now_).first;
    busy_ = true;
    stream->second.add(message, part);
    if (stream->second.backlog() > max_backlog) cancel(to);
}

void Courier::send_parts(PeerId to, ByteSpan message) {
    const std::size_t room = outlet_.room_after<PartHeader>();
    PartHeader header{new_id(), 0, static_cast<std::uint16_t>((message.size() + room - 1) / room)};
    for (ByteReader in(message); header.number < header.count; ++header.number) {
        outlet_.send(to, Channel::reliable, part_tag, header, in.bytes(std::min(room, in.rest().size())));
    }
}

// An empty stream takes its place at the other end, so that no late piece completes a message out of turn.
void Courier::cancel(PeerId to) {
    if (outgoing_.erase(to) != 0) outlet_.send(to, Channel::reliable, open_tag, new_id());
}

void Courier::send_rest() {
    for (auto& [peer, stream] : outgoing_) stream.send_rest();
    outgoing_.clear();
    outlet_.transport.flush();
}

bool Courier::take(Packet& packet) {
    ByteReader in(packet.bytes);
    const auto tag = in.raw<std::uint8_t>();
    if (packet.bytes.size() > max_datagram_size) in.fail();
    if (tag == part_tag) return take_part(packet, in);
    busy_ = true;
    if (tag == open_tag) take_opening(packet.from, in);
    if (tag == piece_tag) take_piece(packet, in);
    if (tag == receipt_tag) take_receipt(packet, in);
    return false;
}

bool Courier::take_part(Packet& packet, ByteReader in) {
    const auto header = in.raw<PartHeader>();
    auto partial = std::find_if(partials_.begin(), partials_.end(), [&](auto& one) { return one.from == packet.from; });
    if (partial == partials_.end()) {
        if (partials_.size() >= max_partials) {
            const auto stranger =
                std::find_if(partials_.begin(), partials_.end(), [&](auto& one) { return !trusts_(one.from); });
            partials_.erase(stranger != partials_.end() ? stranger : partials_.begin());
        }
        partial = partials_.insert(partials_.end(), {packet.from, {}, {}});
    }
    if (header.number == 0) {
        partial->next = header;
        partial->bytes.clear();
    }
    // A connection that was made again may have lost any run of parts.
    const std::size_t most = trusts_(packet.from) ? max_urgent_size : max_small_message_size;
    if (!in.ok() || header.number >= header.count || !same_bytes(bytes_of(header), bytes_of(partial->next)) ||
        partial->bytes.size() + in.rest().size() > most) {
        ++outlet_.stats.packets_rejected;
        return false;
    }
    partial->bytes.bytes(in.rest());
    packet.bytes = partial->bytes.span();
    return ++partial->next.number == header.count;
}

void Courier::take_opening(PeerId from, ByteReader in) {
    const auto id = in.raw<StreamId>();
    if (!in.done() || !trusts_(from)) {
        ++outlet_.stats.packets_rejected;
        return;
    }
    IncomingStream& stream = incoming_.try_emplace(from, id).first->second;
    if (stream.id() != id) stream = IncomingStream(id);
    stream.want_receipt();
}

void Courier::take_piece(const Packet& packet, ByteReader in) {
    const auto header = in.raw<PieceHeader>();
    if (in.rest().empty()) {
        ++outlet_.stats.packets_rejected;
        return;
    }
    const auto found = incoming_.find(packet.from);
    if (found != incoming_.end() && found->second.id() == header.stream) {
        if (found->second.receive(header, in.rest(), arrival_of(packet))) {
            reading_ = &*found;
            return;
        }
        incoming_.erase(found);
    }
    outlet_.send(packet.from, Channel::unreliable, receipt_tag, Receipt{header.stream, Receipt::unknown});
}

void Courier::take_receipt(const Packet& packet, ByteReader in) {
    const auto receipt = in.raw<Receipt>();
    if (!in.ok()) ++outlet_.stats.packets_rejected;
    const auto found = outgoing_.find(packet.from);
    if (!in.ok() || found == outgoing_.end() || found->second.id() != receipt.stream) return;
    if (receipt.next == Receipt::unknown) return found->second.restart(new_id(), now_);
    outlet_.uplink.streams = std::ssize(outgoing_);
    if (!found->second.is_open() && found->second.backlog() >= long_stream_size) {
        for (auto& [peer, stream] : outgoing_) stream.make_room();
    }
    found->second.receive(receipt, in.rest(), now_, arrival_of(packet));
    if (found->second.backlog() == 0) outgoing_.erase(found);
}

bool Courier::read_stream(std::optional<Packet>& packet) {
    if (const std::optional<ByteSpan> message = reading_->second.next_message()) {
        packet = Packet{reading_->first, *message};
        return true;
    }
    reading_ = nullptr;
    return false;
}

void Courier::serve_streams() {
    std::erase_if(incoming_, [&](const auto& one) { return &one != reading_ && !trusts_(one.first); });
    std::erase_if(outgoing_,
                  [&](const auto& one) { return one.second.stalled_for(now_) > 3 * patience_ && !trusts_(one.first); });
    busy_ = !outgoing_.empty();
    for (auto& [peer, stream] : incoming_) {
        stream.send_receipt_if_due(outlet_, peer, now_);
        busy_ |= !stream.is_idle();
    }
    outlet_.uplink = {std::ssize(outgoing_), 0};
    for (auto& [peer, stream] : outgoing_) {
        stream.update(now_, elapsed_);
        outlet_.uplink.bytes_a_second += stream.bytes_a_second();
    }
}

std::size_t Courier::backlog(PeerId to) const {
    const auto found = outgoing_.find(to);
    return found == outgoing_.end() ? 0 : found->second.backlog();
}

std::size_t Courier::backlog() const {
    std::size_t bytes = 0;
    for (const auto& [peer, stream] : outgoing_) bytes += stream.backlog();
    return bytes;
}

bool Courier::is_moving(PeerId to) const {
    const auto found = outgoing_.find(to);
    return found != outgoing_.end() && found->second.is_moving(now_);
}

bool Courier::is_stuck(PeerId to) const {
    const auto found = outgoing_.find(to);
    return found != outgoing_.end() && found->second.stalled_for(now_) > 2 * patience_;
}

std::optional<Download> Courier::progress(PeerId from) const {
    const auto found = incoming_.find(from);
    return found == incoming_.end() ? std::nullopt : found->second.progress();
}

std::optional<Download> Courier::progress() const {
    std::optional<Download> longest;
    for (const auto& [peer, stream] : incoming_) {
        const std::optional<Download> one = stream.progress();
        if (one && (!longest || one->total_bytes > longest->total_bytes)) longest = one;
    }
    return longest;
}

}  // namespace lockstow::net
