#pragma once

#include <lockstow/cli/detail/report/packer.hpp>
#include <lockstow/sim/core/detail/rows/hash.hpp>
#include <lockstow/sim/core/ids.hpp>

#include <map>
#include <optional>

// What the page knows of a recording: tables of text that change over time, the lines of a log, and the hashes.
// timeline.js reads what this writes.

namespace lockstow::cli::report {

/// An event or a reason belongs to the line before it. `timers` and `game` head events that no command caused.
enum class LineKind : std::uint8_t { command, refusal, event, reason, input, mark, timers, game };

/// A `state` table is part of the recorded state: its column 0 is what the paths of a row's fields begin with. A `page`
/// table holds something else that the page shows.
enum class TableUse : std::uint8_t { state, page };

/// One recording's history, written in order of time.
class Timeline {
public:
    /// What follows is so once `frames_run` frames have run.
    void move_to(FrameCount frames_run) { now_ = frames_run.next(); }
    /// What the cells that follow are put down to; it may be empty.
    void set_cause(std::string_view cause);
    /// Gives the table's number.
    std::uint32_t add_table(TableUse use, std::string_view name, const std::vector<std::string>& columns);

    /// Makes the row if it is new. Give a row's cells one after another, so that they share one record.
    void set_cell(std::uint32_t table, std::uint64_t key, std::size_t column, std::string_view text);
    void erase_row(std::uint32_t table, std::uint64_t key);
    /// `actor` is the id of the one that the line is about, or 0.
    void add_line(LineKind kind, std::uint32_t actor, std::string_view text);
    void set_hash(Hash hash);

    [[nodiscard]] std::uint64_t unpacked_bytes() const { return packer_.unpacked_bytes(); }
    /// The records and the hashes, each in base 64, with a space between them.
    [[nodiscard]] std::string finish() &&;

private:
    enum class Record : std::uint8_t { end, frames, cause, table, row, erased_row, line, hash };
    struct OpenRow {
        std::uint32_t table = 0;
        std::uint64_t key = 0;
        std::uint32_t columns_passed = 0;
    };

    void begin(Record record);
    void put_record(Record record);
    void begin_row(Record record, std::uint32_t table, std::uint64_t key);

    Packer packer_;
    Bytes hashes_;
    std::optional<Hash> hash_;
    std::optional<OpenRow> open_row_;
    std::vector<bool> has_causes_;  ///< by table
    Frame now_;
    Frame written_;
    std::string cause_;
    bool cause_written_ = true;
    Record last_record_ = Record::end;
    std::uint32_t last_table_ = 0;
    LineKind last_line_ = LineKind::command;
};

/// A table that is given whole rows, and writes the cells that changed.
class PageTable {
public:
    using Cells = std::vector<std::string>;
    using Rows = std::map<std::uint32_t, Cells>;

    PageTable(Timeline& out, std::string_view name, const Cells& columns)
        : out_(out), table_(out.add_table(TableUse::page, name, columns)) {}

    /// No cells erase the row.
    void set(std::uint32_t parent, std::uint32_t child, Cells cells);
    /// Replaces all of one parent's rows.
    void set_all(std::uint32_t parent, const Rows& rows);

private:
    Timeline& out_;
    std::uint32_t table_;
    std::unordered_map<std::uint32_t, Rows> parents_;
};

}  // namespace lockstow::cli::report
