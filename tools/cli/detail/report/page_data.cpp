#include <lockstow/cli/detail/report/page_data.hpp>
#include <lockstow/sim/core/detail/merge_maps.hpp>

#include <algorithm>
#include <utility>

namespace lockstow::cli::report {

std::uint32_t Dictionary::number_of(std::string_view text) {
    if (const auto known = numbers_.find(text); known != numbers_.end()) return known->second;
    const auto number = static_cast<std::uint32_t>(entries_.size());
    numbers_.emplace(entries_.emplace_back(text), number);
    bytes_ += text.size();
    return number;
}

// Five bits to a character, lowest first: from '?' where more follow, and from '_' for the last.
void Timeline::put(std::size_t number) {
    for (; number >= 32; number /= 32) encoded_ += static_cast<char>('?' + number % 32);
    encoded_ += static_cast<char>('_' + number);
}

void Timeline::put_words(std::string_view text) {
    put(static_cast<std::size_t>(std::count(text.begin(), text.end(), ' ')) + 1);
    for (std::size_t start = 0; start <= text.size();) {
        const std::size_t end = std::min(text.find(' ', start), text.size());
        put(words_.number_of(text.substr(start, end - start)));
        start = end + 1;
    }
}

void Timeline::begin(Record record) {
    if (now_ > written_) {
        put(static_cast<std::size_t>(Record::frames));
        put(now_ - std::exchange(written_, now_));
    }
    if (record != Record::line && cause_ != next_cause_) {
        put(static_cast<std::size_t>(Record::cause));
        put_words(cause_ = next_cause_);
    }
    put(static_cast<std::size_t>(record));
}

void Timeline::set_row(const std::string& row, Cells cells) {
    const std::uint32_t number = words_.number_of(row);
    if (cells.empty()) {
        if (rows_.erase(number) == 0) return;
        begin(Record::erased_row);
        return put(number);
    }
    Cells& held = rows_[number];
    bool begun = false;
    merge_maps(held, cells, [&](const std::string& column, const std::string* was, const std::string* is) {
        if (was != nullptr && is != nullptr && *was == *is) return;
        if (!std::exchange(begun, true)) {
            begin(Record::row);
            put(number);
        }
        // No column ends the row, and no words erase a cell.
        put(std::size_t{words_.number_of(column)} + 1);
        is != nullptr ? put_words(*is) : put(0);
    });
    if (begun) put(0);
    held = std::move(cells);
}

std::vector<std::string> Timeline::rows_of(const std::string& kind) const {
    const std::string prefix = kind + ' ';
    std::vector<std::string> rows;
    for (const auto& row : rows_) {
        if (const std::string& name = words_.entries()[row.first]; name.starts_with(prefix)) rows.push_back(name);
    }
    return rows;
}

void Timeline::add_line(LineKind kind, const std::string& row, std::string_view text) {
    begin(Record::line);
    put(static_cast<std::size_t>(kind));
    put(words_.number_of(row));
    put_words(text);
}

}  // namespace lockstow::cli::report
