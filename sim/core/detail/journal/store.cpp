#include <lockstow/sim/core/detail/journal/store_access.hpp>
#include <lockstow/sim/core/detail/rows/table_base.hpp>
#include <lockstow/sim/core/store.hpp>

#include <algorithm>

namespace lockstow {

namespace {

using detail::FrameRecord;

/// Leaves room for a deadline far ahead.
constexpr std::uint32_t last_frame = 4'100'000'000;
constexpr int audit_steps_per_frame = 2;

}  // namespace

Store::Store() : schema_bytes_{0} {
    keep_history(default_history_frames);
    open_record(history_[frame_]);
}

Store::~Store() = default;

void Store::attach(std::string name, Object& object) { objects_.add(std::move(name), object); }

void Store::attach(std::string name, std::unique_ptr<Object> object) {
    Object& attached = *object;
    objects_.add(std::move(name), attached, std::move(object));
}

void Store::add_earlier_name(std::string_view path, std::string earlier) {
    earlier_names_.add(path, std::move(earlier));
}

void Store::add_client(StoreClient& client) {
    clients_.push_back(&client);
    frame_clients_.push_back(&client);
}

void Store::add_track(CommandTrack& track) {
    LOCKSTOW_ASSERT(track_ == nullptr && "a store has at most one command track");
    track_ = &track;
}

void Store::keep_history(std::uint32_t frames) {
    LOCKSTOW_ASSERT(frames <= 1U << 20U);
    history_.set_limit(frames);
}

FrameRecord& Store::ended(Frame frame) const {
    LOCKSTOW_ASSERT(frame < frame_ && (frame >= oldest_frame() || frame + 1 == frame_) &&
                    "this frame is not in the history");
    return history_[frame];
}

Hash Store::hash_after(FrameCount frames_run) const {
    FrameRecord& record = history_[frames_run.last()];
    if (!std::exchange(record.objects_hashed, true)) record.hash += objects_.hash_rest(record.objects);
    return record.hash;
}

std::size_t Store::written_bytes(Frame frame) const {
    std::size_t size = ended(frame).data.size();
    for (const detail::ObjectCopy& copy : ended(frame).objects) size += copy.bytes().size();
    return size;
}

const FrameLogs& Store::latest_logs() const {
    return begun_ || open_.record->logs.events.size() != 0 ? open_.record->logs : history_[frame_ - 1].logs;
}

void Store::emit(EventBytes event) {
    LOCKSTOW_ASSERT(event.bytes.size() <= 0xFFFF);
    logs().events.raw(event.type);
    logs().events.raw(static_cast<std::uint16_t>(event.bytes.size()));
    logs().events.bytes(event.bytes);
}

LOCKSTOW_INLINE void Store::open_record(FrameRecord& next) {
    next.fields_traced = tracing_;
    open_.record = &next;
    open_.cause = 0;
    open_.hashed_entries = 0;
    open_.stamp = detail::OpenFrame::dirty;
    begun_ = false;
}

void Store::hash_written_rows() {
    const auto entries = static_cast<std::uint32_t>(open_.record->entries.size());
    if (entries == open_.hashed_entries) return;
    for (detail::TableBase* table : tables_) {
        if (table->latest_entry_ > open_.hashed_entries && table->hashed_) table->hash_written_rows();
    }
    open_.hashed_entries = entries;
}

void Store::close_journal() {
    const auto close = [](detail::TableBase& table) {
        if (table.latest_entry_ == 0) return;
        if (table.hashed_) table.hash_written_rows();
        table.latest_entry_ = 0;
    };
    if (const auto& entries = open_.record->entries; entries.size() < tables_.size()) {
        for (const detail::JournalEntry& entry : entries) close(*tables_[entry.table]);
    } else {
        for (detail::TableBase* table : tables_) close(*table);
    }
}

void Store::undo(FrameRecord& frame, std::size_t entries) {
    for (std::size_t index = frame.entries.size(); index-- > entries;) {
        const detail::JournalEntry& entry = frame.entries[index];
        detail::TableBase& table = *tables_[entry.table];
        table.undo(entry, frame.data.data() + entry.old_row);
        table.add_to_sum(0 - entry.added);
        table.latest_entry_ = entry.earlier;
    }
    frame.entries.truncate(entries);
    // A row whose hash has been taken back is left to an earlier entry again.
    if (entries < open_.hashed_entries) open_.hashed_entries = 0;
}

void Store::start(Frame first) {
    LOCKSTOW_ASSERT(savepoints_ == 0);
    close_journal();
    history_.restart(first);
    frame_ = audited_ = first;
    FrameRecord& before = history_[first - 1];
    before.hash = open_.tables_hash + objects_.capture(before.objects);
    before.objects_hashed = objects_.empty();
    open_record(history_[first]);
    if (tracing_) traced_ = objects_.views(before.objects, true);
}

void Store::start_as_made() {
    start(frame_);
    made_ = {frame_, hash_after(FrameCount::before(frame_))};
}

bool Store::is_as_made() { return made_ && made_->first == frame_ && made_->second == hash(); }

LOCKSTOW_INLINE void Store::close_frame() {
    LOCKSTOW_ASSERT(savepoints_ == 0 && "a savepoint cannot outlast its frame");
    LOCKSTOW_ASSERT(frame_.value < last_frame && "a match has run for too long");
    for (StoreClient* client : frame_clients_) client->frame_ending();
    FrameRecord& ending = *open_.record;
    if (!ending.entries.empty()) close_journal();
    ending.hash = open_.tables_hash;
    ending.objects_hashed = objects_.empty();
    if (!objects_.empty()) {
        if (tracing_) trace_fields();
        ending.hash += objects_.capture(ending.objects);
    }
    if (track_ != nullptr && (!ending.entries.empty() || ending.logs.outcomes.size() != 0)) {
        const std::optional<Hash> own = track_->frame_hash();
        if (own && (*own != ending.hash || !objects_.empty())) ending.logs.track_hash = own;
    }
    // A frame that is run again after a rewind has had its audit.
    if (frame_ >= audited_) audit_some();
    ++frame_;
    open_record(history_.open_next());
}

void Store::end_predicted_frame() { close_frame(); }

LOCKSTOW_FLATTEN Hash Store::end_frame() {
    const FrameRecord& ending = *open_.record;
    close_frame();
    return objects_.empty() ? ending.hash : hash_after(FrameCount::before(frame_));
}

void Store::abandon_frame() {
    // A store that was never started has no copy of its objects to go back to.
    if (savepoints_ == 0 && history_[frame_ - 1].objects.size() == objects_.size()) rewind(frame_);
}

Hash Store::hash() {
    hash_written_rows();
    return open_.tables_hash + (objects_.empty() ? 0 : objects_.hash(open_.record->objects));
}

Hash Store::hash_from_scratch() const {
    detail::ObjectCopies scratch;
    Hash total = objects_.hash(scratch);
    for (const detail::TableBase* table : tables_) {
        if (table->schema_.role == TableRole::state) total += table->hash_from_scratch();
    }
    return total;
}

bool Store::rewind(Frame frame) {
    LOCKSTOW_ASSERT(savepoints_ == 0);
    if (frame < oldest_frame() || frame > frame_) return false;
    for (;; frame_ = frame_ - 1) {
        if (FrameRecord& last = history_[frame_]; !last.entries.empty()) undo(last, 0);
        if (frame_ == frame) break;
        history_.drop_newest();
    }
    history_[frame_].clear();
    open_record(history_[frame_]);
    if (objects_.empty()) return true;
    objects_.restore(history_[frame_ - 1].objects);
    if (tracing_) traced_ = objects_.views(history_[frame_ - 1].objects, true);
    return true;
}

void Store::audit_some() {
    audited_ = frame_ + 1;
    ++open_.audit_turn;
    for (int step = 0; step < audit_steps_per_frame && !tables_.empty(); ++step) {
        detail::TableBase& table = *tables_[audit_table_];
        if (table.hashed_ && table.audit_next()) continue;
        if (++audit_table_ == tables_.size()) audit_table_ = 0;
    }
}

const std::optional<AuditFault>& Store::audit_all() {
    open_.audits_all = true;
    hash_written_rows();
    for (detail::TableBase* table : tables_) {
        if (table->hashed_) table->audit_all();
    }
    return audit_fault_;
}

std::size_t Store::memory_size() const {
    std::size_t size = 0;
    for (const detail::TableBase* table : tables_) size += table->memory_size();
    return size + history_.memory_size();
}

void detail::StoreAccess::stop_hashing(Store& store) {
    store.hash_written_rows();
    for (TableBase* table : store.tables_) table->hashed_ = false;
}

ByteSpan detail::StoreAccess::default_row(const Store& store, const TableSchema& table) {
    for (const TableBase* own : store.tables_) {
        if (own->schema_ == table) return own->default_row_;
    }
    return {};
}

void Savepoint::undo() {
    FrameRecord& frame = *store_.open_.record;
    store_.undo(frame, entries_);
    store_.begun_ = begun_;
    frame.causes.truncate(causes_);
    frame.data.truncate(data_);
    frame.logs.events.truncate(events_);
    frame.logs.commands.truncate(commands_);
    frame.logs.outcomes.truncate(outcomes_);
    for (FieldWrite& write : frame.field_writes) {
        if (write.cause > causes_) write.cause = store_.open_.cause;
    }
    for (ByteWrite& write : frame.byte_writes) {
        if (write.cause > causes_) write.cause = store_.open_.cause;
    }
}

}  // namespace lockstow
