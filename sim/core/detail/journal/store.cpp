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
constexpr std::size_t ordinary_entries = 2048;
constexpr std::size_t ordinary_bytes = 65536;

/// Passes capacity on round the ring, so that one busy frame prepares all the others and steady play does not allocate.
void reserve_like(FrameRecord& next, const FrameRecord& last) {
    next.entries.reserve(std::min(last.entries.capacity(), ordinary_entries));
    next.causes.reserve(std::min(last.causes.capacity(), ordinary_entries));
    next.data.reserve(std::min(last.data.capacity(), ordinary_bytes));
    next.logs.events.reserve(std::min(last.logs.events.capacity(), ordinary_bytes));
    next.logs.commands.reserve(std::min(last.logs.commands.capacity(), ordinary_bytes));
    next.logs.outcomes.reserve(std::min(last.logs.outcomes.capacity(), ordinary_bytes));
}

/// Whether a frame that built a whole world has left memory behind that ordinary frames do not need.
bool is_oversized(const FrameRecord& record, const FrameRecord& last) {
    return record.entries.capacity() > 32 * ordinary_entries && last.entries.size() < record.entries.capacity() / 16;
}

}  // namespace

Store::Store() : schema_bytes_{0} {
    keep_history(default_history_frames);
    open_record();
}

Store::~Store() = default;

void Store::add_client(StoreClient& client) { clients_.push_back(&client); }

void Store::add_track(CommandTrack& track) {
    LOCKSTOW_ASSERT(track_ == nullptr && "a store has at most one command track");
    track_ = &track;
}

void Store::keep_history(std::uint32_t frames) {
    LOCKSTOW_ASSERT(frames <= 1U << 20U);
    history_frames_ = frames;
    if (frame_ - oldest_ > frames) oldest_ = frame_ - frames;
    // Beside the history are the open frame, and the frame before the oldest for its objects.
    std::vector<std::unique_ptr<FrameRecord>> ring(std::bit_ceil(frames + 2));
    for (std::uint32_t age = 0; !ring_.empty() && age < frame_ - oldest_ + 2; ++age) {
        const std::uint32_t frame = (frame_ - age).value;
        ring[frame & (ring.size() - 1)] = std::move(ring_[frame & (ring_.size() - 1)]);
    }
    for (auto& record : ring) {
        if (!record) record = std::make_unique<FrameRecord>();
    }
    ring_ = std::move(ring);
}

const FrameRecord& Store::ended(Frame frame) const {
    LOCKSTOW_ASSERT(frame < frame_ && (frame >= oldest_ || frame + 1 == frame_) && "this frame is not in the history");
    return record(frame);
}

const FrameLogs& Store::latest_logs() const {
    return begun_ || open_.record->logs.events.size() != 0 ? open_.record->logs : record(frame_ - 1).logs;
}

void Store::emit(EventBytes event) {
    LOCKSTOW_ASSERT(event.bytes.size() <= 0xFFFF);
    logs().events.raw(event.type);
    logs().events.raw(static_cast<std::uint16_t>(event.bytes.size()));
    logs().events.bytes(event.bytes);
}

LOCKSTOW_FLATTEN void Store::open_record() {
    FrameRecord& next = record(frame_);
    next.entries.clear();
    next.causes.clear();
    next.data.clear();
    next.logs.events.clear();
    next.logs.commands.clear();
    next.logs.outcomes.clear();
    next.logs.track_hash.reset();
    next.field_writes.clear();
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
    for (detail::TableBase* table : tables_) {
        if (table->latest_entry_ == 0) continue;
        if (table->hashed_) table->hash_written_rows();
        table->latest_entry_ = 0;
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
    if (open_.record->entries.capacity() > 32 * ordinary_entries) *open_.record = {};
    frame_ = first - 1;
    open_record();
    open_.record->objects.clear();
    open_.record->hash = open_.tables_hash + capture_objects(open_.record->objects);
    frame_ = oldest_ = audited_ = first;
    open_record();
    if (tracing_) traced_fields_ = object_fields();
}

Hash Store::end_frame() {
    LOCKSTOW_ASSERT(savepoints_ == 0 && "a savepoint cannot outlast its frame");
    LOCKSTOW_ASSERT(frame_.value < last_frame && "a match has run for too long");
    for (StoreClient* client : clients_) client->frame_ending();
    FrameRecord& ending = *open_.record;
    if (!ending.entries.empty()) close_journal();
    ending.hash = open_.tables_hash;
    if (!objects_.empty()) {
        if (tracing_) trace_fields();
        ending.objects.clear();
        ending.hash += capture_objects(ending.objects, history_frames_ != 0);
    }
    if (track_ != nullptr) {
        if (const std::optional<Hash> own = track_->frame_hash(); own && *own != ending.hash)
            ending.logs.track_hash = own;
    }
    // A frame that is run again after a rewind has had its audit, and its record is in place.
    const bool first_run = frame_ >= audited_;
    if (first_run) audit_some();

    ++frame_;
    if (frame_ - oldest_ > history_frames_) ++oldest_;
    // Reusing the record that has just left the history keeps the fewest of them in the cache.
    const std::size_t mask = ring_.size() - 1;
    if (first_run) std::swap(ring_[frame_.value & mask], ring_[(frame_ - (history_frames_ + 2)).value & mask]);
    FrameRecord& next = record(frame_);
    if (is_oversized(next, ending)) next = {};
    if (next.entries.capacity() < ending.entries.capacity() || !ending.entries.empty()) reserve_like(next, ending);
    open_record();
    return ending.hash;
}

Hash Store::hash() {
    hash_written_rows();
    if (objects_.empty()) return open_.tables_hash;
    open_.record->objects.clear();
    return open_.tables_hash + capture_objects(open_.record->objects, false);
}

Hash Store::hash_from_scratch() const {
    ByteWriter scratch;
    Hash total = capture_objects(scratch, false);
    for (const detail::TableBase* table : tables_) {
        if (table->schema_.role == TableRole::state) total += table->hash_from_scratch();
    }
    return total;
}

bool Store::rewind(Frame frame) {
    LOCKSTOW_ASSERT(savepoints_ == 0);
    if (frame < oldest_ || frame > frame_) return false;
    for (FrameRecord* last = open_.record;; last = &record(frame_)) {
        if (!last->entries.empty()) undo(*last, 0);
        if (frame_ == frame) break;
        frame_ = frame_ - 1;
    }
    open_record();
    if (objects_.empty()) return true;
    restore_objects(record(frame_ - 1).objects.span());
    if (tracing_) traced_fields_ = object_fields();
    return true;
}

void Store::audit_some() {
    audited_ = frame_ + 1;
    for (int step = 0; step < audit_steps_per_frame && !tables_.empty(); ++step) {
        detail::TableBase& table = *tables_[audit_table_];
        if (table.hashed_ && table.audit_next()) continue;
        if (++audit_table_ == tables_.size()) audit_table_ = 0;
    }
}

const std::optional<AuditFault>& Store::audit_all() {
    hash_written_rows();
    for (detail::TableBase* table : tables_) {
        if (table->hashed_) table->audit_all();
    }
    return audit_fault_;
}

std::size_t Store::memory_size() const {
    std::size_t size = 0;
    for (const detail::TableBase* table : tables_) size += table->memory_size();
    for (const auto& frame : ring_) {
        size += frame->entries.capacity() * sizeof(detail::JournalEntry) +
                frame->causes.capacity() * sizeof(detail::Cause) + frame->data.capacity() + frame->objects.capacity() +
                frame->logs.events.capacity() + frame->logs.commands.capacity() + frame->logs.outcomes.capacity();
    }
    return size;
}

void detail::StoreAccess::stop_hashing(Store& store) {
    store.hash_written_rows();
    for (TableBase* table : store.tables_) table->hashed_ = false;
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
}

}  // namespace lockstow
