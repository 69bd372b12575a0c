#include <lockstow/cli/detail/report/timeline.hpp>

#include <utility>

namespace lockstow::cli::report {
namespace {

/// The contexts of the values. timeline.js has the same list.
enum class About : std::uint8_t {
    record = 3,
    frames,
    cause,
    schema,
    table,
    parent,
    child,
    column,
    cell,
    kind,
    actor,
    line
};

template <class Case = std::uint32_t>
constexpr Context about(About what, Case which = {}) {
    return within(static_cast<Context>(what), static_cast<std::uint32_t>(which));
}

void append_base64(const Bytes& bytes, std::string& out) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::uint32_t bits = 0;
    std::uint32_t count = 0;
    for (const std::uint8_t byte : bytes) {
        bits = bits << 8U | byte;
        for (count += 8; count >= 6; count -= 6) out += digits[bits >> (count - 6) & 63U];
    }
    if (count != 0) out += digits[bits << (6 - count) & 63U];
}

}  // namespace

void Timeline::put_record(Record record) {
    packer_.put_choice(about(About::record, std::exchange(last_record_, record)), static_cast<std::uint32_t>(record));
}

void Timeline::begin(Record record) {
    if (open_row_) packer_.put_choice(within(about(About::column, open_row_->table), open_row_->columns_passed), 0);
    open_row_.reset();
    if (now_ > written_) {
        put_record(Record::frames);
        packer_.put_choice(about(About::frames), now_ - std::exchange(written_, now_));
    }
    put_record(record);
}

void Timeline::set_cause(std::string_view cause) {
    if (cause == cause_) return;
    cause_ = cause;
    cause_written_ = false;
}

std::uint32_t Timeline::add_table(TableUse use, std::string_view name, const std::vector<std::string>& columns) {
    begin(Record::table);
    packer_.put_choice(about(About::schema), static_cast<std::uint32_t>(use));
    packer_.put_text(about(About::schema), name);
    packer_.put_choice(about(About::schema), static_cast<std::uint32_t>(columns.size()));
    for (const std::string& column : columns) packer_.put_text(about(About::schema), column);
    has_causes_.push_back(use == TableUse::state);
    return static_cast<std::uint32_t>(has_causes_.size() - 1);
}

void Timeline::begin_row(Record record, std::uint32_t table, std::uint64_t key) {
    if (has_causes_[table] && !std::exchange(cause_written_, true)) {
        begin(Record::cause);
        packer_.put_text(about(About::cause), cause_);
    }
    begin(record);
    packer_.put_choice(about(About::table, std::exchange(last_table_, table)), table);
    packer_.put_number(about(About::parent, table), static_cast<std::uint32_t>(key >> 32U));
    packer_.put_number(about(About::child, table), static_cast<std::uint32_t>(key));
}

void Timeline::set_cell(std::uint32_t table, std::uint64_t key, std::size_t column, std::string_view text) {
    const bool continues = open_row_ && open_row_->table == table && open_row_->key == key && now_ == written_ &&
                           (cause_written_ || !has_causes_[table]);
    if (!continues) begin_row(Record::row, table, key);
    const std::uint32_t passed = continues && open_row_ ? open_row_->columns_passed : 0;
    // Columns count from 1 here, since 0 ends the row.
    const auto number = static_cast<std::uint32_t>(column + 1);
    packer_.put_choice(within(about(About::column, table), passed), number);
    packer_.put_text(within(about(About::cell, table), number), text);
    open_row_ = OpenRow{table, key, number};
}

void Timeline::erase_row(std::uint32_t table, std::uint64_t key) { begin_row(Record::erased_row, table, key); }

void Timeline::add_line(LineKind kind, std::uint32_t actor, std::string_view text) {
    begin(Record::line);
    packer_.put_choice(about(About::kind, std::exchange(last_line_, kind)), static_cast<std::uint32_t>(kind));
    packer_.put_number(about(About::actor), actor);
    packer_.put_text(about(About::line, kind), text);
}

void Timeline::set_hash(Hash hash) {
    if (std::exchange(hash_, hash) == hash) return;
    begin(Record::hash);
    for (int byte = 0; byte < 8; ++byte, hash <<= 8U) hashes_.push_back(static_cast<std::uint8_t>(hash >> 56U));
}

std::string Timeline::finish() && {
    begin(Record::end);
    std::string text;
    append_base64(std::move(packer_).finish(), text);
    text += ' ';
    append_base64(hashes_, text);
    return text;
}

void PageTable::set(std::uint32_t parent, std::uint32_t child, Cells cells) {
    const std::uint64_t key = std::uint64_t{parent} << 32U | child;
    Rows& rows = parents_[parent];
    if (cells.empty()) {
        if (rows.erase(child) != 0) out_.erase_row(table_, key);
        return;
    }
    Cells& held = rows[child];
    for (std::size_t column = 0; column < cells.size(); ++column) {
        if (held.empty() || held[column] != cells[column]) out_.set_cell(table_, key, column, cells[column]);
    }
    held = std::move(cells);
}

void PageTable::set_all(std::uint32_t parent, const Rows& rows) {
    Rows& held = parents_[parent];
    for (auto row = held.begin(); row != held.end();) {
        if (const std::uint32_t child = (row++)->first; !rows.contains(child)) set(parent, child, {});
    }
    for (const auto& [child, cells] : rows) {
        if (const auto row = held.find(child); row == held.end() || row->second != cells) set(parent, child, cells);
    }
}

}  // namespace lockstow::cli::report
