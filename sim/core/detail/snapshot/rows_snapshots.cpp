#include <lockstow/sim/core/detail/snapshot/row_layout.hpp>
#include <lockstow/sim/core/table.hpp>

#include <algorithm>
#include <utility>

namespace lockstow::detail {

namespace {

LOCKSTOW_INLINE void prefetch_bytes(const std::uint8_t* memory, std::size_t size) {
    for (std::size_t offset = 0; offset < size; offset += 64) prefetch<1>(memory + offset);
    prefetch<1>(memory + size - 1);
}

}  // namespace

std::size_t Rows::save_size() const {
    return static_cast<std::size_t>(saved_table_size(schema().shape, row_size(), memory_.rows, memory_.places));
}

bool Rows::save(std::uint8_t* start, SavePosition& position, std::span<const OldRow> old, std::size_t stop) const {
    const auto place_of = [&](const OldRow& row) { return nested_ ? parent_of(row.key) : row.key; };
    while (!old.empty() && place_of(old.front()) < position.next_place) old = old.subspan(1);
    RowWriter out(schema(), start, position.size);
    // Long play scatters rows through memory, so a batch is asked for before any of it is read.
    std::array<Place, 32> batch;
    std::size_t batched = 0;
    const auto save_batch = [&] { save_places(std::span(batch).first(std::exchange(batched, 0)), out); };
    const auto save_old = [&](std::uint8_t* at) {
        save_batch();
        std::size_t rows = 1;
        while (rows < old.size() && place_of(old[rows]) == place_of(old.front())) ++rows;
        save_old_place(old.first(rows), at, out);
        old = old.subspan(rows);
    };

    bool whole = true;
    for_each_place_from(position.next_place, [&](std::uint64_t key, std::uint8_t* at) {
        while (!old.empty() && place_of(old.front()) < key) save_old(nullptr);
        position.next_place = key;
        whole = out.size() < stop;
        if (!whole) return false;
        if (!old.empty() && place_of(old.front()) == key) {
            save_old(at);
            return true;
        }
        prefetch_bytes(at, place_size_);
        batch[batched++] = {key, at};
        if (batched == batch.size()) save_batch();
        return true;
    });
    save_batch();
    while (whole && !old.empty()) save_old(nullptr);
    position.size = out.finish();
    return whole;
}

/// Saves one place from its `old` rows and what it holds now `at`, which may be null.
void Rows::save_old_place(std::span<const OldRow> old, std::uint8_t* at, RowWriter& out) const {
    auto next = old.begin();
    const auto save_next = [&] {
        if (!next->bytes.empty()) out.add(next->key, next->bytes.data());
        ++next;
    };
    for (std::uint32_t index = 0; nested_ && at != nullptr && index < siblings_in(at)->size; ++index) {
        const Cell& cell = cell_of(*siblings_in(at), index);
        const std::uint64_t key = std::uint64_t{parent_of(old.front().key)} << 32U | cell.child;
        while (next != old.end() && next->key < key) save_next();
        if (next == old.end() || next->key != key) out.add(key, cell.row());
    }
    while (next != old.end()) save_next();
}

void Rows::save_places(std::span<const Place> places, RowWriter& writer) const {
    RowWriter out = writer;  // A copy can stay in registers while bytes are written.
    const std::size_t stride = cell_size_;
    if (nested_) {
        for (const Place& place : places) prefetch<1>(siblings_in(place.at));
        for (const Place& place : places) {
            Siblings& group = *siblings_in(place.at);
            prefetch_bytes(group.cells(), std::min<std::size_t>(group.size * stride, 1024));
        }
        for (const auto& [key, at] : places) {
            Siblings& group = *siblings_in(at);
            for (const std::uint8_t *cell = group.cells(), *end = cell + group.size * stride; cell != end;
                 cell += stride) {
                out.add(key << 32U | reinterpret_cast<const Cell*>(cell)->child, cell + sizeof(Cell));
            }
        }
    } else {
        for (const auto& [key, at] : places) out.add(key, at + sizeof(Cell));
    }
    writer = out;
}

Hash Rows::fill(ByteReader& in) {
    filling_ = true;
    memory_.pages.clear();
    memory_.page_pool.clear();
    memory_.pool.clear();
    memory_.rows = memory_.places = 0;
    const std::size_t size = row_size();
    Hash total = 0;
    const auto fill_cell = [&](std::uint8_t* at, std::uint64_t key, const std::uint8_t* row) {
        const Hash hash = hashed() ? hasher_(id(), key, row, size) : 0;
        const Cell cell = nested_ ? Cell{Cell::check_of(hash), child_of(key)} : Cell::holding(hash);
        copy_row((new (at) Cell(cell))->row(), row, size);
        total += hash;
    };
    read_groups(in, schema(), [&](const SavedGroup& saved) {
        memory_.rows += saved.rows;
        if (!nested_) return fill_cell(claim_place(saved.key), saved.key, saved.bytes);
        Siblings& group = new_siblings(saved.rows);
        siblings_in(claim_place(saved.key)) = &group;
        group.size = saved.rows;
        std::uint8_t* at = group.cells();
        saved.for_each_child(size, [&](std::uint32_t child, const std::uint8_t* row) {
            fill_cell(std::exchange(at, at + cell_size_), saved.key << 32U | child, row);
        });
    });
    filling_ = false;
    return total;
}

}  // namespace lockstow::detail
