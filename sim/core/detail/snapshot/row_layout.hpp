#pragma once

#include <lockstow/sim/core/detail/rows/schema.hpp>

// How one table's rows lie in a snapshot. Nothing else knows it. A table is a count of groups (u32), then the groups in
// key order:
//
//     single, keyed   a key (u64) and one row
//     children        a parent (u32), a count of rows (u32), and for each a child (u32) and the row
//     bulk            one row, whose key is its position

namespace lockstow::detail {

/// The size of a table with so many rows. `parents` matters only to a child table.
constexpr std::uint64_t saved_table_size(TableShape shape, std::size_t row_size, std::uint64_t rows,
                                         std::uint64_t parents) {
    constexpr std::uint64_t count = sizeof(std::uint32_t);
    if (shape == TableShape::bulk) return count + rows * row_size;
    if (shape != TableShape::children) return count + rows * (sizeof(std::uint64_t) + row_size);
    return count + parents * (sizeof(std::uint32_t) + count) + rows * (sizeof(std::uint32_t) + row_size);
}

/// The most that one more row adds to any table, besides its own bytes.
inline constexpr std::uint64_t most_row_overhead =
    saved_table_size(TableShape::children, 0, 1, 1) - saved_table_size(TableShape::children, 0, 0, 0);

/// Rows are short, and a few word moves beat a call to memcpy.
LOCKSTOW_INLINE void copy_row(std::uint8_t* to, const std::uint8_t* from, std::size_t size) {
    if (size % 8 != 0 || size > 32) {
        std::memcpy(to, from, size);
        return;
    }
    std::memcpy(to, from, 8);
    std::memcpy(to + size - 8, from + size - 8, 8);
    if (size > 16) std::memcpy(to + 8, from + 8, 16);
}

/// Writes a table's rows, which come in key order, into memory that has room for them. The table is whole after each
/// `finish`, and a later writer can go on from there with another parent.
class RowWriter {
public:
    /// Goes on from the first `size` bytes at `start`, or begins a table if that is 0.
    RowWriter(const TableSchema& table, std::uint8_t* start, std::size_t size = 0)
        : shape_(table.shape), row_size_(table.row_size), start_(start), out_(start + std::max(size, sizeof groups_)) {
        if (size != 0) std::memcpy(&groups_, start, sizeof groups_);
    }

    LOCKSTOW_INLINE void add(std::uint64_t key, const std::uint8_t* row) {
        if (shape_ == TableShape::children) {
            if (children_ == 0 || parent_ != parent_of(key)) begin_parent(parent_of(key));
            ++children_;
            put(child_of(key));
        } else {
            ++groups_;
            if (shape_ != TableShape::bulk) put(key);
        }
        copy_row(out_, row, row_size_);
        out_ += row_size_;
    }
    /// Many of a bulk table's rows at once.
    void add_bulk(ByteSpan rows) {
        groups_ += static_cast<std::uint32_t>(rows.size() / row_size_);
        out_ = std::copy(rows.begin(), rows.end(), out_);
    }

    [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(out_ - start_); }
    /// Fills in the counts, and gives the table's size.
    std::size_t finish() {
        end_parent();
        std::memcpy(start_, &groups_, sizeof groups_);
        return size();
    }

private:
    template <class T>
    LOCKSTOW_INLINE void put(T value) {
        std::memcpy(out_, &value, sizeof value);
        out_ += sizeof value;
    }
    LOCKSTOW_INLINE void begin_parent(std::uint32_t parent) {
        end_parent();
        ++groups_;
        put(parent_ = parent);
        children_count_ = out_;
        put(children_ = 0);
    }
    LOCKSTOW_INLINE void end_parent() {
        if (children_ != 0) std::memcpy(children_count_, &children_, sizeof children_);
    }

    TableShape shape_;
    std::size_t row_size_;
    std::uint8_t* start_;
    std::uint8_t* out_;
    std::uint8_t* children_count_ = nullptr;
    std::uint32_t groups_ = 0;
    std::uint32_t parent_ = 0;
    std::uint32_t children_ = 0;
};

/// The rows of one key, or of one parent, in a snapshot.
struct SavedGroup {
    std::uint64_t key = 0;  ///< or the parent
    std::uint32_t rows = 1;
    const std::uint8_t* bytes = nullptr;

    /// Calls `visit(child, row)` for each of a parent's rows.
    template <class Visit>
    LOCKSTOW_INLINE void for_each_child(std::size_t row_size, Visit visit) const {
        const std::uint8_t* from = bytes;
        for (std::uint32_t index = 0; index < rows; ++index, from += sizeof(std::uint32_t) + row_size) {
            std::uint32_t child = 0;
            std::memcpy(&child, from, sizeof child);
            visit(child, from + sizeof child);
        }
    }
};

/// The group that comes after `index` others of its table. The reader fails if it is cut short.
LOCKSTOW_INLINE SavedGroup read_group(ByteReader& in, const TableSchema& table, std::uint32_t index) {
    SavedGroup group{index};
    std::uint64_t size = table.row_size;
    if (table.shape == TableShape::children) {
        group.key = in.raw<std::uint32_t>();
        group.rows = in.raw<std::uint32_t>();
        size = group.rows * (sizeof(std::uint32_t) + size);
    } else if (table.shape != TableShape::bulk) {
        group.key = in.raw<std::uint64_t>();
    }
    group.bytes = in.bytes(size).data();
    return group;
}

/// Calls `visit(group)` for each of a table's groups that lies within the reader. It does not check the keys.
template <class Visit>
LOCKSTOW_INLINE void read_groups(ByteReader& in, const TableSchema& table, Visit visit) {
    const auto groups = in.raw<std::uint32_t>();
    for (std::uint32_t index = 0; index < groups && in.ok(); ++index) {
        const SavedGroup group = read_group(in, table, index);
        if (in.ok()) visit(group);
    }
}

/// All of a bulk table's rows at once.
inline ByteSpan read_bulk(ByteReader& in, const TableSchema& table) {
    return in.bytes(std::uint64_t{in.raw<std::uint32_t>()} * table.row_size);
}

/// Calls `visit(key, row)` for each of a table's rows, and fails the reader unless the keys ascend and fit.
template <class Visit>
void read_rows(ByteReader& in, const TableSchema& table, Visit visit) {
    const auto fits = [](std::uint64_t key, unsigned size) { return size == 8 || key >> (size * 8) == 0; };
    std::optional<std::uint64_t> last;
    read_groups(in, table, [&](const SavedGroup& group) {
        if ((last && group.key <= *last) || !fits(group.key, table.key_size) || group.rows == 0 ||
            (table.shape == TableShape::single && group.key != 0)) {
            return in.fail();
        }
        last = group.key;
        if (table.shape != TableShape::children) return visit(group.key, ByteSpan(group.bytes, table.row_size));
        std::int64_t last_child = -1;
        group.for_each_child(table.row_size, [&](std::uint32_t child, const std::uint8_t* row) {
            if (child <= last_child || !fits(child, table.child_size)) in.fail();
            last_child = child;
            if (in.ok()) visit(group.key << 32U | child, ByteSpan(row, table.row_size));
        });
    });
}

}  // namespace lockstow::detail
