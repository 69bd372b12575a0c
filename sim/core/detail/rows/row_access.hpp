#pragma once

#include <lockstow/sim/core/detail/rows/rows.hpp>

namespace lockstow::detail {

/// Finds, journals, hashes and restores single rows. Every write runs through here, so it is compiled for each size of
/// row, and apart for child tables, whose key is the parent's above the child's. A `RowSize` of 0 takes the size from
/// the schema.
template <std::size_t RowSize, bool Nested>
class RowAccess : public Rows {
protected:
    using Rows::Rows;

    /// Null if there is no such row. `position` is where to look first among its siblings.
    [[nodiscard]] LOCKSTOW_INLINE Cell* find_cell(std::uint64_t key, std::uint32_t position = 0) const {
        if constexpr (Nested) {
            Siblings* const group = siblings(parent_of(key));
            if (group == nullptr) return nullptr;
            if (position < group->size && cell_at(*group, position).child == child_of(key))
                return &cell_at(*group, position);
            return search(*group, child_of(key));
        } else {
            return reinterpret_cast<Cell*>(place(key, stride()));
        }
    }

    /// The row must exist.
    [[nodiscard]] LOCKSTOW_INLINE Cell& existing_cell(std::uint64_t key) const {
        Cell* const cell = find_cell(key);
        if (cell == nullptr) [[unlikely]] {
            misuse(key, "the table has no such row; `find` says whether it has");
        }
        return *cell;
    }

    /// Journals the cell, once for each savepoint, before it is written.
    LOCKSTOW_INLINE void touch(Cell& cell, std::uint64_t key, std::uint32_t position) {
        if (cell.check != open().stamp || holds_hash(cell)) journal(Write::edit, cell, key, position);
    }

    /// The row is taken by value, since it may be a copy of a sibling that is about to move.
    template <class Row>
    Cell& insert_row(std::uint64_t key, const Row row) {
        std::uint32_t position = 0;
        Cell& cell = add_cell(key, position);
        add_entry(Write::insert, key, position);
        std::memcpy(cell.row(), &row, row_bytes());
        if (hashed()) cell.check = open().stamp;
        return cell;
    }

    /// False if there is no such row.
    bool erase_row(std::uint64_t key, std::uint32_t position = 0) {
        Cell* const cell = find_cell(key, position);
        if (cell == nullptr) return false;
        journal(Write::erase, *cell, key, position);
        remove_cell(*cell, key);
        return true;
    }

private:
    [[nodiscard]] LOCKSTOW_INLINE std::size_t row_bytes() const { return RowSize != 0 ? RowSize : row_size(); }
    [[nodiscard]] LOCKSTOW_INLINE std::size_t stride() const { return cell_size(row_bytes()); }

    static bool holds_hash(const Cell& cell) { return !Nested && cell.child != 0; }
    static bool is_dirty(const Cell& cell) { return cell.has_stamp() && !holds_hash(cell); }

    [[nodiscard]] Cell& cell_at(Siblings& group, std::uint32_t position) const {
        return *reinterpret_cast<Cell*>(group.cells() + position * stride());
    }

    /// The last position whose child is not above this one, or else the first.
    [[nodiscard]] std::uint32_t floor_position(Siblings& group, std::uint32_t child) const {
        std::uint32_t first = 0;
        for (std::uint32_t size = group.size; size > 1; size -= size / 2) {
            first += cell_at(group, first + size / 2).child <= child ? size / 2 : 0;
        }
        return first;
    }

    LOCKSTOW_NOINLINE Cell* search(Siblings& group, std::uint32_t child) const {
        Cell& cell = cell_at(group, floor_position(group, child));
        return cell.child == child ? &cell : nullptr;
    }

    LOCKSTOW_NOINLINE void journal(Write write, Cell& cell, std::uint64_t key, std::uint32_t position) {
        ByteWriter& data = open().record->data;
        JournalEntry& entry = add_entry(write, key, Nested ? position : cell.child);
        entry.old_row = data.size();
        entry.old_check = cell.check;
        std::memcpy(data.extend(row_bytes()), cell.row(), row_bytes());
        if (!hashed()) return;
        if (!is_dirty(cell)) {
            entry.added = 0 - (holds_hash(cell) && !open().audits_write() ? cell.whole_hash() : old_hash(cell, key));
            add_to_sum(entry.added);
        }
        cell.check = open().stamp;
        if (!Nested) cell.child = 0;
    }

    /// What the sum holds for a clean row.
    LOCKSTOW_INLINE Hash old_hash(const Cell& cell, std::uint64_t key) {
        const Hash found = audit(cell, key, row_bytes());
        return holds_hash(cell) ? cell.whole_hash() : found;
    }

    LOCKSTOW_INLINE Cell& add_cell(std::uint64_t key, std::uint32_t& position) {
        count_new_row();
        if constexpr (Nested) {
            Siblings* group = siblings(parent_of(key));
            if (group == nullptr || group->size == group->capacity) group = &grow_siblings(parent_of(key));
            position = group->size;
            if (position != 0 && cell_at(*group, position - 1).child >= child_of(key)) {
                position = floor_position(*group, child_of(key));
                if (cell_at(*group, position).child == child_of(key)) misuse(key, "the table has this row already");
                if (cell_at(*group, position).child < child_of(key)) ++position;
                std::uint8_t* const at = group->cells() + position * stride();
                std::memmove(at + stride(), at, (group->size - position) * stride());
            }
            ++group->size;
            return *new (group->cells() + position * stride()) Cell{0, child_of(key)};
        } else {
            return *new (claim_place(key)) Cell{};
        }
    }

    LOCKSTOW_INLINE void remove_cell(Cell& cell, std::uint64_t key) {
        count_lost_row();
        if constexpr (Nested) {
            Siblings& group = *siblings(parent_of(key));
            auto* const at = reinterpret_cast<std::uint8_t*>(&cell);
            const std::uint8_t* const end = group.cells() + --group.size * stride();
            if (at != end) std::memmove(at, at + stride(), static_cast<std::size_t>(end - at));
            if (group.size == 0) release_siblings(parent_of(key), group);
        } else {
            release_place(key);
        }
    }

    void hash_written_rows() final {
        hash_entries([&](const JournalEntry& entry) -> Hash {
            Cell* const cell = find_cell(entry.key, entry.position);
            if (cell == nullptr || !is_dirty(*cell)) return 0;
            const Hash hash = hash_cell(*cell, entry.key, row_bytes());
            *cell = Nested ? Cell{Cell::check_of(hash), cell->child} : Cell::holding(hash);
            return hash;
        });
    }

    void undo(const JournalEntry& entry, const std::uint8_t* old) final {
        std::uint32_t position = entry.position;
        Cell& cell = entry.write == Write::erase ? add_cell(entry.key, position) : *find_cell(entry.key, position);
        if (entry.write == Write::insert) return remove_cell(cell, entry.key);
        cell.check = entry.old_check;
        if (!Nested) cell.child = entry.position;
        std::memcpy(cell.row(), old, row_bytes());
    }

    [[nodiscard]] ByteSpan current(std::uint64_t key) const final {
        const Cell* const cell = find_cell(key);
        return cell != nullptr ? ByteSpan(cell->row(), row_bytes()) : ByteSpan();
    }
};

}  // namespace lockstow::detail
