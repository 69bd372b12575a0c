#pragma once

#include <lockstow/net/notices.hpp>

namespace lockstow::detail {

/// Turns the event logs of frames that may be run more than once into predictions, confirmations and cancellations.
class EventFeed {
public:
    /// At most `frames` are unconfirmed at a time.
    explicit EventFeed(std::uint32_t frames) : announced_(std::bit_ceil(frames + 1)) {}

    /// `frame` has been run, for the first time or again, and emitted `log`.
    void ran(Frame frame, ByteSpan log) {
        if (!log.empty() || announced(frame).size() != 0) revise(frame, log);
    }
    /// `frame` is final, or will never be.
    void settle(Frame frame, EventStatus status) {
        if (announced(frame).size() != 0) settle_all(frame, status);
    }

    /// All since `clear`.
    std::span<const SessionEvent> events();
    void clear() {
        events_.clear();
        bytes_.clear();
    }

private:
    struct Entry {
        EventBytes event;
        std::uint32_t order = 0;
        bool is_new = false;
        bool matched = false;
    };

    ByteWriter& announced(Frame frame) { return announced_[frame.value & (announced_.size() - 1)]; }
    void revise(Frame frame, ByteSpan log);
    void settle_all(Frame frame, EventStatus status);
    void match_entries();
    void add(Frame frame, EventStatus status, const EventBytes& event);

    std::vector<ByteWriter> announced_;
    std::vector<Entry> entries_;
    std::vector<SessionEvent> events_;  ///< only the sizes of their spans hold until `events` points them at `bytes_`
    ByteWriter bytes_;
};

}  // namespace lockstow::detail
