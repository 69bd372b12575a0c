#include <lockstow/net/detail/event_feed.hpp>
#include <lockstow/net/detail/input_log.hpp>

#include <tuple>

namespace lockstow::detail {

void EventFeed::revise(Frame frame, ByteSpan log) {
    ByteWriter& before = announced(frame);
    if (same_bytes(before.span(), log)) return;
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

void EventFeed::settle_all(Frame frame, EventStatus status) {
    for (ByteReader in(announced(frame).span()); !in.rest().empty();) add(frame, status, EventBytes::read(in));
    announced(frame).clear();
}

void EventFeed::add(Frame frame, EventStatus status, const EventBytes& event) {
    events_.push_back({frame, status, event});
    bytes_.bytes(event.bytes);
}

std::span<const SessionEvent> EventFeed::events() {
    ByteReader in(bytes_.span());
    for (SessionEvent& one : events_) one.event.bytes = in.bytes(one.event.bytes.size());
    return events_;
}

}  // namespace lockstow::detail
