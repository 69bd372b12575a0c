#pragma once

#include <lockstow/sim/core/image.hpp>

// The bytes of a snapshot: a header, the schema, each table's rows in schema order, then the attached objects.

namespace lockstow::detail {

struct SnapshotHeader {
    static constexpr std::array<char, 4> expected_signature{'L', 'S', 'S', 'N'};
    static constexpr std::uint32_t latest_version = 1;

    std::array<char, 4> signature = expected_signature;
    std::uint32_t version = latest_version;
    Hash checksum = 0;       ///< of all that follows it
    std::uint64_t size = 0;  ///< of the whole
    Hash hash = 0;
    std::uint64_t tables_size = 0;
    std::uint32_t schema_size = 0;
    Frame frames_run;
};

struct SnapshotParts {
    SnapshotHeader header;
    ByteSpan schema;
    ByteSpan tables;
    ByteSpan objects;  ///< empty, or each object's bytes by name and then all their fields
};

/// Checks the header and the checksum, and ignores bytes after the end.
Result<SnapshotParts> open_snapshot(ByteSpan bytes);
/// Writes the header at the start of `snapshot`, whose other parts are in place.
void close_snapshot(SnapshotHeader header, std::span<std::uint8_t> snapshot);

Bytes write_objects_section(const StateImage& state);
Status read_objects_section(ByteSpan section, StateImage& state);

/// Calls `visit(key, row)` for each of one table's rows, and fails the reader unless the keys ascend and fit.
template <class Visit>
void read_rows(ByteReader& in, const TableSchema& table, Visit visit) {
    const auto fits = [](std::uint64_t key, unsigned size) { return size == 8 || key >> (size * 8) == 0; };
    const auto places = in.raw<std::uint32_t>();
    std::uint64_t last = 0;
    for (std::uint32_t place = 0; place < places && in.ok(); ++place) {
        std::uint64_t key = place;
        if (table.shape != TableShape::bulk) {
            key = table.shape == TableShape::children ? in.raw<std::uint32_t>() : in.raw<std::uint64_t>();
        }
        if ((place > 0 && key <= last) || !fits(key, table.key_size)) in.fail();
        if (table.shape == TableShape::single && key != 0) in.fail();
        last = key;
        if (table.shape != TableShape::children) {
            const ByteSpan row = in.bytes(table.row_size);
            if (in.ok()) visit(key, row);
            continue;
        }
        const std::size_t stride = sizeof(std::uint32_t) + table.row_size;
        const ByteSpan rows = in.bytes(std::uint64_t{in.raw<std::uint32_t>()} * stride);
        std::int64_t last_child = -1;
        for (std::size_t at = 0; at < rows.size(); at += stride) {
            std::uint32_t child = 0;
            std::memcpy(&child, &rows[at], sizeof child);
            if (child <= last_child) return in.fail();
            last_child = child;
            visit(key << 32U | child, rows.subspan(at + sizeof child, table.row_size));
        }
        if (rows.empty() || !fits(static_cast<std::uint64_t>(last_child), table.child_size)) in.fail();
    }
}

/// The same state in another layout, matched by table and field name. `defaults` has a row for each table.
Result<StateImage> migrate(StateImage state, const Schema& schema, const std::vector<ByteSpan>& defaults);

}  // namespace lockstow::detail
