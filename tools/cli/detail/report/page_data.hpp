#pragma once

#include <lockstow/sim/core/ids.hpp>

#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

// What the page knows of a recording: rows of named cells that change over time, and lines of a log. timeline.js reads
// what this writes. An hour's match has millions of cells and lines but few different words, so each is a few numbers.

namespace lockstow::cli::report {

/// Numbers for strings, from 0 in order of first use.
class Dictionary {
public:
    std::uint32_t number_of(std::string_view text);
    [[nodiscard]] const std::deque<std::string>& entries() const { return entries_; }
    [[nodiscard]] std::size_t bytes() const { return bytes_; }

private:
    std::deque<std::string> entries_;
    std::unordered_map<std::string_view, std::uint32_t> numbers_;  ///< of views into the entries
    std::size_t bytes_ = 0;
};

enum class LineKind : std::uint8_t { command, refusal, event, reason, input, mark };

/// Values by column. The column "" is the row's label.
using Cells = std::map<std::string, std::string>;

/// One recording's history, written in order of time.
class Timeline {
public:
    /// Two timelines that share `words` number their rows alike.
    explicit Timeline(Dictionary& words) : words_(words) {}

    /// What follows is so once `frames_run` frames have run.
    void move_to(FrameCount frames_run) { now_ = frames_run.next(); }
    /// What the cells that follow are put down to; it may be empty.
    void set_cause(std::string_view cause) { next_cause_ = cause; }
    /// Replaces all of a row's cells, and writes those that differ. The first word of `row` is its kind.
    void set_row(const std::string& row, Cells cells);
    /// The rows of a kind that have cells now, in no order.
    [[nodiscard]] std::vector<std::string> rows_of(const std::string& kind) const;
    /// `row` is the actor that the line is about, if there is one.
    void add_line(LineKind kind, const std::string& row, std::string_view text);

    /// Printable ASCII without a '<', so it can stand in a script element as it is.
    [[nodiscard]] const std::string& encoded() const& { return encoded_; }
    [[nodiscard]] std::string encoded() && { return std::move(encoded_); }

private:
    enum class Record : std::uint8_t { frames, cause, row, erased_row, line };

    void begin(Record record);
    void put(std::size_t number);
    void put_words(std::string_view text);

    Dictionary& words_;
    std::string encoded_;
    std::unordered_map<std::uint32_t, Cells> rows_;  ///< by the number of the name
    Frame now_;
    Frame written_;
    std::string cause_;
    std::string next_cause_;
};

}  // namespace lockstow::cli::report
