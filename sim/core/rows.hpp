#pragma once

#include <lockstow/sim/core/pages.hpp>
#include <lockstow/sim/core/table_base.hpp>

namespace lockstow::detail {

/// Stands before each row's bytes.
struct Cell {
    /// 31 bits of the row's hash, for the audit; while the row is unhashed, the stamp of its latest journal entry.
    std::uint32_t check;
    std::uint32_t child;

    std::uint8_t* row() { return reinterpret_cast<std::uint8_t*>(this + 1); }
    [[nodiscard]] const std::uint8_t* row() const { return reinterpret_cast<const std::uint8_t*>(this + 1); }
};

constexpr std::size_t cell_size(std::size_t row_size) { return sizeof(Cell) + (row_size + 7) / 8 * 8; }

/// One parent's cells, side by side in key order.
struct Siblings {
    std::uint8_t* cells = nullptr;
    std::uint32_t size = 0;
    std::uint32_t size_class = 0;
};

/// The storage behind `Table`, `ChildTable` and `Single`. A page holds cells, or in a child table `Siblings`.
class Rows : public TableBase {
public:
    [[nodiscard]] std::size_t size() const { return memory_.rows; }

protected:
    Rows(Store& store, TableSchema schema, ByteSpan default_row);

    /// What the page holds for a key or a parent, if anything.
    [[nodiscard]] std::uint8_t* place(std::uint64_t key, std::size_t place_size) const {
        const Page& page = memory_.pages.find(key / Page::width);
        const auto index = static_cast<std::uint32_t>(key % Page::width);
        return ((page.used >> index) & 1U) != 0 ? page.memory + index * place_size : nullptr;
    }
    [[nodiscard]] Siblings siblings(std::uint32_t parent) const {
        const std::uint8_t* const found = place(parent, sizeof(Siblings));
        return found != nullptr ? *reinterpret_cast<const Siblings*>(found) : Siblings{};
    }
    [[nodiscard]] Cell* find_cell(std::uint64_t key, std::uint32_t position = 0) const;

    /// Journals the cell, once for each savepoint, before it is written.
    void touch(Cell& cell, std::uint64_t key, std::uint32_t position) {
        if (cell.check != open().stamp) journal(Write::edit, cell, key, position);
    }
    Cell& insert_row(std::uint64_t key, const void* row);
    bool erase_row(std::uint64_t key);

    /// Calls `visit(key, place)` for each key, or each parent, in order.
    template <class Visit>
    void for_each_place(Visit visit) const {
        for (const std::uint64_t number : memory_.pages.ordered()) {
            const Page page = memory_.pages.find(number);
            for (std::uint32_t used = page.used; used != 0; used &= used - 1) {
                const auto index = static_cast<std::uint32_t>(std::countr_zero(used));
                visit(number * Page::width + index, page.memory + index * place_size_);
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
        Pool pool;
        std::size_t rows = 0;
        std::size_t places = 0;
    };
    struct AuditCursor {
        std::size_t slot = 0;
        std::uint32_t index = 0;
        std::uint32_t position = 0;
    };

    void seal(JournalEntry& entry) override;
    void undo(const JournalEntry& entry, const std::uint8_t* old) override;
    [[nodiscard]] Hash hash_from_scratch() const override;
    bool audit_next() override;
    void audit_all() override;
    [[nodiscard]] ByteSpan current(std::uint64_t key) const override;
    [[nodiscard]] std::size_t memory_size() const override {
        return memory_.pool.memory_size() + memory_.pages.memory_size();
    }
    [[nodiscard]] std::size_t save_size() const override;
    std::uint8_t* save(std::uint8_t* out) const override;
    Hash fill(ByteReader& in) override;
    void swap_spare() override;
    void drop_spare() override { spare_.reset(); }

    void journal(Write write, Cell& cell, std::uint64_t key, std::uint32_t position);
    [[nodiscard]] Hash hash_cell(const Cell& cell, std::uint64_t key) const {
        return hasher_(id(), key, cell.row(), row_size());
    }
    Hash mark_clean(Cell& cell, std::uint64_t key) const;
    Hash audit(const Cell& cell, std::uint64_t key);
    [[nodiscard]] Cell& cell_at(const Siblings& group, std::uint32_t position) const {
        return *reinterpret_cast<Cell*>(group.cells + position * cell_size_);
    }
    [[nodiscard]] std::uint32_t lower_bound(const Siblings& group, std::uint32_t child) const;
    std::uint8_t* claim_place(std::uint64_t key);
    void release_place(std::uint64_t key);
    void reserve(Siblings& group, std::uint32_t size);
    Cell& add_cell(std::uint64_t key, std::uint32_t& position);
    void remove_cell(Cell& cell, std::uint64_t key);
    template <class Visit>
    void for_each_cell(Visit visit) const;

    Memory memory_;
    bool nested_;
    std::size_t cell_size_;
    std::size_t place_size_;
    RowHasher hasher_;
    AuditCursor cursor_;
    mutable std::uint32_t iterations_ = 0;
    std::unique_ptr<Memory> spare_;
};

}  // namespace lockstow::detail
