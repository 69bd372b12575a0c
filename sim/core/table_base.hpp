#pragma once

#include <lockstow/sim/core/store.hpp>

namespace lockstow::detail {

/// What a store needs of any table.
class TableBase {
public:
    virtual ~TableBase() = default;
    TableBase(const TableBase&) = delete;
    TableBase& operator=(const TableBase&) = delete;

    [[nodiscard]] const TableSchema& schema() const { return schema_; }
    /// This table's share of the state's hash, as of the last `Store::hash` or `end_frame`.
    [[nodiscard]] Hash sum() const { return sum_; }

protected:
    TableBase(Store& store, TableSchema schema, ByteSpan default_row);

    JournalEntry& add_entry(Write write, std::uint64_t key) {
        JournalEntry& entry = open_.record->entries.emplace_back();
        entry.key = key;
        entry.cause = open_.cause;
        entry.table = number_;
        entry.write = write;
        return entry;
    }
    void add_to_sum(Hash hash) {
        sum_ += hash;
        open_.tables_hash += hash;
    }
    void report_bypass(std::uint64_t key);
    [[nodiscard]] OpenFrame& open() const { return open_; }
    [[nodiscard]] Hash id() const { return id_; }
    [[nodiscard]] bool hashed() const { return hashed_; }
    [[nodiscard]] std::size_t row_size() const { return schema_.row_size; }

private:
    friend class lockstow::Store;

    /// Hashes what `entry` wrote, unless a later entry has.
    virtual void seal(JournalEntry& entry) = 0;
    virtual void undo(const JournalEntry& entry, const std::uint8_t* old) = 0;
    [[nodiscard]] virtual Hash hash_from_scratch() const = 0;
    /// Checks the next clean row, or all of them; false when it has gone round.
    virtual bool audit_next() = 0;
    virtual void audit_all() = 0;
    /// The row's bytes; for a bulk table all rows' bytes.
    [[nodiscard]] virtual ByteSpan current(std::uint64_t key) const = 0;

    [[nodiscard]] virtual std::size_t memory_size() const = 0;
    [[nodiscard]] virtual std::size_t save_size() const = 0;
    virtual std::uint8_t* save(std::uint8_t* out) const = 0;
    /// Replaces the rows with those at `in`, whose structure has been checked, and returns their sum.
    virtual Hash fill(ByteReader& in) = 0;
    /// Exchanges the rows with a spare set, which is empty at first, so that a failed load can be taken back.
    virtual void swap_spare() = 0;
    virtual void drop_spare() = 0;

    Store& store_;
    OpenFrame& open_;
    Hash id_;
    Hash sum_ = 0;
    std::uint16_t number_;
    std::optional<std::uint32_t> schema_index_;
    bool hashed_;
    TableSchema schema_;
    Bytes default_row_;
};

}  // namespace lockstow::detail
