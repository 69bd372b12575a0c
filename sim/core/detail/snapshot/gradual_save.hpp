#pragma once

#include <lockstow/sim/core/detail/rows/table_base.hpp>

namespace lockstow::detail {

/// Makes the snapshot of one frame a part at a time while the store runs on, so that no frame pays for all of a large
/// state. Each part is the rows as they are now, with those written since that frame taken from the journal.
class GradualSave {
public:
    explicit GradualSave(const Store& store);

    /// Begins on the state after `frames_run` frames, which has this hash. False, with nothing begun, if the store has
    /// attached objects, which cannot be read in parts, or no longer has that frame.
    bool begin(FrameCount frames_run, Hash hash, Bytes& buffer);
    [[nodiscard]] bool running() const { return running_; }
    [[nodiscard]] FrameCount frames_run() const { return frames_run_; }
    /// Call it after a load, or a rewind that changes the state being saved.
    void cancel() { running_ = false; }

    /// Saves about `part_size` more bytes into the same buffer, or more if the frame is about to leave the history.
    /// Gives the snapshot's size once it is whole, and 0 until then. If the frame has left, it stops `running`.
    std::size_t advance(Bytes& buffer, std::size_t part_size);

private:
    [[nodiscard]] bool in_history() const;
    void find_old_rows(const TableBase& table);

    const Store& store_;
    FrameCount frames_run_;
    Hash hash_ = 0;
    std::size_t most_size_ = 0;
    std::size_t table_ = 0;
    std::size_t table_offset_ = 0;
    SavePosition position_;
    std::vector<OldRow> old_rows_;
    bool running_ = false;
};

}  // namespace lockstow::detail
