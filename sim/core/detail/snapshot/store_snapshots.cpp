#include <lockstow/sim/core/detail/rows/table_base.hpp>
#include <lockstow/sim/core/detail/snapshot/snapshot.hpp>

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

Bytes Store::objects_section() const {
    if (objects_.empty()) return {};
    StateImage state{.fields = object_fields()};
    for (const Attached& attached : objects_) {
        ByteWriter out;
        attached.object->save(out);
        state.objects[attached.name] = to_bytes(out.span());
    }
    return detail::write_objects_section(state);
}

std::size_t Store::tables_save_size() const {
    std::size_t size = 0;
    for (const detail::TableBase* table : tables_) size += table->schema_index_ ? table->save_size() : 0;
    return size;
}

std::size_t Store::save_size() const {
    return sizeof(SnapshotHeader) + schema_bytes_.size() + tables_save_size() + objects_section().size();
}

std::size_t Store::save(std::span<std::uint8_t> buffer) const {
    const Bytes objects = objects_section();
    // Bringing the hash up to date changes no state.
    const SnapshotHeader header{.hash = const_cast<Store*>(this)->hash(),
                                .tables_size = tables_save_size(),
                                .schema_size = static_cast<std::uint32_t>(schema_bytes_.size()),
                                .frames_run = FrameCount::before(frame_)};
    const std::size_t size = sizeof header + schema_bytes_.size() + tables_save_size() + objects.size();
    if (size > buffer.size()) return 0;
    std::uint8_t* out = std::copy(schema_bytes_.begin(), schema_bytes_.end(), buffer.data() + sizeof header);
    for (const detail::TableBase* table : tables_) {
        if (!table->schema_index_) continue;
        detail::SavePosition position;
        table->save(out, position, {}, SIZE_MAX);
        out += position.size;
    }
    std::copy(objects.begin(), objects.end(), out);
    detail::close_snapshot(header, buffer.first(size));
    return size;
}

Bytes Store::save() const {
    Bytes snapshot(save_size());
    LOCKSTOW_ASSERT(save(snapshot) == snapshot.size() && "an object must save the same bytes twice running");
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
    open_record();
    fill_tables(parts->tables);
    frame_ = parts->header.frames_run.next();
    for (auto client = clients_.rbegin(); client != clients_.rend(); ++client) (*client)->rebuild_indexes();
    start(frame_);
    return {};
}

Status Store::load(ByteSpan snapshot) {
    LOCKSTOW_ASSERT(savepoints_ == 0);
    const auto parts = detail::open_snapshot(snapshot);
    if (!parts) return parts.error();
    if (!same_bytes(parts->schema, schema_bytes_)) {
        auto stored = StateImage::from_snapshot(snapshot);
        if (!stored) return stored.error();
        std::vector<ByteSpan> defaults;
        for (const detail::TableBase* table : tables_) {
            if (table->schema_index_) defaults.emplace_back(table->default_row_);
        }
        const auto migrated = detail::migrate(std::move(*stored), schema_, defaults);
        if (!migrated) return migrated.error();
        return load(migrated->to_snapshot());
    }
    if (Status status = check_stored_tables(parts->tables, schema_, true); !status) return status;
    StateImage objects;
    if (Status status = detail::read_objects_section(parts->objects, objects); !status) return status;
    return load_checked(*parts, objects);
}

Status Store::load_checked(const detail::SnapshotParts& parts, const StateImage& objects) {
    hash_written_rows();
    ByteWriter old_objects;
    capture_objects(old_objects);
    std::vector<std::pair<Hash, std::uint32_t>> old_tables;
    for (detail::TableBase* table : tables_) {
        old_tables.emplace_back(table->sum_, table->latest_entry_);
        table->swap_spare();
    }
    const Frame old_frame = std::exchange(frame_, parts.header.frames_run.next());
    // What the clients write goes into a record of its own, so that a failure leaves the journal as it was.
    detail::FrameRecord loading;
    const detail::OpenFrame old_open = std::exchange(open_, {.record = &loading});

    fill_tables(parts.tables);
    Status status = load_objects(objects);
    // The last to join is checked first, so that a game can rely on the World inside it.
    for (auto client = clients_.rbegin(); status && client != clients_.rend(); ++client) {
        status = (*client)->validate();
        if (status) (*client)->rebuild_indexes();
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
        restore_objects(old_objects.span());
    }
    for (detail::TableBase* table : tables_) table->drop_spare();
    return status;
}

}  // namespace lockstow
