#pragma once

#include <lockstow/sim/core/detail/rows/table_base.hpp>
#include <lockstow/sim/core/detail/snapshot/snapshot.hpp>

namespace lockstow::detail {

/// Makes the snapshot of one frame a part at a time while the store runs on, so that no frame pays for all of a large
/// state. Each part is the rows as they are now, with those written since that frame taken from the journal.
/// Attached objects are the last part, and come from the copy that the history has of them.
class GradualSave {
public:
    GradualSave(Store& store, SaveFor purpose);

    /// Begins on the state after `frames_run` frames. False, with nothing begun, if the store no longer has that frame.
    bool begin(FrameCount frames_run, Bytes& buffer);
    /// About how large a snapshot is now, found without making one.
    [[nodiscard]] std::size_t likely_size() const;
    [[nodiscard]] bool running() const { return running_; }
    [[nodiscard]] FrameCount frames_run() const { return frames_run_; }
    /// Call it after a load, or a rewind that changes the state being saved.
    void cancel();

    /// Saves about `part_size` more bytes into the same buffer, or more if the frame is about to leave the history.
    /// Gives the snapshot's size once it is whole, and 0 until then. If the frame has left, it stops `running`.
    std::size_t advance(Bytes& buffer, std::size_t part_size);
    /// Saves all the rest, and gives the size.
    std::size_t finish(Bytes& buffer) { return advance(buffer, SIZE_MAX / 2); }

    // The steps of `begin` and `advance`, for a caller that sets the pace and keeps the frame in the history itself.

    /// `begin`, but it is for the caller to give the buffer `room()` bytes.
    bool start(FrameCount frames_run);
    /// The most that all but the attached objects can take.
    [[nodiscard]] std::size_t room() const { return most_size_; }
    [[nodiscard]] std::size_t saved_size() const { return table_offset_ + position_.size; }
    /// Saves about `part_size` more bytes. After the last part it gives the header, which a `SnapshotSeal` writes.
    std::optional<SnapshotHeader> save_part(Bytes& buffer, std::size_t part_size);
    /// The snapshot will load even if its objects then have another hash.
    void promise_no_hash() { hash_is_exact_ = false; }

private:
    [[nodiscard]] bool in_history() const;
    void find_old_rows(const TableBase& table);

    Store& store_;
    SaveFor purpose_;
    FrameCount frames_run_;
    ByteWriter objects_;
    std::size_t most_size_ = 0;
    std::size_t table_ = 0;
    std::size_t table_offset_ = 0;
    SavePosition position_;
    std::vector<OldRow> old_rows_;
    bool hash_is_exact_ = true;
    bool running_ = false;
    bool holding_ = false;  ///< it keeps the store from forgetting the frame
};

}  // namespace lockstow::detail
