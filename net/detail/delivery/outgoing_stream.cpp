#include <lockstow/net/detail/delivery/outgoing_stream.hpp>

namespace lockstow::net {

namespace {

using namespace std::chrono_literals;

constexpr Time open_interval = 200ms;

}  // namespace

OutgoingStream::OutgoingStream(Outlet& outlet, PeerId to, StreamId id, Time now)
    : outlet_(outlet), to_(to), id_(id), began_(now), opened_(now), progress_at_(now) {
    open(now);
}

void OutgoingStream::open(Time now) {
    open_again_at_ = now + open_interval;
    outlet_.send(to_, Channel::reliable, open_tag, id_);
}

void OutgoingStream::restart(StreamId id, Time now) {
    id_ = id;
    confirmed_ = cut_ = 0;
    pieces_.clear();
    first_number_ = 0;
    in_flight_ = 0;
    window_.reset();
    opened_ = now;
    open(now);
}

void OutgoingStream::add(ByteSpan message, const SharedPart& part) {
    const auto size = static_cast<MessageSize>(message.size() + part.bytes.size());
    bytes_.push(bytes_of(size));
    bytes_.push(message.first(part.offset));
    bytes_.push(part.bytes);
    bytes_.push(message.subspan(part.offset));
}

bool OutgoingStream::cut_piece() {
    const std::size_t size = std::min(bytes_.size() - cut_, outlet_.room_after<PieceHeader>());
    if (size == 0) return false;
    pieces_.push_back({size, {}, false});
    cut_ += size;
    return true;
}

void OutgoingStream::send(std::size_t index, std::size_t offset, Channel channel, Time now) {
    const PieceHeader header{id_, first_number_ + static_cast<std::uint32_t>(index), wire_clock(now),
                             static_cast<std::uint16_t>(std::min<std::size_t>(index, UINT16_MAX))};
    outlet_.send(to_, channel, piece_tag, header, bytes_.read(offset, pieces_[index].size));
}

void OutgoingStream::update(Time now, Time elapsed) {
    if (!window_) {
        if (now >= open_again_at_) open(now);
        return;
    }
    const Time timeout = window_->timeout();
    const bool silent = stalled_for(now) > 2 * timeout;
    if (silent) window_->slow_down();
    for (Piece& piece : pieces_) {
        if (!piece.sent || now - *piece.sent < timeout) continue;
        piece.sent.reset();
        in_flight_ -= piece.size;
        if (!silent) window_->note_fate(true);
    }
    window_->pass_time(elapsed);
    // A receipt can tell of no more pieces than it has bits.
    const std::size_t most = std::min<std::size_t>(max_pieces_ahead, 8 * outlet_.room_after<Receipt>());
    for (std::size_t index = 0, offset = confirmed_; index < most; offset += pieces_[index++].size) {
        const bool is_new = index == pieces_.size();
        if (!is_new && (pieces_[index].sent || pieces_[index].arrived)) continue;
        if ((is_new && cut_ == bytes_.size()) || !window_->allows(in_flight_)) return;
        if (is_new) cut_piece();
        send(index, offset, Channel::unreliable, now);
        pieces_[index].sent = now;
        in_flight_ += pieces_[index].size;
        window_->sent(pieces_[index].size);
    }
}

void OutgoingStream::send_rest() {
    for (std::size_t index = 0; index < pieces_.size() || cut_piece(); confirmed_ += pieces_[index++].size) {
        if (!pieces_[index].arrived) send(index, confirmed_, Channel::reliable, {});
    }
}

void OutgoingStream::note_arrival(Piece& piece, Time now) {
    if (std::exchange(piece.arrived, true)) return;
    if (std::exchange(piece.sent, std::nullopt)) in_flight_ -= piece.size;
    window_->note_fate(false);
    moved_ += piece.size;
    progress_at_ = now;
}

void OutgoingStream::receive(const Receipt& receipt, ByteSpan later_pieces, Time now, Time arrived) {
    if (!window_) window_.emplace(outlet_.room_after<PieceHeader>(), outlet_.uplink, now, now - opened_);
    if (receipt.next < first_number_ || receipt.next - first_number_ > pieces_.size()) return;
    for (; first_number_ < receipt.next; ++first_number_) {
        note_arrival(pieces_.front(), now);
        confirmed_ += pieces_.front().size;
        pieces_.pop_front();
    }
    for (std::size_t index = 1; index < std::min(pieces_.size(), 8 * later_pieces.size()); ++index) {
        if ((later_pieces[index / 8] >> (index % 8) & 1) != 0) note_arrival(pieces_[index], now);
    }
    drop_delivered_messages();

    if (receipt.held == Receipt::untimed) return;
    const Time cycle = std::chrono::milliseconds(static_cast<std::uint16_t>(wire_clock(now) - receipt.clock));
    const Time waits = now - arrived + std::chrono::milliseconds(receipt.held);
    if (cycle < 10s) window_->measure(now, std::max(cycle - waits, Time{}), cycle);
}

void OutgoingStream::drop_delivered_messages() {
    while (confirmed_ != 0) {
        const std::size_t size =
            sizeof(MessageSize) + ByteReader(bytes_.read(0, sizeof(MessageSize))).raw<MessageSize>();
        if (size > confirmed_) return;
        bytes_.pop(size);
        confirmed_ -= size;
        cut_ -= size;
    }
}

bool OutgoingStream::is_moving(Time now) const { return now - began_ < 5s + time_allowed_for(moved_); }

}  // namespace lockstow::net
