#pragma once

#include <lockstow/sim/core/detail/journal/journal.hpp>

#include <memory>

namespace lockstow::detail {

/// The records of a store's recent frames: the open one, those from `oldest()` on, and the one before that for its
/// objects. A record that leaves is the next to be used, while its memory is still in the cache.
class History {
public:
    History();

    FrameRecord& operator[](Frame frame) const { return *ring_[frame.value & mask_]; }
    [[nodiscard]] Frame oldest() const { return oldest_; }
    /// The most frames that are kept.
    [[nodiscard]] std::uint32_t limit() const { return limit_; }
    void set_limit(std::uint32_t frames);

    /// Leaves only two empty records: of `first`, which is open, and of the frame before it.
    void restart(Frame first);
    /// Adds an empty record for the next frame.
    FrameRecord& open_next();
    /// Drops the open frame's record, which opens the one before it.
    void drop_newest();
    /// Drops earlier frames, unless they are held.
    void forget_before(Frame frame);
    /// Keeps the frames from this one on from `forget_before`, though not from the limit.
    void hold_from(std::optional<Frame> frame) { held_ = frame; }

    [[nodiscard]] std::size_t memory_size() const;

private:
    /// How much of each buffer a busy frame uses.
    using Room = std::array<std::size_t, 6>;

    void release(Frame frame);
    FrameRecord& take(Frame frame);
    void note_room_used(const FrameRecord& record);
    void free_unused_records();

    std::vector<std::unique_ptr<FrameRecord>> ring_;
    std::vector<std::unique_ptr<FrameRecord>> spare_;  ///< the last was released last
    std::size_t mask_ = 0;
    std::size_t fewest_spare_ = 0;
    std::uint32_t limit_ = 0;
    std::uint32_t opened_ = 0;
    Frame oldest_;
    Frame newest_;
    std::optional<Frame> held_;
    Room room_{};
    std::uint32_t growths_ = 0;
};

}  // namespace lockstow::detail
