#pragma once

#include <lockstow/sim/core/store.hpp>

namespace lockstow::detail {

/// While it lives, a store holds another state, on which frames can be run with `trace_objects` on. Afterwards the
/// store has its own state, history, hashes and logs again, whatever those frames did.
class TrialRun {
public:
    /// Call it between frames. `start` is a state that this store has held, so it is not validated.
    TrialRun(Store& store, const StateImage& start);
    /// The same on the state before a frame of the history. That costs only as much as has been written since, as the
    /// rows are taken back where they lie. So a write that bypasses its table stays.
    TrialRun(Store& store, Frame frame);
    ~TrialRun();
    TrialRun(const TrialRun&) = delete;
    TrialRun& operator=(const TrialRun&) = delete;

    /// About how many bytes the state has.
    [[nodiscard]] std::size_t state_size() const;

private:
    /// Exchanges all but the rows and the attached objects with the store.
    void swap_with_store();
    void set_store_aside();
    void take_back(const FrameRecord& frame, const JournalEntry& entry);

    Store& store_;
    std::optional<Frame> rewound_to_;
    std::vector<JournalEntry> redo_;  ///< undoing these brings back what was taken back
    ByteWriter redo_data_;
    ObjectCopies objects_;
    std::vector<std::pair<Hash, std::uint32_t>> tables_;  ///< each one's sum and latest entry
    History history_;
    OpenFrame open_;
    Frame frame_;
    Frame audited_;
    bool begun_ = false;
    bool tracing_ = false;
    std::vector<ObjectView> traced_;
    std::size_t audit_table_ = 0;
    std::optional<AuditFault> audit_fault_;
};

}  // namespace lockstow::detail
