#pragma once

#include <lockstow/sim/core/store.hpp>

namespace lockstow::detail {

/// What an entry found: a row's bytes, all of a bulk table's, or none where the row was absent.
ByteSpan bytes_before(const FrameRecord& frame, const JournalEntry& entry, const TableSchema& table);

/// A row as it was before some frames.
struct OldRow {
    std::uint64_t key = 0;
    std::size_t order = 0;  ///< of its entry in the journal
    ByteSpan bytes;
};

/// How far the saving of a table has come.
struct SavePosition {
    std::size_t size = 0;
    std::uint64_t next_place = 0;  ///< the first key, or parent, that is still to be saved
};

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

    LOCKSTOW_INLINE JournalEntry& add_entry(Write write, std::uint64_t key, std::uint32_t position = 0) {
        Buffer<JournalEntry>& entries = open_.record->entries;
        JournalEntry& entry = entries.push();
        entry = {.key = key,
                 .cause = open_.cause,
                 .position = position,
                 .earlier = latest_entry_,
                 .table = number_,
                 .write = write};
        if (write != Write::erase) latest_entry_ = static_cast<std::uint32_t>(entries.size());
        return entry;
    }
    /// Adds `hash(entry)` to the sum for each of this frame's edits and inserts. It goes backwards, so that a row's
    /// hash belongs to its last entry, and undoing that entry takes it out of the sum.
    template <class Hasher>
    void hash_entries(Hasher hash) {
        Hash total = 0;
        JournalEntry* const entries = open_.record->entries.begin();
        for (std::uint32_t number = latest_entry_; number > open_.hashed_entries;
             number = entries[number - 1].earlier) {
            const Hash added = hash(entries[number - 1]);
            entries[number - 1].added += added;
            total += added;
        }
        add_to_sum(total);
    }
    void add_to_sum(Hash hash) {
        sum_ += hash;
        open_.tables_hash += hash;
    }
    void report_bypass(std::uint64_t key);
    /// Fails an assertion that names the table and the key.
    [[noreturn]] void misuse(std::uint64_t key, const char* mistake) const;
    [[nodiscard]] OpenFrame& open() const { return open_; }
    [[nodiscard]] Hash id() const { return id_; }
    [[nodiscard]] bool hashed() const { return hashed_; }
    [[nodiscard]] std::size_t row_size() const { return schema_.row_size; }

private:
    friend class lockstow::Store;
    friend class GradualSave;
    friend class StoreAccess;
    friend class TrialRun;

    /// Hashes what this frame has written.
    virtual void hash_written_rows() = 0;
    virtual void undo(const JournalEntry& entry, const std::uint8_t* old) = 0;
    [[nodiscard]] virtual Hash hash_from_scratch() const = 0;
    /// Checks the next clean row, or all of them; false when it has gone round.
    virtual bool audit_next() = 0;
    virtual void audit_all() = 0;
    /// The row's bytes; for a bulk table all rows' bytes.
    [[nodiscard]] virtual ByteSpan current(std::uint64_t key) const = 0;

    [[nodiscard]] virtual std::size_t memory_size() const = 0;
    [[nodiscard]] virtual std::size_t save_size() const = 0;
    /// Goes on saving the table at `start`, with the `old` rows, in key order, in place of its own. True once it is
    /// whole; false if it has stopped on reaching `stop` bytes.
    virtual bool save(std::uint8_t* start, SavePosition& position, std::span<const OldRow> old,
                      std::size_t stop) const = 0;
    /// Replaces the rows with those at `in`, whose structure has been checked, and returns their sum.
    virtual Hash fill(ByteReader& in) = 0;
    /// Exchanges the rows with a spare set, which is empty at first, so that a failed load can be taken back.
    virtual void swap_spare() = 0;
    virtual void drop_spare() = 0;

    Store& store_;
    OpenFrame& open_;
    Hash id_;
    Hash sum_ = 0;
    std::uint32_t latest_entry_ = 0;  ///< the latest to hash in the open frame, counting from 1
    std::uint16_t number_;
    std::optional<std::uint32_t> schema_index_;
    bool hashed_;
    TableSchema schema_;
    Bytes default_row_;
};

}  // namespace lockstow::detail
