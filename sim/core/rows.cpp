#include <lockstow/sim/core/rows.hpp>

#include <algorithm>

namespace lockstow::detail {

namespace {

constexpr std::size_t page_class = Pool::size_classes - 1;

/// 2, 3, 4, 6, 8, 12, 16, 24...
constexpr std::uint64_t siblings_capacity(std::uint32_t size_class) {
    return std::uint64_t{2U + (size_class & 1U)} << (size_class / 2);
}

std::uint32_t parent_of(std::uint64_t key) { return static_cast<std::uint32_t>(key >> 32U); }
std::uint32_t child_of(std::uint64_t key) { return static_cast<std::uint32_t>(key); }
std::uint32_t check_of(Hash hash) { return static_cast<std::uint32_t>(hash) & ~OpenFrame::dirty; }
bool is_dirty(const Cell& cell) { return (cell.check & OpenFrame::dirty) != 0; }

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

template <class T>
std::uint8_t* put(std::uint8_t* out, T value) {
    std::memcpy(out, &value, sizeof value);
    return out + sizeof value;
}

}  // namespace

Rows::Rows(Store& store, TableSchema schema, ByteSpan default_row)
    : TableBase(store, std::move(schema), default_row),
      nested_(this->schema().shape == TableShape::children),
      cell_size_(cell_size(row_size())),
      place_size_(nested_ ? sizeof(Siblings) : cell_size_),
      hasher_(row_hasher(row_size())) {}

std::uint32_t Rows::lower_bound(const Siblings& group, std::uint32_t child) const {
    if (group.size == 0 || cell_at(group, group.size - 1).child < child) return group.size;
    std::uint32_t first = 0;
    for (std::uint32_t size = group.size; size > 1; size -= size / 2) {
        first += cell_at(group, first + size / 2 - 1).child < child ? size / 2 : 0;
    }
    return first;
}

Cell* Rows::find_cell(std::uint64_t key, std::uint32_t position) const {
    if (!nested_) return reinterpret_cast<Cell*>(place(key, cell_size_));
    const Siblings group = siblings(parent_of(key));
    if (position >= group.size || cell_at(group, position).child != child_of(key)) {
        position = lower_bound(group, child_of(key));
        if (position == group.size || cell_at(group, position).child != child_of(key)) return nullptr;
    }
    return &cell_at(group, position);
}

std::uint8_t* Rows::claim_place(std::uint64_t key) {
    Page* page = &memory_.pages.find(key / Page::width);
    if (page->memory == nullptr) {
        page = &memory_.pages.add(key / Page::width, memory_.pool.take(page_class, Page::width * place_size_));
    }
    const auto index = static_cast<std::uint32_t>(key % Page::width);
    LOCKSTOW_ASSERT(((page->used >> index) & 1U) == 0 && "a row with this key exists already");
    page->used |= 1U << index;
    ++memory_.places;
    return page->memory + index * place_size_;
}

void Rows::release_place(std::uint64_t key) {
    Page& page = memory_.pages.find(key / Page::width);
    page.used &= ~(1U << (key % Page::width));
    --memory_.places;
    if (page.used != 0) return;
    memory_.pool.give_back(page_class, page.memory);
    memory_.pages.remove(page);
}

void Rows::reserve(Siblings& group, std::uint32_t size) {
    if (group.cells != nullptr && size <= siblings_capacity(group.size_class)) return;
    const Siblings old = group;
    while (siblings_capacity(group.size_class) < size) ++group.size_class;
    group.cells =
        memory_.pool.take(group.size_class, static_cast<std::size_t>(siblings_capacity(group.size_class) * cell_size_));
    if (old.cells == nullptr) return;
    std::memcpy(group.cells, old.cells, old.size * cell_size_);
    memory_.pool.give_back(old.size_class, old.cells);
}

Cell& Rows::add_cell(std::uint64_t key, std::uint32_t& position) {
    LOCKSTOW_ASSERT(iterations_ == 0 && "collect the rows first, and insert them after for_each");
    ++memory_.rows;
    if (!nested_) return *new (claim_place(key)) Cell{};
    auto* group = reinterpret_cast<Siblings*>(place(parent_of(key), sizeof(Siblings)));
    if (group == nullptr) group = new (claim_place(parent_of(key))) Siblings{};
    position = lower_bound(*group, child_of(key));
    reserve(*group, group->size + 1);
    std::uint8_t* const at = group->cells + position * cell_size_;
    if (position < group->size) {
        LOCKSTOW_ASSERT(cell_at(*group, position).child != child_of(key) && "a row with this key exists already");
        std::memmove(at + cell_size_, at, (group->size - position) * cell_size_);
    }
    ++group->size;
    return *new (at) Cell{0, child_of(key)};
}

void Rows::remove_cell(Cell& cell, std::uint64_t key) {
    LOCKSTOW_ASSERT(iterations_ == 0 && "collect the keys first, and erase them after for_each");
    --memory_.rows;
    if (!nested_) return release_place(key);
    Siblings& group = *reinterpret_cast<Siblings*>(place(parent_of(key), sizeof(Siblings)));
    auto* const at = reinterpret_cast<std::uint8_t*>(&cell);
    const std::uint8_t* const end = group.cells + --group.size * cell_size_;
    if (at != end) std::memmove(at, at + cell_size_, static_cast<std::size_t>(end - at));
    if (group.size != 0) return;
    memory_.pool.give_back(group.size_class, group.cells);
    release_place(parent_of(key));
}

Hash Rows::audit(const Cell& cell, std::uint64_t key) {
    const Hash hash = hash_cell(cell, key);
    if (check_of(hash) != cell.check) report_bypass(key);
    return hash;
}

Hash Rows::mark_clean(Cell& cell, std::uint64_t key) const {
    const Hash hash = hashed() ? hash_cell(cell, key) : 0;
    cell.check = check_of(hash);
    return hash;
}

void Rows::journal(Write write, Cell& cell, std::uint64_t key, std::uint32_t position) {
    ByteWriter& data = open().record->data;
    JournalEntry& entry = add_entry(write, key);
    entry.old_row = data.size();
    entry.old_check = cell.check;
    entry.position = position;
    copy_row(data.extend(row_size()), cell.row(), row_size());
    if (!hashed()) return;
    if (!is_dirty(cell)) {
        entry.added = 0 - audit(cell, key);
        add_to_sum(entry.added);
    }
    cell.check = open().stamp;
}

Cell& Rows::insert_row(std::uint64_t key, const void* row) {
    // The new row may be a copy of a sibling that is about to move.
    std::array<std::uint8_t, max_row_size> copy;
    copy_row(copy.data(), static_cast<const std::uint8_t*>(row), row_size());
    Cell& cell = add_cell(key, add_entry(Write::insert, key).position);
    copy_row(cell.row(), copy.data(), row_size());
    if (hashed()) cell.check = open().stamp;
    return cell;
}

bool Rows::erase_row(std::uint64_t key) {
    Cell* const cell = find_cell(key);
    if (cell == nullptr) return false;
    journal(Write::erase, *cell, key, 0);
    remove_cell(*cell, key);
    return true;
}

void Rows::seal(JournalEntry& entry) {
    Cell* const cell = find_cell(entry.key, entry.position);
    if (cell == nullptr || !is_dirty(*cell)) return;
    const Hash hash = mark_clean(*cell, entry.key);
    entry.added += hash;
    add_to_sum(hash);
}

void Rows::undo(const JournalEntry& entry, const std::uint8_t* old) {
    std::uint32_t position = entry.position;
    Cell& cell = entry.write == Write::erase ? add_cell(entry.key, position) : *find_cell(entry.key, position);
    if (entry.write == Write::insert) return remove_cell(cell, entry.key);
    cell.check = entry.old_check;
    copy_row(cell.row(), old, row_size());
}

ByteSpan Rows::current(std::uint64_t key) const {
    const Cell* const cell = find_cell(key);
    return cell != nullptr ? ByteSpan(cell->row(), row_size()) : ByteSpan();
}

template <class Visit>
void Rows::for_each_cell(Visit visit) const {
    for_each_place([&](std::uint64_t key, const std::uint8_t* at) {
        if (!nested_) return visit(key, *reinterpret_cast<const Cell*>(at));
        const Siblings& group = *reinterpret_cast<const Siblings*>(at);
        for (std::uint32_t i = 0; i < group.size; ++i) visit(key << 32U | cell_at(group, i).child, cell_at(group, i));
    });
}

Hash Rows::hash_from_scratch() const {
    Hash total = 0;
    for_each_cell([&](std::uint64_t key, const Cell& cell) { total += hash_cell(cell, key); });
    return total;
}

void Rows::audit_all() {
    for_each_cell([&](std::uint64_t key, const Cell& cell) { audit(cell, key); });
}

bool Rows::audit_next() {
    const std::vector<Page>& slots = memory_.pages.slots();
    if (memory_.rows == 0 || cursor_.slot >= slots.size()) {
        cursor_ = {};
        return false;
    }
    const Page& page = slots[cursor_.slot];
    const std::uint32_t ahead = cursor_.index < Page::width ? page.used >> cursor_.index : 0;
    if (ahead == 0) {
        cursor_ = {cursor_.slot + 1};
        return true;
    }
    cursor_.index += static_cast<std::uint32_t>(std::countr_zero(ahead));
    const std::uint64_t key = page.number * Page::width + cursor_.index;
    const std::uint8_t* const at = page.memory + cursor_.index * place_size_;
    if (nested_) {
        const Siblings& group = *reinterpret_cast<const Siblings*>(at);
        const Cell& cell = cell_at(group, std::min(cursor_.position, group.size - 1));
        audit(cell, key << 32U | cell.child);
        if (++cursor_.position < group.size) return true;
    } else {
        audit(*reinterpret_cast<const Cell*>(at), key);
    }
    cursor_ = {cursor_.slot, cursor_.index + 1};
    return true;
}

std::size_t Rows::save_size() const {
    return sizeof(std::uint32_t) + memory_.places * sizeof(std::uint64_t) +
           memory_.rows * (row_size() + (nested_ ? sizeof(std::uint32_t) : 0));
}

std::uint8_t* Rows::save(std::uint8_t* out) const {
    const std::size_t size = row_size();
    out = put(out, static_cast<std::uint32_t>(memory_.places));
    for_each_place([&](std::uint64_t key, const std::uint8_t* at) {
        if (!nested_) {
            copy_row(put(out, key), at + sizeof(Cell), size);
            out += sizeof key + size;
            return;
        }
        const Siblings group = *reinterpret_cast<const Siblings*>(at);
        const std::size_t stride = cell_size_;
        std::uint8_t* to = put(put(out, static_cast<std::uint32_t>(key)), group.size);
        for (const std::uint8_t *cell = group.cells, *end = cell + group.size * stride; cell != end; cell += stride) {
            copy_row(put(to, reinterpret_cast<const Cell*>(cell)->child), cell + sizeof(Cell), size);
            to += sizeof(std::uint32_t) + size;
        }
        out = to;
    });
    return out;
}

Hash Rows::fill(ByteReader& in) {
    memory_.pages.clear();
    memory_.pool.clear();
    memory_.rows = memory_.places = 0;
    const std::size_t size = row_size();
    Hash total = 0;
    const auto fill_cell = [&](std::uint8_t* at, std::uint64_t key, const std::uint8_t* row) {
        const Hash hash = hashed() ? hasher_(id(), key, row, size) : 0;
        copy_row((new (at) Cell{check_of(hash), child_of(key)})->row(), row, size);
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
        Siblings& group = *new (claim_place(parent)) Siblings{};
        reserve(group, children);
        group.size = children;
        memory_.rows += children;
        const std::uint8_t* from = in.bytes(std::uint64_t{children} * (sizeof children + size)).data();
        for (std::uint32_t i = 0; i < children; ++i, from += sizeof children + size) {
            std::uint32_t child = 0;
            std::memcpy(&child, from, sizeof child);
            fill_cell(group.cells + i * cell_size_, parent << 32U | child, from + sizeof child);
        }
    }
    return total;
}

void Rows::swap_spare() {
    if (!spare_) spare_ = std::make_unique<Memory>();
    std::swap(memory_, *spare_);
}

}  // namespace lockstow::detail
