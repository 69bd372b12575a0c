#include <lockstow/sim/core/bulk_table.hpp>
#include <lockstow/sim/core/detail/snapshot/row_layout.hpp>

namespace lockstow::detail {

Bytes& BulkRows::touch() {
    if (stamp_ == open().stamp) return bytes_;
    // The entry has no row to name, so its key is the size of the copy.
    JournalEntry& entry = add_entry(Write::edit, bytes_.size());
    entry.old_row = open().record->data.size();
    entry.old_check = stamp_;
    entry.added = 0 - sum();
    add_to_sum(entry.added);
    open().record->data.bytes(bytes_);
    stamp_ = open().stamp;
    return bytes_;
}

void BulkRows::hash_written_rows() {
    hash_entries(
        [&](const JournalEntry& /*entry*/) { return std::exchange(stamp_, 0) != 0 ? hash_from_scratch() : 0; });
}

void BulkRows::undo(const JournalEntry& entry, const std::uint8_t* old) {
    bytes_.assign(old, old + entry.key);
    stamp_ = entry.old_check;
}

Hash BulkRows::hash_from_scratch() const {
    return bytes_.empty() ? 0 : hash_part(id(), bytes_.size(), hash_bytes(bytes_));
}

void BulkRows::audit_all() {
    if (hash_from_scratch() != sum()) report_bypass(0);
}

std::size_t BulkRows::save_size() const {
    return static_cast<std::size_t>(saved_table_size(TableShape::bulk, row_size(), bytes_.size() / row_size(), 0));
}

bool BulkRows::save(std::uint8_t* start, SavePosition& position, std::span<const OldRow> old, std::size_t stop) const {
    const ByteSpan all = old.empty() ? ByteSpan(bytes_) : old.front().bytes;
    const ByteSpan rest = all.subspan(static_cast<std::size_t>(position.next_place) * row_size());
    RowWriter out(schema(), start, position.size);
    const std::size_t rows = std::min(rest.size() / row_size(), (stop - std::min(stop, out.size())) / row_size() + 1);
    out.add_bulk(rest.first(rows * row_size()));
    position = {out.finish(), position.next_place + rows};
    return rows * row_size() == rest.size();
}

Hash BulkRows::fill(ByteReader& in) {
    const ByteSpan rows = read_bulk(in, schema());
    bytes_.assign(rows.begin(), rows.end());
    stamp_ = 0;
    return hash_from_scratch();
}

}  // namespace lockstow::detail
