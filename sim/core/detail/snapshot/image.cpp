#include <lockstow/sim/core/detail/merge_maps.hpp>
#include <lockstow/sim/core/detail/objects/object_fields.hpp>
#include <lockstow/sim/core/detail/snapshot/snapshot.hpp>
#include <lockstow/sim/core/detail/snapshot/stored_objects.hpp>
#include <lockstow/sim/core/wire.hpp>

#include <algorithm>

namespace lockstow {

namespace {

void write_row_images(ByteWriter& out, const TableSchema& table, const RowImages& rows) {
    const std::size_t start = out.size();
    const std::uint64_t most = detail::saved_table_size(table.shape, table.row_size, rows.size(), rows.size());
    detail::RowWriter writer(table, out.extend(static_cast<std::size_t>(most)));
    for (const auto& [key, row] : rows) {
        LOCKSTOW_ASSERT(row.size() == table.row_size);
        writer.add(key, row.data());
    }
    out.truncate(start + writer.finish());
}

template <class Map, class Value>
void set_or_erase(Map& map, const typename Map::key_type& key, const Value* value) {
    if (value != nullptr) {
        map[key] = *value;
    } else {
        map.erase(key);
    }
}

/// Calls `visit(object, offset, size replaced, new bytes)` for each write to an object that the state has.
template <class Visit>
void for_each_byte_write(const StateImage& state, const FrameChanges& changes, bool forward, Visit visit) {
    for (std::size_t i = 0; i < changes.objects.size() && state.object_bytes_known; ++i) {
        const ByteWrite& write = changes.objects[forward ? i : changes.objects.size() - 1 - i];
        if (!state.objects.contains(write.object)) continue;
        visit(write.object, std::size_t{write.offset}, (forward ? write.before : write.after).size(),
              forward ? write.after : write.before);
    }
}

bool changes_fit(const StateImage& state, const FrameChanges& changes, bool forward) {
    for (const RowWrite& write : changes.rows) {
        const Bytes& row = forward ? write.after : write.before;
        if (write.table >= state.schema.size() || (!row.empty() && row.size() != state.schema[write.table].row_size))
            return false;
    }
    bool fit = true;
    std::map<std::string_view, std::size_t> sizes;
    for_each_byte_write(state, changes, forward,
                        [&](const std::string& object, std::size_t offset, std::size_t replaced, const Bytes& bytes) {
                            std::size_t& size =
                                sizes.try_emplace(object, state.objects.at(object).size()).first->second;
                            fit = fit && offset <= size && replaced <= size - offset;
                            size += bytes.size() - replaced;
                        });
    return fit;
}

void play_byte_writes(StateImage& state, const FrameChanges& changes, bool forward) {
    if (!changes.has_object_bytes && !state.objects.empty()) state.object_bytes_known = false;
    for_each_byte_write(state, changes, forward,
                        [&](const std::string& object, std::size_t offset, std::size_t replaced, const Bytes& bytes) {
                            Bytes& whole = state.objects[object];
                            auto at = whole.begin() + static_cast<std::ptrdiff_t>(offset);
                            if (replaced == bytes.size()) {
                                std::copy(bytes.begin(), bytes.end(), at);
                            } else {
                                at = whole.erase(at, at + static_cast<std::ptrdiff_t>(replaced));
                                whole.insert(at, bytes.begin(), bytes.end());
                            }
                            const auto layout = state.layouts.find(object);
                            if (layout != state.layouts.end() && !layout->second.fixed) layout->second.nodes.clear();
                        });
}

Status play_changes(StateImage& state, const FrameChanges& changes, bool forward) {
    if (!changes_fit(state, changes, forward)) {
        return Error{"a change in frame " + std::to_string(changes.frame.value) + " does not fit the schema",
                     ErrorCode::damaged};
    }
    play_byte_writes(state, changes, forward);
    for (std::size_t i = 0; i < changes.rows.size(); ++i) {
        const RowWrite& write = changes.rows[forward ? i : changes.rows.size() - 1 - i];
        const Bytes& row = forward ? write.after : write.before;
        set_or_erase(state.tables[write.table], write.key, row.empty() ? nullptr : &row);
    }
    for (std::size_t i = 0; i < changes.fields.size(); ++i) {
        const FieldWrite& write = changes.fields[forward ? i : changes.fields.size() - 1 - i];
        const std::optional<std::string>& value = forward ? write.after : write.before;
        set_or_erase(state.fields, write.path, value ? &*value : nullptr);
    }
    state.frames_run = forward ? FrameCount::after(changes.frame) : FrameCount::before(changes.frame);
    return {};
}

}  // namespace

void append_field_writes(const FieldValues& before, const FieldValues& after, std::uint32_t cause,
                         std::vector<FieldWrite>& writes) {
    merge_maps(before, after, [&](const std::string& path, const std::string* was, const std::string* is) {
        if (was != nullptr && is != nullptr && *was == *is) return;
        FieldWrite& write = writes.emplace_back(FieldWrite{.path = path, .cause = cause});
        if (was != nullptr) write.before = *was;
        if (is != nullptr) write.after = *is;
    });
}

Result<StateImage> StateImage::from_snapshot(ByteSpan snapshot) { return detail::read_image(snapshot, SIZE_MAX); }

Bytes StateImage::to_snapshot() const {
    detail::SnapshotHeader header{.hash = hash, .frames_run = frames_run};
    ByteWriter out;
    out.raw(header);
    encode(out, schema);
    header.schema_size = static_cast<std::uint32_t>(out.size() - sizeof header);
    for (std::size_t index = 0; index < schema.size(); ++index) write_row_images(out, schema[index], tables[index]);
    header.tables_size = out.size() - sizeof header - header.schema_size;
    detail::StoredObjects::of(*this).write(out);
    detail::close_snapshot(header, {out.data(), out.size()});
    return to_bytes(out.span());
}

Status StateImage::apply(const FrameChanges& changes) { return play_changes(*this, changes, true); }

Status StateImage::undo(const FrameChanges& changes) { return play_changes(*this, changes, false); }

std::vector<ByteRange> StateImage::unnamed_bytes(const std::string& object) const {
    const auto bytes = objects.find(object);
    if (bytes == objects.end() || bytes->second.empty()) return {};
    const auto layout = layouts.find(object);
    if (layout == layouts.end()) return {{0, bytes->second.size()}};
    return detail::unnamed_ranges(layout->second, bytes->second);
}

FieldValues StateImage::fields_of(const std::string& object) const { return detail::fields_inside(object, fields); }

std::optional<std::size_t> StateImage::table_index(std::string_view name) const {
    const auto found =
        std::find_if(schema.begin(), schema.end(), [&](const auto& table) { return table.name == name; });
    if (found == schema.end()) return {};
    return static_cast<std::size_t>(found - schema.begin());
}

std::optional<std::uint64_t> StateImage::read(std::string_view table, std::uint64_t key, std::string_view field) const {
    const auto index = table_index(table);
    if (!index) return {};
    const auto row = tables[*index].find(key);
    const FieldSchema* const found = schema[*index].field(field);
    if (row == tables[*index].end() || found == nullptr) return {};
    return found->read(row->second);
}

}  // namespace lockstow
