#include <lockstow/sim/core/detail/rows/rows.hpp>
#include <lockstow/sim/core/detail/snapshot/snapshot.hpp>
#include <lockstow/sim/core/detail/snapshot/trial_run.hpp>

namespace lockstow::detail {

TrialRun::TrialRun(Store& store, const StateImage& start)
    : store_(store), tables_(store.tables_.size()), frame_(start.frames_run.next()) {
    const Bytes snapshot = start.to_snapshot();
    set_store_aside();
    for (TableBase* table : store.tables_) table->swap_spare();
    store.fill_tables(open_snapshot(snapshot)->tables);
    store.objects_.restore(start);
    for (auto client = store.clients_.rbegin(); client != store.clients_.rend(); ++client) (*client)->rebuild_indexes();
    store.start(store.frame());
    store.trace_objects(true);
}

TrialRun::TrialRun(Store& store, Frame frame)
    : store_(store), rewound_to_(frame), tables_(store.tables_.size()), frame_(frame) {
    LOCKSTOW_ASSERT(frame >= store.oldest_frame() && frame <= store.frame() && "this frame is not in the history");
    set_store_aside();
    for (TableBase* table : store.tables_) table->add_to_sum(tables_[table->number_].first);

    // Each entry of a bulk table holds all of its rows, so only the earliest is needed.
    std::map<std::uint16_t, std::pair<const FrameRecord*, const JournalEntry*>> earliest;
    for (std::uint32_t age = 0; age <= frame_ - frame; ++age) {
        const FrameRecord& record = history_[frame_ - age];
        for (std::size_t index = record.entries.size(); index-- > 0;) {
            const JournalEntry& entry = record.entries[index];
            TableBase& table = *store.tables_[entry.table];
            table.add_to_sum(0 - entry.added);
            if (table.schema().shape == TableShape::bulk) {
                earliest[entry.table] = {&record, &entry};
            } else {
                take_back(record, entry);
            }
        }
    }
    for (const auto& [table, first] : earliest) take_back(*first.first, *first.second);
    if (!store.objects_.empty()) store.objects_.restore(history_[frame - 1].objects);
    store.start(frame);
    store.trace_objects(true);
}

TrialRun::~TrialRun() {
    if (rewound_to_) store_.rewind(*rewound_to_);
    swap_with_store();
    for (auto entry = redo_.rbegin(); entry != redo_.rend(); ++entry)
        store_.tables_[entry->table]->undo(*entry, redo_data_.data() + entry->old_row);
    for (std::size_t index = 0; !rewound_to_ && index < store_.tables_.size(); ++index) {
        store_.tables_[index]->swap_spare();
        store_.tables_[index]->drop_spare();
    }
    store_.objects_.restore(objects_);
}

std::size_t TrialRun::state_size() const {
    std::size_t size = store_.tables_save_size();
    for (const ObjectCopy& copy : objects_) size += copy.bytes().size();
    return size;
}

void TrialRun::set_store_aside() {
    LOCKSTOW_ASSERT(store_.savepoints_ == 0);
    store_.hash_written_rows();
    store_.objects_.capture(objects_);
    swap_with_store();
    store_.keep_history(1);
    store_.open_.record = &store_.history_[Frame{}];
}

void TrialRun::take_back(const FrameRecord& frame, const JournalEntry& entry) {
    TableBase& table = *store_.tables_[entry.table];
    const TableShape shape = table.schema().shape;
    const ByteSpan now = table.current(shape == TableShape::bulk ? 0 : entry.key);
    JournalEntry& redo = redo_.emplace_back(entry);
    redo.old_row = redo_data_.size();
    redo_data_.bytes(now);
    if (shape == TableShape::bulk) {
        redo.key = now.size();
        redo.old_check = 0;
    } else if (entry.write == Write::erase) {
        redo.write = Write::insert;
    } else {
        const Cell& cell = *(reinterpret_cast<const Cell*>(now.data()) - 1);
        redo.write = entry.write == Write::insert ? Write::erase : Write::edit;
        redo.old_check = cell.check;
        if (shape != TableShape::children) redo.position = cell.child;
    }
    table.undo(entry, frame.data.span().data() + entry.old_row);
}

void TrialRun::swap_with_store() {
    for (TableBase* table : store_.tables_) {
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
