#include <lockstow/sim/core/detail/rows/rows.hpp>

#include <algorithm>

namespace lockstow::detail {

namespace {

/// The least of 1, 2, 3, 4, 6, 8, 12, 16, 24... that is enough.
std::uint32_t siblings_capacity(std::uint32_t size) {
    LOCKSTOW_ASSERT(size <= 1U << 31U);
    const std::uint32_t power = std::bit_ceil(size);
    return size <= power / 4 * 3 ? power / 4 * 3 : power;
}

/// Each capacity has a class of its own in the pool.
std::size_t siblings_class(std::uint32_t capacity) {
    return 2 * static_cast<std::size_t>(std::bit_width(capacity)) - (std::has_single_bit(capacity) ? 1 : 0);
}

}  // namespace

Rows::Rows(Store& store, TableSchema schema, ByteSpan default_row)
    : TableBase(store, std::move(schema), default_row),
      nested_(this->schema().shape == TableShape::children),
      cell_size_(cell_size(row_size())),
      place_size_(nested_ ? sizeof(void*) : cell_size_),
      hasher_(row_hasher(row_size())) {}

std::uint8_t* Rows::claim_place(std::uint64_t key) {
    Page* page = &memory_.pages.find(key / Page::width);
    if (page->memory == nullptr) {
        page = &memory_.pages.add(key / Page::width,
                                  memory_.page_pool.take(0, Page::width * place_size_, growing_in_bulk()));
    }
    const auto index = static_cast<std::uint32_t>(key % Page::width);
    if (((page->used >> index) & 1U) != 0) misuse(key, "the table has this row already");
    page->used |= 1U << index;
    ++memory_.places;
    return page->memory + index * place_size_;
}

void Rows::release_place(std::uint64_t key) {
    Page& page = memory_.pages.find(key / Page::width);
    page.used &= ~(1U << (key % Page::width));
    --memory_.places;
    if (page.used != 0) return;
    memory_.page_pool.give_back(0, page.memory);
    memory_.pages.remove(page);
}

Siblings& Rows::new_siblings(std::uint32_t at_least) {
    const std::uint32_t capacity = siblings_capacity(at_least);
    return *new (memory_.pool.take(siblings_class(capacity), sizeof(Siblings) + capacity * cell_size_,
                                   growing_in_bulk())) Siblings{0, capacity};
}

Siblings& Rows::grow_siblings(std::uint32_t parent) {
    std::uint8_t* const found = place(parent, place_size_);
    if (found == nullptr) return *(siblings_in(claim_place(parent)) = &new_siblings(1));
    Siblings& old = *siblings_in(found);
    Siblings& group = new_siblings(old.size + 1);
    group.size = old.size;
    std::memcpy(group.cells(), old.cells(), old.size * cell_size_);
    memory_.pool.give_back(siblings_class(old.capacity), reinterpret_cast<std::uint8_t*>(&old));
    return *(siblings_in(found) = &group);
}

void Rows::release_siblings(std::uint32_t parent, Siblings& group) {
    memory_.pool.give_back(siblings_class(group.capacity), reinterpret_cast<std::uint8_t*>(&group));
    release_place(parent);
}

template <class Visit>
void Rows::for_each_cell(Visit visit) const {
    for_each_place([&](std::uint64_t key, std::uint8_t* at) {
        if (!nested_) return visit(key, *reinterpret_cast<const Cell*>(at));
        Siblings& group = *siblings_in(at);
        for (std::uint32_t i = 0; i < group.size; ++i) visit(key << 32U | cell_of(group, i).child, cell_of(group, i));
    });
}

Hash Rows::hash_from_scratch() const {
    Hash total = 0;
    for_each_cell([&](std::uint64_t key, const Cell& cell) { total += hash_cell(cell, key, row_size()); });
    return total;
}

void Rows::audit_all() {
    for_each_cell([&](std::uint64_t key, const Cell& cell) { audit(cell, key, row_size()); });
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
    std::uint8_t* const at = page.memory + cursor_.index * place_size_;
    if (nested_) {
        Siblings& group = *siblings_in(at);
        const Cell& cell = cell_of(group, std::min(cursor_.position, group.size - 1));
        audit(cell, key << 32U | cell.child, row_size());
        if (++cursor_.position < group.size) return true;
    } else {
        audit(*reinterpret_cast<const Cell*>(at), key, row_size());
    }
    cursor_ = {cursor_.slot, cursor_.index + 1};
    return true;
}

void Rows::swap_spare() {
    if (!spare_) spare_ = std::make_unique<Memory>();
    std::swap(memory_, *spare_);
}

}  // namespace lockstow::detail
