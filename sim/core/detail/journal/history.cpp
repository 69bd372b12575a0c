#include <lockstow/sim/core/detail/journal/history.hpp>

#include <algorithm>

namespace lockstow::detail {

namespace {

constexpr std::size_t ordinary_entries = 2048;
constexpr std::size_t ordinary_bytes = 65536;
/// Records that have not been needed for so many frames are freed, but for a few.
constexpr std::uint32_t frames_between_trims = 1024;
constexpr std::size_t spares_kept = 4;

/// Whether a frame that built a whole world has left memory behind that this frame did not need.
bool is_oversized(const FrameRecord& record, std::size_t entries_needed) {
    return record.entries.capacity() > 32 * ordinary_entries && entries_needed < record.entries.capacity() / 16;
}

std::size_t record_memory(const FrameRecord& record) {
    std::size_t size = sizeof record + record.entries.capacity() * sizeof(JournalEntry) +
                       record.causes.capacity() * sizeof(Cause) + record.data.capacity() +
                       record.logs.events.capacity() + record.logs.commands.capacity() +
                       record.logs.outcomes.capacity();
    for (const ObjectCopy& copy : record.objects) size += copy.buffer.capacity();
    return size;
}

}  // namespace

History::History() : ring_(2), mask_(1) {
    take(oldest_ - 1);
    take(newest_);
}

void History::set_limit(std::uint32_t frames) {
    limit_ = frames;
    for (; newest_ - oldest_ > frames; ++oldest_) release(oldest_ - 1);
    std::vector<std::unique_ptr<FrameRecord>> ring(std::bit_ceil(frames + 2));
    for (Frame frame = oldest_ - 1; frame != newest_ + 1; ++frame)
        ring[frame.value & (ring.size() - 1)] = std::move(ring_[frame.value & mask_]);
    ring_ = std::move(ring);
    mask_ = ring_.size() - 1;
    spare_.reserve(ring_.size());
}

LOCKSTOW_INLINE void History::release(Frame frame) { spare_.push_back(std::move(ring_[frame.value & mask_])); }

LOCKSTOW_INLINE FrameRecord& History::take(Frame frame) {
    std::unique_ptr<FrameRecord>& record = ring_[frame.value & mask_];
    if (spare_.empty()) [[unlikely]] {
        record = std::make_unique<FrameRecord>();
    } else {
        record = std::move(spare_.back());
        spare_.pop_back();
    }
    fewest_spare_ = std::min(fewest_spare_, spare_.size());
    record->clear();
    return *record;
}

void History::restart(Frame first) {
    for (Frame frame = oldest_ - 1; frame != newest_ + 1; ++frame) {
        if (is_oversized((*this)[frame], 0)) (*this)[frame] = {};
        release(frame);
    }
    oldest_ = newest_ = first;
    held_.reset();
    take(first - 1);
    take(first);
}

// Each record gets the room that the busiest frame has needed, so that steady play does not allocate. Frame 0 does not
// count, since many games build their world in it.
void History::note_room_used(const FrameRecord& record) {
    const Room used{record.entries.size(),     record.causes.size(),        record.data.size(),
                    record.logs.events.size(), record.logs.commands.size(), record.logs.outcomes.size()};
    const auto fits = [&](auto... index) { return ((used[index] <= room_[index]) && ...); };
    if (fits(0U, 1U, 2U, 3U, 4U, 5U)) return;
    for (std::size_t index = 0; index < used.size(); ++index) {
        const std::size_t most = index < 2 ? ordinary_entries : ordinary_bytes;
        if (used[index] <= room_[index] || room_[index] == most || newest_ == Frame{}) continue;
        room_[index] = std::min(2 * used[index], most);
        ++growths_;
    }
}

LOCKSTOW_FLATTEN FrameRecord& History::open_next() {
    const FrameRecord& ended = (*this)[newest_];
    if (!ended.entries.empty()) note_room_used(ended);
    const std::size_t entries_needed = ended.entries.size();
    ++newest_;
    if (newest_ - oldest_ > limit_) {
        release(oldest_ - 1);
        ++oldest_;
    }
    FrameRecord& next = take(newest_);
    if (is_oversized(next, entries_needed)) [[unlikely]] {
        next = {};
    }
    if (next.prepared_for != growths_) [[unlikely]] {
        next.prepared_for = growths_;
        next.entries.reserve(room_[0]);
        next.causes.reserve(room_[1]);
        next.data.reserve(room_[2]);
        next.logs.events.reserve(room_[3]);
        next.logs.commands.reserve(room_[4]);
        next.logs.outcomes.reserve(room_[5]);
    }
    if (++opened_ % frames_between_trims == 0) free_unused_records();
    return next;
}

LOCKSTOW_NOINLINE void History::free_unused_records() {
    if (fewest_spare_ > spares_kept)
        spare_.erase(spare_.begin(), spare_.begin() + static_cast<std::ptrdiff_t>(fewest_spare_ - spares_kept));
    fewest_spare_ = spare_.size();
}

void History::drop_newest() {
    release(newest_);
    newest_ = newest_ - 1;
}

void History::forget_before(Frame frame) {
    if (held_ && *held_ >= oldest_) frame = std::min(frame, *held_);
    for (; oldest_ < std::min(frame, newest_); ++oldest_) release(oldest_ - 1);
}

std::size_t History::memory_size() const {
    std::size_t size = 0;
    for (const auto* const records : {&ring_, &spare_}) {
        for (const auto& record : *records) size += record ? record_memory(*record) : 0;
    }
    return size;
}

}  // namespace lockstow::detail
