#include <lockstow/sim/core/table.hpp>

#include <algorithm>
#include <utility>

namespace lockstow::detail {

namespace {

/// Rows are short, and a few word moves beat a call to memcpy.
void copy_row(std::uint8_t* to, const std::uint8_t* from, std::size_t size) {
    if (size % 8 != 0 || size > 32) {
        std::memcpy(to, from, size);
        return;
    }
    std::memcpy(to, from, 8);
    std::memcpy(to + size - 8, from + size - 8, 8);
    if (size > 16) std::memcpy(to + 8, from + 8, 16);
}

LOCKSTOW_INLINE void prefetch_bytes(const std::uint8_t* memory, std::size_t size) {
    for (std::size_t offset = 0; offset < size; offset += 64) prefetch<1>(memory + offset);
    prefetch<1>(memory + size - 1);
}

template <class T>
std::uint8_t* put(std::uint8_t* out, T value) {
    std::memcpy(out, &value, sizeof value);
    return out + sizeof value;
}

}  // namespace

std::size_t Rows::save_size() const {
    return sizeof(std::uint32_t) + memory_.places * sizeof(std::uint64_t) +
           memory_.rows * (row_size() + (nested_ ? sizeof(std::uint32_t) : 0));
}

bool Rows::save(std::uint8_t* start, SavePosition& position, std::span<const OldRow> old, std::size_t stop) const {
    const auto place_of = [&](const OldRow& row) { return nested_ ? parent_of(row.key) : row.key; };
    while (!old.empty() && place_of(old.front()) < position.next_place) old = old.subspan(1);
    std::uint8_t* out = start + position.size;
    // Long play scatters rows through memory, so a batch is asked for before any of it is read.
    std::array<Place, 32> batch;
    std::size_t batched = 0;
    const auto save_batch = [&] {
        position.places += static_cast<std::uint32_t>(batched);
        out = save_places(std::span(batch).first(std::exchange(batched, 0)), out);
    };
    const auto save_old = [&](std::uint8_t* at) {
        save_batch();
        std::size_t rows = 1;
        while (rows < old.size() && place_of(old[rows]) == place_of(old.front())) ++rows;
        std::uint8_t* const end = save_old_place(old.first(rows), at, out);
        if (end != out) ++position.places;
        out = end;
        old = old.subspan(rows);
    };

    bool whole = true;
    for_each_place_from(position.next_place, [&](std::uint64_t key, std::uint8_t* at) {
        while (!old.empty() && place_of(old.front()) < key) save_old(nullptr);
        position.next_place = key;
        whole = static_cast<std::size_t>(out - start) < stop;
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
    put(start, position.places);
    position.size = static_cast<std::size_t>(out - start);
    return whole;
}

/// Saves one place, if it had any rows, from its `old` ones and what it holds now `at`, which may be null.
std::uint8_t* Rows::save_old_place(std::span<const OldRow> old, std::uint8_t* at, std::uint8_t* out) const {
    const auto put_row = [](std::uint8_t* to, auto key, ByteSpan row) {
        return row.empty() ? to : std::copy(row.begin(), row.end(), put(to, key));
    };
    if (!nested_) return put_row(out, old.front().key, old.front().bytes);

    std::uint8_t* const first = out + 2 * sizeof(std::uint32_t);
    std::uint8_t* end = first;
    auto next = old.begin();
    for (std::uint32_t index = 0; at != nullptr && index < siblings_in(at)->size; ++index) {
        const Cell& cell = cell_of(*siblings_in(at), index);
        for (; next != old.end() && child_of(next->key) < cell.child; ++next)
            end = put_row(end, child_of(next->key), next->bytes);
        if (next == old.end() || child_of(next->key) != cell.child)
            end = put_row(end, cell.child, {cell.row(), row_size()});
    }
    for (; next != old.end(); ++next) end = put_row(end, child_of(next->key), next->bytes);
    if (end == first) return out;
    const std::size_t rows = static_cast<std::size_t>(end - first) / (sizeof(std::uint32_t) + row_size());
    put(put(out, parent_of(old.front().key)), static_cast<std::uint32_t>(rows));
    return end;
}

std::uint8_t* Rows::save_places(std::span<const Place> places, std::uint8_t* out) const {
    const std::size_t size = row_size();
    const std::size_t stride = cell_size_;
    if (!nested_) {
        for (const auto& [key, at] : places) {
            copy_row(put(out, key), at + sizeof(Cell), size);
            out += sizeof key + size;
        }
        return out;
    }
    for (const Place& place : places) prefetch<1>(siblings_in(place.at));
    for (const Place& place : places) {
        Siblings& group = *siblings_in(place.at);
        prefetch_bytes(group.cells(), std::min<std::size_t>(group.size * stride, 1024));
    }
    for (const auto& [key, at] : places) {
        Siblings& group = *siblings_in(at);
        out = put(put(out, static_cast<std::uint32_t>(key)), group.size);
        for (const std::uint8_t *cell = group.cells(), *end = cell + group.size * stride; cell != end; cell += stride) {
            copy_row(put(out, reinterpret_cast<const Cell*>(cell)->child), cell + sizeof(Cell), size);
            out += sizeof(std::uint32_t) + size;
        }
    }
    return out;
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
        copy_row((new (at) Cell{Cell::check_of(hash), child_of(key)})->row(), row, size);
        total += hash;
    };
    for (auto places = in.raw<std::uint32_t>(); places > 0; --places) {
        if (!nested_) {
            const auto key = in.raw<std::uint64_t>();
            fill_cell(claim_place(key), key, in.bytes(size).data());
            ++memory_.rows;
            continue;
        }
        const std::uint64_t parent = in.raw<std::uint32_t>();
        const auto children = in.raw<std::uint32_t>();
        Siblings& group = new_siblings(children);
        siblings_in(claim_place(parent)) = &group;
        group.size = children;
        memory_.rows += children;
        const std::uint8_t* from = in.bytes(std::uint64_t{children} * (sizeof children + size)).data();
        for (std::uint32_t i = 0; i < children; ++i, from += sizeof children + size) {
            std::uint32_t child = 0;
            std::memcpy(&child, from, sizeof child);
            fill_cell(group.cells() + i * cell_size_, parent << 32U | child, from + sizeof child);
        }
    }
    filling_ = false;
    return total;
}

}  // namespace lockstow::detail
