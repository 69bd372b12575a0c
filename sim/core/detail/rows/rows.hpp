#pragma once

#include <lockstow/sim/core/detail/rows/pages.hpp>
#include <lockstow/sim/core/detail/rows/table_base.hpp>

namespace lockstow::detail {

class RowWriter;

/// Stands before each row's bytes.
struct Cell {
    /// 31 bits of the row's hash, for the audit; while the row is unhashed, the stamp of its latest journal entry.
    std::uint32_t check;
    /// In a child table, the child's key. In any other it is the upper half of the row's hash, and `check` is then
    /// all of the lower half, so that a write need not hash the old row. With 0 here, `check` is as it says above.
    std::uint32_t child;

    static std::uint32_t check_of(Hash hash) { return static_cast<std::uint32_t>(hash) & ~OpenFrame::dirty; }
    /// The cell of a clean row that is no child.
    static Cell holding(Hash hash) {
        const auto upper = static_cast<std::uint32_t>(hash >> 32U);
        return {upper != 0 ? static_cast<std::uint32_t>(hash) : check_of(hash), upper};
    }
    [[nodiscard]] Hash whole_hash() const { return Hash{child} << 32U | check; }
    [[nodiscard]] bool has_stamp() const { return (check & OpenFrame::dirty) != 0; }
    std::uint8_t* row() { return reinterpret_cast<std::uint8_t*>(this + 1); }
    [[nodiscard]] const std::uint8_t* row() const { return reinterpret_cast<const std::uint8_t*>(this + 1); }
};

constexpr std::size_t cell_size(std::size_t row_size) { return sizeof(Cell) + (row_size + 7) / 8 * 8; }

/// Stands before one parent's cells, which lie side by side in key order.
struct Siblings {
    std::uint32_t size;
    std::uint32_t capacity;

    std::uint8_t* cells() { return reinterpret_cast<std::uint8_t*>(this + 1); }
};

/// The memory behind `Table`, `ChildTable` and `Single`, and what is done to all their rows at once. Keys are grouped
/// in pages of 32 neighbours, so that finding a row is two array lookups and a row never moves. A key's "place" in its
/// page holds its cell, or in a child table a pointer to the parent's `Siblings`.
class Rows : public TableBase {
public:
    [[nodiscard]] std::size_t size() const { return memory_.rows; }

protected:
    Rows(Store& store, TableSchema schema, ByteSpan default_row);

    /// What the page holds for a key or a parent, if anything.
    [[nodiscard]] LOCKSTOW_INLINE std::uint8_t* place(std::uint64_t key, std::size_t place_size) const {
        const Page& page = memory_.pages.find(key / Page::width);
        const auto index = static_cast<std::uint32_t>(key % Page::width);
        return ((page.used >> index) & 1U) != 0 ? page.memory + index * place_size : nullptr;
    }
    /// Null if the parent has no rows.
    [[nodiscard]] LOCKSTOW_INLINE Siblings* siblings(std::uint32_t parent) const {
        std::uint8_t* const found = place(parent, sizeof(void*));
        return found != nullptr ? siblings_in(found) : nullptr;
    }
    static Siblings*& siblings_in(std::uint8_t* place) { return *reinterpret_cast<Siblings**>(place); }

    std::uint8_t* claim_place(std::uint64_t key);
    void release_place(std::uint64_t key);
    /// Makes room for one more row of the parent, which may have none yet.
    Siblings& grow_siblings(std::uint32_t parent);
    void release_siblings(std::uint32_t parent, Siblings& group);
    void count_new_row() {
        LOCKSTOW_ASSERT(iterations_ == 0 && "collect the rows first, and insert them after for_each");
        ++memory_.rows;
    }
    void count_lost_row() {
        LOCKSTOW_ASSERT(iterations_ == 0 && "collect the keys first, and erase them after for_each");
        --memory_.rows;
    }

    [[nodiscard]] Hash hash_cell(const Cell& cell, std::uint64_t key, std::size_t size) const {
        return hasher_(id(), key, cell.row(), size);
    }
    /// The hash of a clean row, which is reported if it is not what it was.
    LOCKSTOW_INLINE Hash audit(const Cell& cell, std::uint64_t key, std::size_t size) {
        const Hash hash = hash_cell(cell, key, size);
        if (Cell::check_of(hash) != Cell::check_of(cell.check)) report_bypass(key);
        return hash;
    }

    /// Calls `visit(key, place)` for each key, or each parent, in order.
    template <class Visit>
    void for_each_place(Visit visit) const {
        for_each_place_from(0, [&](std::uint64_t key, std::uint8_t* at) {
            visit(key, at);
            return true;
        });
    }
    /// The same from `first` on, for as long as `visit` gives true.
    template <class Visit>
    void for_each_place_from(std::uint64_t first, Visit visit) const {
        const std::vector<std::uint64_t>& numbers = memory_.pages.ordered();
        for (auto number = std::lower_bound(numbers.begin(), numbers.end(), first / Page::width);
             number != numbers.end(); ++number) {
            const Page page = memory_.pages.find(*number);
            for (std::uint32_t used = page.used; used != 0; used &= used - 1) {
                const auto index = static_cast<std::uint32_t>(std::countr_zero(used));
                const std::uint64_t key = *number * Page::width + index;
                if (key >= first && !visit(key, page.memory + index * place_size_)) return;
            }
        }
    }
    /// Asserts that no row comes or goes while it lives.
    class Iteration {
    public:
        explicit Iteration(const Rows& rows) : rows_(rows) { ++rows_.iterations_; }
        ~Iteration() { --rows_.iterations_; }
        Iteration(const Iteration&) = delete;
        Iteration& operator=(const Iteration&) = delete;

    private:
        const Rows& rows_;
    };

private:
    struct Memory {
        PageDirectory pages;
        Pool page_pool;  ///< apart, so that the pages of a child table lie close together
        Pool pool;
        std::size_t rows = 0;
        std::size_t places = 0;
    };
    struct Place {
        std::uint64_t key;
        std::uint8_t* at;
    };
    struct AuditCursor {
        std::size_t slot = 0;
        std::uint32_t index = 0;
        std::uint32_t position = 0;
    };

    [[nodiscard]] Hash hash_from_scratch() const override;
    bool audit_next() override;
    void audit_all() override;
    [[nodiscard]] std::size_t memory_size() const override {
        return memory_.page_pool.memory_size() + memory_.pool.memory_size() + memory_.pages.memory_size();
    }
    [[nodiscard]] std::size_t save_size() const override;
    bool save(std::uint8_t* start, SavePosition& position, std::span<const OldRow> old,
              std::size_t stop) const override;
    Hash fill(ByteReader& in) override;
    void swap_spare() override;
    void drop_spare() override { spare_.reset(); }

    [[nodiscard]] Cell& cell_of(Siblings& group, std::uint32_t position) const {
        return *reinterpret_cast<Cell*>(group.cells() + position * cell_size_);
    }
    void save_places(std::span<const Place> places, RowWriter& writer) const;
    void save_old_place(std::span<const OldRow> old, std::uint8_t* at, RowWriter& out) const;
    [[nodiscard]] bool growing_in_bulk() const { return filling_ || open().record->entries.size() > 4096; }
    Siblings& new_siblings(std::uint32_t at_least);
    template <class Visit>
    void for_each_cell(Visit visit) const;

    Memory memory_;
    bool nested_;
    bool filling_ = false;
    std::size_t cell_size_;
    std::size_t place_size_;
    RowHasher hasher_;
    AuditCursor cursor_;
    mutable std::atomic<std::uint32_t> iterations_ = 0;
    std::unique_ptr<Memory> spare_;
};

}  // namespace lockstow::detail
