#include <lockstow/sim/core/detail/rows/table_base.hpp>
#include <lockstow/sim/core/detail/snapshot/gradual_save.hpp>
#include <lockstow/sim/core/detail/snapshot/snapshot.hpp>
#include <lockstow/sim/core/detail/snapshot/stored_objects.hpp>

#include <algorithm>
#include <tuple>

namespace lockstow {

namespace {

using detail::SnapshotHeader;

/// Checks every table's structure and, if `values`, that bools and enums hold values that they can.
Status check_stored_tables(ByteSpan tables, const Schema& schema, bool values) {
    ByteReader in(tables);
    for (const TableSchema& table : schema) {
        std::vector<const FieldSchema*> limited;
        for (const FieldSchema& field : table.fields) {
            if (values && (field.kind == FieldKind::boolean || !field.choices.empty())) limited.push_back(&field);
        }
        const FieldSchema* bad = nullptr;
        detail::read_rows(in, table, [&](std::uint64_t /*key*/, ByteSpan row) {
            for (const FieldSchema* field : limited) {
                if (field->read(row) >= (field->choices.empty() ? 2 : field->choices.size())) bad = field;
            }
        });
        if (!in.ok()) return Error{"the snapshot's table " + table.name + " is malformed", ErrorCode::damaged};
        if (bad != nullptr)
            return Error{"the snapshot has an impossible " + bad->name + " in table " + table.name,
                         ErrorCode::invalid_state};
    }
    if (!in.done()) return Error{"the snapshot has more rows than tables", ErrorCode::damaged};
    return {};
}

}  // namespace

// A save is const to its caller: bringing the hash up to date changes no state, and nor does a copy of the objects.
Hash Store::save_objects(SaveFor purpose, ByteWriter& out) const {
    const Hash hash = const_cast<Store*>(this)->hash();
    if (!objects_.empty()) objects_.stored(open_.record->objects, purpose).write(out);
    return hash;
}

std::size_t Store::tables_save_size() const {
    std::size_t size = 0;
    for (const detail::TableBase* table : tables_) size += table->schema_index_ ? table->save_size() : 0;
    return size;
}

std::size_t Store::size_without_objects() const {
    return sizeof(SnapshotHeader) + schema_bytes_.size() + tables_save_size();
}

std::size_t Store::save_size(SaveFor purpose) const {
    ByteWriter objects;
    if (!objects_.empty()) save_objects(purpose, objects);
    return size_without_objects() + objects.size();
}

std::uint8_t* Store::write_tables(std::uint8_t* out) const {
    for (const detail::TableBase* table : tables_) {
        if (!table->schema_index_) continue;
        detail::SavePosition position;
        table->save(out, position, {}, SIZE_MAX);
        out += position.size;
    }
    return out;
}

void Store::write_snapshot(Hash hash, ByteSpan objects, std::span<std::uint8_t> snapshot) const {
    std::uint8_t* const out =
        std::copy(schema_bytes_.begin(), schema_bytes_.end(), snapshot.data() + sizeof(SnapshotHeader));
    std::copy(objects.begin(), objects.end(), write_tables(out));
    detail::close_snapshot({.hash = hash,
                            .tables_size = tables_save_size(),
                            .schema_size = static_cast<std::uint32_t>(schema_bytes_.size()),
                            .frames_run = FrameCount::before(frame_)},
                           snapshot);
}

std::size_t Store::save(std::span<std::uint8_t> buffer, SaveFor purpose) const {
    ByteWriter objects;
    const Hash hash = save_objects(purpose, objects);
    const std::size_t size = size_without_objects() + objects.size();
    if (size > buffer.size()) return 0;
    write_snapshot(hash, objects.span(), buffer.first(size));
    return size;
}

Bytes Store::save(SaveFor purpose) const {
    ByteWriter objects;
    const Hash hash = save_objects(purpose, objects);
    Bytes snapshot(size_without_objects() + objects.size());
    write_snapshot(hash, objects.span(), snapshot);
    return snapshot;
}

Bytes Store::save(FrameCount frames_run, SaveFor purpose) {
    if (frames_run.next() == frame_) return save(purpose);
    Bytes snapshot;
    detail::GradualSave whole(*this, purpose);
    LOCKSTOW_ASSERT(whole.begin(frames_run, snapshot) && "this frame is not in the history");
    snapshot.resize(whole.finish(snapshot));
    return snapshot;
}

void Store::fill_tables(ByteSpan rows) {
    ByteReader in(rows);
    open_.tables_hash = 0;
    for (detail::TableBase* table : tables_) {
        ByteReader nothing({});
        table->sum_ = table->fill(table->schema_index_ ? in : nothing);
        table->latest_entry_ = 0;
        open_.tables_hash += table->sum_;
    }
}

Status Store::restore(ByteSpan snapshot) {
    LOCKSTOW_ASSERT(savepoints_ == 0);
    if (!objects_.empty()) return load(snapshot);
    const auto parts = detail::open_snapshot(snapshot);
    if (!parts) return parts.error();
    if (!same_bytes(parts->schema, schema_bytes_)) return load(snapshot);
    if (Status status = check_stored_tables(parts->tables, schema_, false); !status) return status;
    open_.record->clear();
    open_.hashed_entries = 0;
    fill_tables(parts->tables);
    frame_ = parts->header.frames_run.next();
    for (auto client = clients_.rbegin(); client != clients_.rend(); ++client) (*client)->rebuild_indexes();
    start(frame_);
    return {};
}

Status Store::load(ByteSpan snapshot, const LoadOptions& options) {
    LOCKSTOW_ASSERT(savepoints_ == 0);
    auto parts = detail::open_snapshot(snapshot);
    if (!parts) return parts.error();
    const auto objects = detail::StoredObjects::read(parts->objects, parts->header.version);
    if (!objects) return objects.error();

    detail::Migration migration{earlier_names_};
    Bytes migrated_tables;
    if (!same_bytes(parts->schema, schema_bytes_)) {
        auto stored = detail::read_tables(*parts);
        if (!stored) return stored.error();
        std::vector<ByteSpan> defaults;
        for (const detail::TableBase* table : tables_) {
            if (table->schema_index_) defaults.emplace_back(table->default_row_);
        }
        const auto migrated = detail::migrate_tables(std::move(*stored), schema_, defaults, migration);
        if (!migrated) return migrated.error();
        migrated_tables = migrated->to_snapshot();
        parts->tables = detail::open_snapshot(migrated_tables)->tables;
    }
    if (Status status = check_stored_tables(parts->tables, schema_, true); !status) return status;
    return load_checked(*parts, *objects, migration, options);
}

Status Store::adapt_to_clients(const LoadOptions& options, bool& changed) {
    for (auto client = clients_.rbegin(); client != clients_.rend(); ++client) {
        if (Status adapted = (*client)->adapt(options, changed); !adapted) return adapted;
    }
    if (!changed) return {};
    // Loading the result afresh leaves nothing of the clients' work in the indexes or the journal.
    Bytes rows(tables_save_size());
    write_tables(rows.data());
    open_.record->clear();
    open_.hashed_entries = 0;
    fill_tables(rows);
    return {};
}

Status Store::load_checked(const detail::SnapshotParts& parts, const detail::StoredObjects& objects,
                           detail::Migration& migration, const LoadOptions& options) {
    hash_written_rows();
    detail::ObjectCopies& old_objects = open_.record->objects;
    objects_.capture(old_objects);
    std::vector<std::pair<Hash, std::uint32_t>> old_tables;
    for (detail::TableBase* table : tables_) {
        old_tables.emplace_back(table->sum_, table->latest_entry_);
        table->swap_spare();
    }
    const Frame old_frame = std::exchange(frame_, parts.header.frames_run.next());
    // What the clients write goes into a record of its own, so that a failure leaves the journal as it was.
    detail::FrameRecord loading;
    const detail::OpenFrame old_open = std::exchange(open_, {.record = &loading, .audits_all = open_.audits_all});

    fill_tables(parts.tables);
    Status status = objects_.load(objects, migration);
    if (status) status = migration.conclude(options);
    bool adapted = false;
    if (status) status = adapt_to_clients(options, adapted);
    // The last to join is checked first, so that a game can rely on the World inside it.
    for (auto client = clients_.rbegin(); status && client != clients_.rend(); ++client) {
        status = (*client)->validate();
        if (status) (*client)->rebuild_indexes();
    }
    if (status && objects.hash_is_exact && migration.same_layout && !options.allow_loss && !adapted &&
        hash() != parts.header.hash) {
        status = Error{
            "the loaded state does not have the stored hash: an object does not load all that it saved, or "
            "another build saved it",
            ErrorCode::mismatch};
    }
    if (status) {
        start(frame_);
        audit_fault_.reset();
    } else {
        for (detail::TableBase* table : tables_) {
            table->swap_spare();
            std::tie(table->sum_, table->latest_entry_) = old_tables[table->number_];
        }
        open_ = old_open;
        frame_ = old_frame;
        objects_.restore(old_objects);
    }
    for (detail::TableBase* table : tables_) table->drop_spare();
    return status;
}

}  // namespace lockstow
