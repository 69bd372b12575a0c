#include <lockstow/net/enet/detail/stream.hpp>

namespace lockstow::net {

namespace {

/// Besides the largest single message.
constexpr std::size_t max_queued_bytes = std::size_t{8} << 20U;
/// A buffer that has grown beyond this is given back when it is empty.
constexpr std::size_t kept_capacity = std::size_t{256} << 10U;
constexpr std::size_t max_early_segments_untrusted = 32;
/// Repeats slow down when nothing has been answered for a while, but never so far that an outage outlasts itself.
constexpr Time eager_time = std::chrono::seconds(2);
constexpr Time slow_repeat = std::chrono::milliseconds(400);

std::uint32_t stamp_of(Time time) { return static_cast<std::uint32_t>(time.count()); }

void drop_front(Bytes& bytes, std::size_t count) {
    bytes.erase(bytes.begin(), bytes.begin() + static_cast<std::ptrdiff_t>(count));
    if (bytes.empty() && bytes.capacity() > kept_capacity) bytes.shrink_to_fit();
}

}  // namespace

bool StreamSender::push(const StreamMessage& message) {
    largest_message_ = std::max(largest_message_, message.bytes.size());
    const std::size_t waiting = stream_.size() - cut_ + message.bytes.size();
    if (largest_message_ > max_message_size || waiting > max_queued_bytes + largest_message_) return false;
    const auto head = static_cast<std::uint32_t>(message.bytes.size() << 1U | (message.is_note ? 1U : 0U));
    for (const ByteSpan part : {bytes_of(head), message.bytes}) stream_.insert(stream_.end(), part.begin(), part.end());
    return true;
}

void StreamSender::advance(Time now) {
    if (segments_.empty()) answered_at_ = now;
    congestion_.advance(now);
    const Time patience = congestion_.patience();
    give_up_on_those_before(now - (now - answered_at_ > eager_time ? std::max(patience, slow_repeat) : patience));
}

void StreamSender::give_up_on_those_before(Time time) {
    for (std::size_t index = 0; index < segments_.size(); ++index) {
        Segment& segment = segments_[index];
        if (segment.fate != Fate::in_flight || segment.sent >= time) continue;
        segment.fate = Fate::lost;
        in_flight_ -= segment.size;
        congestion_.lost(segment.size);
        resend_from_ = std::min(resend_from_, index);
    }
}

bool StreamSender::write_segment(ByteWriter& out, Time now) {
    while (resend_from_ < segments_.size() && segments_[resend_from_].fate != Fate::lost) ++resend_from_;
    const bool is_new = resend_from_ == segments_.size();
    if (is_new && (cut_ == stream_.size() || segments_.size() == max_open_segments)) return false;
    if (!congestion_.allows(in_flight_)) {
        held_back_at_ = now;
        return false;
    }
    if (is_new) {
        segments_.push_back({cut_, std::min(max_segment_size, stream_.size() - cut_)});
        cut_ += segments_.back().size;
    }
    Segment& segment = segments_[resend_from_];
    segment.fate = Fate::in_flight;
    segment.sent = now;
    in_flight_ += segment.size;
    congestion_.sent(segment.size);
    out.raw(first_number_ + static_cast<std::uint32_t>(resend_from_));
    out.raw(stamp_of(now));
    out.bytes(ByteSpan(stream_).subspan(segment.start, segment.size));
    return true;
}

bool StreamSender::take_acknowledgement(ByteReader& in, Time arrived) {
    const auto whole = static_cast<std::int32_t>(in.raw<std::uint32_t>() - first_number_);
    const Time age(static_cast<std::int32_t>(stamp_of(arrived) - in.raw<std::uint32_t>()));
    const Time held(in.raw<std::uint32_t>());
    const ByteSpan later = in.rest();
    if (!in.ok() || whole > static_cast<std::int32_t>(segments_.size())) return false;
    if (whole < 0) return true;  // a newer one has overtaken it

    answered_at_ = arrived;
    congestion_.measured(std::max(age - held, Time{}), arrived);
    const bool held_back = held_back_at_ && arrived - *held_back_at_ <= congestion_.patience();
    const auto first_missing = static_cast<std::size_t>(whole);
    for (std::size_t index = 0; index < std::min(segments_.size(), first_missing + 8 * later.size()); ++index) {
        Segment& segment = segments_[index];
        const std::size_t bit = index - first_missing;
        if (segment.fate == Fate::arrived || (index >= first_missing && (later[bit / 8] >> bit % 8 & 1) == 0)) continue;
        if (segment.fate == Fate::in_flight) in_flight_ -= segment.size;
        segment.fate = Fate::arrived;
        congestion_.arrived(segment.size, held_back);
    }
    forget_first(first_missing);
    give_up_on_those_before(arrived - age - congestion_.reordering());
    return true;
}

void StreamSender::forget_first(std::size_t count) {
    segments_.erase(segments_.begin(), segments_.begin() + static_cast<std::ptrdiff_t>(count));
    first_number_ += static_cast<std::uint32_t>(count);
    resend_from_ -= std::min(resend_from_, count);
    const std::size_t done = segments_.empty() ? cut_ : segments_.front().start;
    if (done < stream_.size() - done) return;
    drop_front(stream_, done);
    cut_ -= done;
    for (Segment& segment : segments_) segment.start -= done;
}

bool StreamReceiver::take_segment(ByteReader& in, Time arrived, bool trusted) {
    const std::uint32_t ahead = in.raw<std::uint32_t>() - static_cast<std::uint32_t>(next_number_);
    const auto stamp = in.raw<std::uint32_t>();
    if (in.rest().empty()) return false;
    last_stamp_ = stamp;
    last_arrived_ = arrived;
    ++unacknowledged_;
    if (ahead == 0) {
        drop_front(stream_, std::exchange(read_, 0));
        append(in.rest());
        for (; !early_.empty() && early_.begin()->first == next_number_; early_.erase(early_.begin())) {
            append(early_.begin()->second);
        }
    } else if (ahead < (trusted ? max_open_segments : max_early_segments_untrusted)) {
        early_.try_emplace(next_number_ + ahead, in.rest().begin(), in.rest().end());
    }
    return true;
}

void StreamReceiver::append(ByteSpan bytes) {
    stream_.insert(stream_.end(), bytes.begin(), bytes.end());
    ++next_number_;
}

std::optional<StreamMessage> StreamReceiver::next_message(bool trusted) {
    for (;;) {
        const std::size_t skipped = std::min(to_skip_, stream_.size() - read_);
        to_skip_ -= skipped;
        read_ += skipped;
        ByteReader in(ByteSpan(stream_).subspan(read_));
        const auto head = in.raw<std::uint32_t>();
        const std::size_t size = head >> 1U;
        if (size > (trusted ? max_message_size : max_small_message_size)) {
            to_skip_ = sizeof head + size;
            continue;
        }
        const ByteSpan bytes = in.bytes(size);
        if (!in.ok()) return std::nullopt;
        read_ += sizeof head + size;
        return StreamMessage{bytes, (head & 1U) != 0};
    }
}

void StreamReceiver::write_acknowledgement(ByteWriter& out, Time now) {
    unacknowledged_ = 0;
    out.raw(static_cast<std::uint32_t>(next_number_));
    out.raw(last_stamp_);
    out.raw(stamp_of(now - last_arrived_));
    if (early_.empty()) return;
    const auto size = static_cast<std::size_t>((early_.rbegin()->first - next_number_) / 8 + 1);
    std::uint8_t* const bits = out.extend(size);
    std::fill_n(bits, size, std::uint8_t{0});
    for (const auto& [number, bytes] : early_) {
        const std::uint64_t bit = number - next_number_;
        bits[bit / 8] |= static_cast<std::uint8_t>(1U << bit % 8);
    }
}

}  // namespace lockstow::net
