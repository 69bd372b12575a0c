#pragma once

#include <lockstow/sim/core/store.hpp>

#include <algorithm>

namespace lockstow {

enum class EventStatus : std::uint8_t { predicted, confirmed, cancelled };

/// Each of a game's events comes once as predicted, and then once as confirmed or cancelled.
struct FrameEvent {
    Frame frame;
    EventStatus status = EventStatus::predicted;
    EventBytes event;
};

/// Turns the events of frames that may be run more than once into predictions, confirmations and cancellations. An
/// event that a rollback emits again, in the same frame and with the same bytes, is the same event. A session has its
/// own feed; this one is for a store inside someone else's rollback. In steady use it does not allocate.
class EventFeed {
public:
    /// Takes the frame that the store has just ended. Running a frame again revises it, and rewinds all after it. A
    /// confirmed frame is passed over.
    void record(const Store& store) {
        const Frame frame = store.frame() - 1;
        if (frame < first_) return;
        if (frame - first_ >= announced_.size()) make_room(frame);
        standing_ = frame + 1;
        end_ = std::max(end_, standing_);
        const ByteSpan log = store.latest_logs().events.span();
        if (!log.empty() || announced(frame).size() != 0) revise(frame, log);
    }
    /// Takes back `frame` and all after it. What has not been run again by the next `events` is cancelled.
    void rewind(Frame frame) { standing_ = std::clamp(frame, first_, standing_); }
    /// The recorded frames up to and including `frame` are final.
    void confirm(Frame frame) {
        for (; first_ <= frame && first_ < standing_; ++first_) {
            if (announced(first_).size() != 0) settle(first_, EventStatus::confirmed);
        }
    }
    /// Cancels all that is not confirmed, and goes on from any frame, as after loading a snapshot.
    void restart(Frame frame);

    /// All since `clear`, in order. Valid until the next call of anything else.
    std::span<const FrameEvent> events();
    /// Call it once you have handled `events`.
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
    void make_room(Frame frame);
    void revise(Frame frame, ByteSpan log);
    void match_entries();
    void settle(Frame frame, EventStatus status);
    void cancel_rewound();
    void add(Frame frame, EventStatus status, const EventBytes& event);

    Frame first_;     ///< not confirmed
    Frame standing_;  ///< frames from here to `end_` have been rewound
    Frame end_;
    std::vector<ByteWriter> announced_ = std::vector<ByteWriter>(32);
    std::vector<Entry> entries_;
    std::vector<FrameEvent> events_;  ///< only the sizes of their spans hold until `events` points them at `bytes_`
    ByteWriter bytes_;
};

}  // namespace lockstow
