#include <lockstow/sim/core/event_feed.hpp>

namespace lockstow {

void EventFeed::make_room(Frame frame) {
    if (first_ == end_) return restart(frame);
    std::vector<ByteWriter> larger(std::bit_ceil(frame - first_ + 1));
    for (Frame held = first_; held < end_; ++held)
        larger[held.value & (larger.size() - 1)] = std::move(announced(held));
    announced_ = std::move(larger);
}

void EventFeed::restart(Frame frame) {
    rewind(first_);
    cancel_rewound();
    first_ = standing_ = end_ = frame;
}

void EventFeed::cancel_rewound() {
    for (Frame frame = standing_; frame < end_; ++frame) settle(frame, EventStatus::cancelled);
    end_ = standing_;
}

void EventFeed::revise(Frame frame, ByteSpan log) {
    ByteWriter& before = announced(frame);
    if (as_text(before.span()) == as_text(log)) return;
    entries_.clear();
    for (const bool is_new : {false, true}) {
        for (ByteReader in(is_new ? log : before.span()); !in.rest().empty();) {
            entries_.push_back({EventBytes::read(in), static_cast<std::uint32_t>(entries_.size()), is_new});
        }
    }
    if (before.size() != 0) match_entries();
    for (const Entry& entry : entries_) {
        if (!entry.matched) add(frame, entry.is_new ? EventStatus::predicted : EventStatus::cancelled, entry.event);
    }
    before.clear();
    before.bytes(log);
}

// Among events with the same content, the nth old one is the nth new one.
void EventFeed::match_entries() {
    const auto content = [](const Entry& entry) { return std::pair(entry.event.type, as_text(entry.event.bytes)); };
    std::sort(entries_.begin(), entries_.end(), [&](const Entry& a, const Entry& b) {
        return std::pair(content(a), a.order) < std::pair(content(b), b.order);
    });
    std::size_t old = 0;
    for (std::size_t at = 0; at < entries_.size(); ++at) {
        if (content(entries_[at]) != content(entries_[old])) old = at;
        if (entries_[at].is_new && !entries_[old].is_new) entries_[at].matched = entries_[old++].matched = true;
    }
    std::sort(entries_.begin(), entries_.end(), [](const Entry& a, const Entry& b) { return a.order < b.order; });
}

void EventFeed::settle(Frame frame, EventStatus status) {
    for (ByteReader in(announced(frame).span()); !in.rest().empty();) add(frame, status, EventBytes::read(in));
    announced(frame).clear();
}

void EventFeed::add(Frame frame, EventStatus status, const EventBytes& event) {
    events_.push_back({frame, status, event});
    bytes_.bytes(event.bytes);
}

std::span<const FrameEvent> EventFeed::events() {
    cancel_rewound();
    ByteReader in(bytes_.span());
    for (FrameEvent& one : events_) one.event.bytes = in.bytes(one.event.bytes.size());
    return events_;
}

}  // namespace lockstow
