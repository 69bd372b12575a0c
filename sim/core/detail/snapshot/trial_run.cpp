#include <lockstow/sim/core/detail/rows/table_base.hpp>
#include <lockstow/sim/core/detail/snapshot/snapshot.hpp>
#include <lockstow/sim/core/detail/snapshot/trial_run.hpp>

namespace lockstow::detail {

TrialRun::TrialRun(Store& store, const StateImage& start)
    : store_(store), tables_(store.tables_.size()), frame_(start.frames_run.next()) {
    LOCKSTOW_ASSERT(store.savepoints_ == 0);
    const Bytes snapshot = start.to_snapshot();
    store.hash_written_rows();
    store.objects_.capture(objects_);
    swap_with_store();

    store.keep_history(1);
    store.open_.record = &store.history_[Frame{}];
    store.fill_tables(open_snapshot(snapshot)->tables);
    store.objects_.restore(start);
    for (auto client = store.clients_.rbegin(); client != store.clients_.rend(); ++client) (*client)->rebuild_indexes();
    store.start(store.frame());
    store.trace_objects(true);
}

TrialRun::~TrialRun() {
    swap_with_store();
    for (TableBase* table : store_.tables_) table->drop_spare();
    store_.objects_.restore(objects_);
}

void TrialRun::swap_with_store() {
    for (TableBase* table : store_.tables_) {
        table->swap_spare();
        std::swap(table->sum_, tables_[table->number_].first);
        std::swap(table->latest_entry_, tables_[table->number_].second);
    }
    std::swap(store_.history_, history_);
    std::swap(store_.open_, open_);
    std::swap(store_.frame_, frame_);
    std::swap(store_.audited_, audited_);
    std::swap(store_.begun_, begun_);
    std::swap(store_.tracing_, tracing_);
    std::swap(store_.traced_, traced_);
    std::swap(store_.audit_table_, audit_table_);
    std::swap(store_.audit_fault_, audit_fault_);
}

}  // namespace lockstow::detail
