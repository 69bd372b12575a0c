#pragma once

#include <lockstow/sim/core/store.hpp>

namespace lockstow::detail {

/// While it lives, a store holds another state, on which frames can be run with `trace_objects` on. Afterwards the
/// store has its own state, history, hashes and logs again, whatever those frames did.
class TrialRun {
public:
    /// Call it between frames. `start` is a state that this store has held, so it is not validated.
    TrialRun(Store& store, const StateImage& start);
    ~TrialRun();
    TrialRun(const TrialRun&) = delete;
    TrialRun& operator=(const TrialRun&) = delete;

private:
    /// Exchanges all but the attached objects with the store.
    void swap_with_store();

    Store& store_;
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
