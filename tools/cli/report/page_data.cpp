#include <lockstow/cli/report/page_data.hpp>
#include <lockstow/sim/core/merge_maps.hpp>

#include <algorithm>
#include <utility>

namespace lockstow::cli::report {

std::uint32_t Dictionary::number_of(std::string_view text) {
    const auto [entry, is_new] = numbers_.try_emplace(std::string(text), static_cast<std::uint32_t>(entries_.size()));
    if (is_new) {
        entries_.emplace_back(text);
        bytes_ += text.size();
    }
    return entry->second;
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
    Cells& held = rows_[row];
    merge_maps(held, cells, [&](const std::string& column, const std::string* was, const std::string* is) {
        if (was != nullptr && is != nullptr && *was == *is) return;
        begin(is != nullptr ? Record::cell : Record::erased_cell);
        put(words_.number_of(row));
        put(words_.number_of(column));
        if (is != nullptr) put_words(*is);
    });
    held = std::move(cells);
    if (held.empty()) rows_.erase(row);
}

std::vector<std::string> Timeline::rows_of(const std::string& kind) const {
    const std::string prefix = kind + ' ';
    std::vector<std::string> rows;
    for (auto row = rows_.lower_bound(prefix); row != rows_.end() && row->first.starts_with(prefix); ++row) {
        rows.push_back(row->first);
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
