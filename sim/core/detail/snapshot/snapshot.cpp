#include <lockstow/sim/core/detail/snapshot/snapshot.hpp>
#include <lockstow/sim/core/wire.hpp>

#include <algorithm>

namespace lockstow::detail {

namespace {

constexpr std::size_t checksummed_from = offsetof(SnapshotHeader, size);

/// What `value` of the field `from` is as a value of the field `to`, if it can be one.
std::optional<std::uint64_t> convert_field(const FieldSchema& from, const FieldSchema& to, std::uint64_t value) {
    if (!from.choices.empty() && !to.choices.empty()) {
        if (value >= from.choices.size()) return {};
        const auto found =
            std::find(to.choices.begin(), to.choices.end(), from.choices[static_cast<std::size_t>(value)]);
        if (found == to.choices.end()) return {};
        return found - to.choices.begin();
    }
    const auto is_signed = [](const FieldSchema& field) {
        return field.kind == FieldKind::signed_integer || field.kind == FieldKind::fixed;
    };
    const auto number = static_cast<std::int64_t>(value);
    if (number < 0 && is_signed(from) != is_signed(to)) return {};
    if (from.kind == FieldKind::fixed && to.kind != FieldKind::fixed) {
        if (number % Fixed::raw_one != 0) return {};
        return number / Fixed::raw_one;
    }
    if (from.kind != FieldKind::fixed && to.kind == FieldKind::fixed) {
        if (Fixed::from_int(number).floor() != number) return {};
        return Fixed::from_int(number).raw();
    }
    return value;
}

Status migrate_rows(const TableSchema& from, const TableSchema& to, ByteSpan default_row, RowImages& rows) {
    if ((from.shape == TableShape::children) != (to.shape == TableShape::children)) {
        return Error{"it was stored with another kind of key", ErrorCode::invalid_state};
    }
    if (to.shape == TableShape::bulk && !rows.empty() && rows.rbegin()->first != rows.size() - 1) {
        return Error{"it was stored with gaps between its keys", ErrorCode::invalid_state};
    }
    std::vector<std::pair<const FieldSchema*, const FieldSchema*>> shared;
    for (const FieldSchema& field : to.fields) {
        if (const FieldSchema* old = from.field(field.name)) shared.emplace_back(old, &field);
    }
    for (auto& [key, row] : rows) {
        Bytes converted = to_bytes(default_row);
        for (const auto& [old, field] : shared) {
            const auto value = convert_field(*old, *field, old->read(row));
            if (value) field->write(converted, *value);
            if (!value || field->read(converted) != *value)
                return Error{"a stored " + field->name + " does not fit its field", ErrorCode::invalid_state};
        }
        row = std::move(converted);
    }
    return {};
}

}  // namespace

Result<SnapshotParts> open_snapshot(ByteSpan bytes) {
    ByteReader in(bytes);
    SnapshotParts parts{in.raw<SnapshotHeader>()};
    const SnapshotHeader& header = parts.header;
    if (!in.ok() || header.signature != SnapshotHeader::expected_signature)
        return Error{"this is not a snapshot", ErrorCode::bad_argument};
    if (header.version != SnapshotHeader::latest_version) {
        return Error{
            "the snapshot has format version " + std::to_string(header.version) + ", which this build does not know",
            ErrorCode::newer_format};
    }
    if (header.size < sizeof header || header.size > bytes.size())
        return Error{"the snapshot is cut short", ErrorCode::damaged};
    bytes = bytes.first(static_cast<std::size_t>(header.size));
    if (hash_bytes(bytes.subspan(checksummed_from)) != header.checksum) {
        return Error{"the snapshot is damaged: its checksum does not match", ErrorCode::damaged};
    }
    if (header.frames_run.next() > max_frames_run) {
        return Error{"the snapshot is of frame " + std::to_string(header.frames_run.value) +
                         ", and a match has at most " + std::to_string(max_frames_run.value),
                     ErrorCode::over_limit};
    }
    in = ByteReader(bytes.subspan(sizeof header));
    parts.schema = in.bytes(header.schema_size);
    parts.tables = in.bytes(header.tables_size);
    parts.objects = in.rest();
    if (!in.ok()) return Error{"the snapshot's parts do not fit in it", ErrorCode::damaged};
    return parts;
}

void close_snapshot(SnapshotHeader header, std::span<std::uint8_t> snapshot) {
    header.size = snapshot.size();
    std::memcpy(snapshot.data(), &header, sizeof header);
    header.checksum = hash_bytes(snapshot.subspan(checksummed_from));
    std::memcpy(snapshot.data(), &header, sizeof header);
}

Bytes write_objects_section(const StateImage& state) {
    if (state.objects.empty() && state.fields.empty()) return {};
    ByteWriter out;
    encode(out, state.objects);
    encode(out, state.fields);
    return to_bytes(out.span());
}

Status read_objects_section(ByteSpan section, StateImage& state) {
    if (section.empty()) return {};
    ByteReader in(section);
    decode(in, state.objects);
    decode(in, state.fields);
    if (!in.done()) return Error{"the snapshot's objects are malformed", ErrorCode::damaged};
    return {};
}

Result<StateImage> migrate(StateImage state, const Schema& schema, const std::vector<ByteSpan>& defaults) {
    std::vector<RowImages> tables(schema.size());
    for (std::size_t index = 0; index < schema.size(); ++index) {
        const auto stored = state.table_index(schema[index].name);
        if (!stored) continue;
        tables[index] = std::move(state.tables[*stored]);
        if (const Status status = migrate_rows(state.schema[*stored], schema[index], defaults[index], tables[index]);
            !status) {
            return status.error().in("table " + schema[index].name);
        }
    }
    state.schema = schema;
    state.tables = std::move(tables);
    return state;
}

}  // namespace lockstow::detail
