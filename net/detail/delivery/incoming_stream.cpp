#include <lockstow/net/detail/delivery/incoming_stream.hpp>

namespace lockstow::net {

namespace {

constexpr Time receipt_interval = std::chrono::milliseconds(5);

}  // namespace

bool IncomingStream::receive(const PieceHeader& header, ByteSpan bytes, Time arrived) {
    if (header.number > std::uint64_t{next_} + header.unconfirmed || next_size() > max_message_size) return false;
    receipt_wanted_ = true;
    if (!quickest_ || std::chrono::milliseconds(static_cast<std::int16_t>(header.clock - quickest_->clock)) >
                          arrived - quickest_->arrived) {
        quickest_ = {header.clock, arrived};
    }
    if (header.number < next_ || header.number - next_ >= max_pieces_ahead) return true;
    if (early_.try_emplace(header.number, bytes.begin(), bytes.end()).second) early_size_ += bytes.size();
    for (auto piece = early_.begin(); piece != early_.end() && piece->first == next_; piece = early_.erase(piece)) {
        bytes_.insert(bytes_.end(), piece->second.begin(), piece->second.end());
        early_size_ -= piece->second.size();
        ++next_;
    }
    return true;
}

std::optional<ByteSpan> IncomingStream::next_message() {
    ByteReader in(unread());
    const ByteSpan message = in.bytes(in.raw<MessageSize>());
    if (in.ok()) {
        read_ = bytes_.size() - in.rest().size();
        return message;
    }
    if (read_ != 0) bytes_ = to_bytes(unread());
    read_ = 0;
    return std::nullopt;
}

void IncomingStream::send_receipt_if_due(Outlet& outlet, PeerId to, Time now) {
    if (!receipt_wanted_ || (now < receipt_at_ && !bytes_.empty())) return;
    receipt_wanted_ = false;
    receipt_at_ = now + receipt_interval;
    Receipt receipt{id_, next_};
    if (const std::optional<Timing> timing = std::exchange(quickest_, std::nullopt)) {
        receipt.clock = timing->clock;
        receipt.held = wire_clock(now - timing->arrived);
    }
    Bytes later;
    for (const auto& [number, bytes] : early_) {
        const std::size_t index = number - next_;
        if (index / 8 >= outlet.room_after<Receipt>()) break;
        later.resize(index / 8 + 1);
        later.back() |= static_cast<std::uint8_t>(1U << (index % 8));
    }
    outlet.send(to, Channel::unreliable, receipt_tag, receipt, later);
}

std::optional<Download> IncomingStream::progress() const {
    if (unread().size() < sizeof(MessageSize)) return std::nullopt;
    return Download{std::min(unread().size() - sizeof(MessageSize) + early_size_, next_size()), next_size()};
}

}  // namespace lockstow::net
