#pragma once

#include <lockstow/sim/core/detail/journal/buffer.hpp>
#include <lockstow/sim/core/events.hpp>
#include <lockstow/sim/core/image.hpp>

// The journal is an undo log. Before a table changes a row, it adds an entry with the row's old bytes and the cause in
// force. Playing entries backwards undoes a refused command or a mispredicted frame. Reading them gives what a frame
// changed and why, and which rows need hashing. There is one `FrameRecord` for each frame of the `History`.
//
// Invariants:
// 1. Every change to a row has an entry, made before the change. A row has at most one edit entry between two
//    savepoint boundaries: its cell then holds `OpenFrame::stamp`, and every boundary makes a new stamp.
// 2. A row is clean or dirty. A clean row's hash is in its table's sum, and its cell holds all or part of that hash. A
//    dirty row adds nothing to the sum, its cell holds a stamp, and it has an entry past `OpenFrame::hashed_entries`.
// 3. Between frames every row is clean.
// 4. `JournalEntry::added` is all that the entry has done to its table's sum, so undoing it hashes nothing.
// 5. `OpenFrame::tables_hash` is the total of the tables' sums.
// 6. Entries are undone in reverse order only, and a savepoint never outlasts its frame.

namespace lockstow::detail {

enum class Write : std::uint8_t { edit, insert, erase };

/// Enough to undo one write.
struct JournalEntry {
    std::uint64_t key = 0;
    Hash added = 0;           ///< what this write added to its table's sum
    std::size_t old_row = 0;  ///< offset into `FrameRecord::data`
    std::uint32_t old_check = 0;
    std::uint32_t cause = 0;
    std::uint32_t position = 0;  ///< where a child stood among its siblings, or any other row's old `Cell::child`
    std::uint32_t earlier = 0;   ///< the table's entry to hash before this one, counting from 1
    std::uint16_t table = 0;
    Write write = Write::edit;
};

/// An entry of `FrameChanges::causes` that stands for the command at this offset in `FrameLogs::commands`.
struct CommandCause {
    std::size_t cause = 0;
    std::size_t offset = 0;
};

/// A label in `FrameRecord::data`, or a command in `FrameLogs::commands`.
struct Cause {
    static constexpr std::size_t command = SIZE_MAX;

    std::size_t offset = 0;
    std::size_t label_size = command;
};

/// The bytes of one attached object at the end of a frame.
struct ObjectCopy {
    ByteWriter buffer;
    std::size_t start = 0;
    bool hashed = false;  ///< its share is in the frame's hash

    [[nodiscard]] ByteSpan bytes() const { return buffer.span().subspan(start); }
};
using ObjectCopies = std::vector<ObjectCopy>;

struct FrameRecord {
    Buffer<JournalEntry> entries;
    Buffer<Cause> causes;  ///< cause n is at n - 1; cause 0 is the step itself
    ByteWriter data;
    FrameLogs logs;
    ObjectCopies objects;
    std::vector<FieldWrite> field_writes;
    std::vector<ByteWrite> byte_writes;
    Hash hash = 0;
    std::uint32_t prepared_for = 0;  ///< the `History`'s count of growths when this last had room made in it
    bool objects_hashed = true;
    bool fields_traced = false;

    /// Empties the record, and keeps its memory.
    LOCKSTOW_INLINE void clear() {
        entries.clear();
        causes.clear();
        data.clear();
        logs.events.clear();
        logs.commands.clear();
        logs.outcomes.clear();
        logs.result.reset();
        logs.track_hash.reset();
        if (!fields_traced) return;
        field_writes.clear();
        byte_writes.clear();
    }
};

/// The frame being written, as tables see it.
struct OpenFrame {
    static constexpr std::uint32_t dirty = 0x8000'0000U;

    FrameRecord* record = nullptr;
    std::uint32_t cause = 0;
    /// Marks the rows that are journalled since the last savepoint opened or closed.
    std::uint32_t stamp = dirty;
    /// The entries up to this count have been hashed.
    std::uint32_t hashed_entries = 0;
    Hash tables_hash = 0;
    std::uint32_t audit_turn = 0;
    bool audits_all = false;

    /// Whether the row whose entry has just been made is hashed again, to see if a write has bypassed its table. A
    /// frame does that for its first writes, and for a share of the rest that moves on from frame to frame.
    [[nodiscard]] LOCKSTOW_INLINE bool audits_write() const {
        const std::size_t entries = record->entries.size();
        return entries <= 32 || (entries + audit_turn) % 32 == 0 || audits_all;
    }
};

}  // namespace lockstow::detail
