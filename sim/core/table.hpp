#pragma once

#include <lockstow/sim/core/detail/rows/row_access.hpp>

// Tables hold state as small rows of plain data that list their fields in `serialize`. Reading is free; writing goes
// through `edit`, `insert` and `erase`, which journal the old value and its cause. A reference from `edit` is for
// writing now: do not keep it past a savepoint, a hash or the frame's end. Make a table in the game's constructor,
// under a name that is new to the store.

namespace lockstow {

namespace detail {

/// Asks for `Size` bytes, which need not all be there.
template <std::size_t Size>
LOCKSTOW_INLINE void prefetch([[maybe_unused]] const void* memory) {
#ifdef __GNUC__
    const auto address = reinterpret_cast<std::uintptr_t>(memory);
    // NOLINTBEGIN(performance-no-int-to-ptr): a pointer may not be moved past its block.
#pragma GCC unroll 16
    for (std::size_t offset = 0; offset < Size; offset += 64)
        __builtin_prefetch(reinterpret_cast<void*>(address + offset));
    if constexpr (Size > 1) __builtin_prefetch(reinterpret_cast<void*>(address + Size - 1));
        // NOLINTEND(performance-no-int-to-ptr)
#endif
}

template <class Key>
constexpr std::uint64_t key_number(Key key) {
    if constexpr (Identifier<Key>) {
        return key.value;
    } else {
        static_assert(std::is_unsigned_v<Key>, "a table's key is an id or an unsigned integer");
        return key;
    }
}

template <class Key>
constexpr Key key_from(std::uint64_t number) {
    if constexpr (Identifier<Key>) {
        return Key{static_cast<decltype(Key::value)>(number)};
    } else {
        return static_cast<Key>(number);
    }
}

template <class Row>
ByteSpan default_bytes(const Row& row) {
    return {reinterpret_cast<const std::uint8_t*>(&row), sizeof row};
}

template <class Row>
Row& row_of(Cell& cell) {
    return *reinterpret_cast<Row*>(cell.row());
}

}  // namespace detail

/// At most one row for each key. A row stays where it is until it is erased.
template <class Key, class Row>
class Table : public detail::RowAccess<sizeof(Row), false> {
    using Base = detail::RowAccess<sizeof(Row), false>;

public:
    Table(Store& store, std::string_view name, TableRole role = TableRole::state)
        : Base(store, describe_table<Row, Key>(name, TableShape::keyed, role), detail::default_bytes(Row{})) {}

    /// Null if there is no such row. The pointer is valid until the row is erased, or a rewind or a load.
    [[nodiscard]] const Row* find(Key key) const {
        detail::Cell* const found = cell(key);
        return found != nullptr ? &detail::row_of<Row>(*found) : nullptr;
    }
    /// The row must exist, as for `edit`.
    const Row& operator[](Key key) const { return detail::row_of<Row>(this->existing_cell(detail::key_number(key))); }
    /// The row, for writing until the next savepoint, hash or frame end.
    Row& edit(Key key) {
        detail::Cell& found = this->existing_cell(detail::key_number(key));
        this->touch(found, detail::key_number(key), 0);
        return detail::row_of<Row>(found);
    }
    /// The same, given the key's row as `find` returned it. To replace a row, write `edit(key) = row`.
    Row& edit(Key key, const Row& row) {
        Row& writable = edit(key);
        if (&writable != &row) [[unlikely]] {
            this->misuse(detail::key_number(key), "edit was given a copy of the row; write edit(key) = row");
        }
        return writable;
    }
    Row& edit(Key key, const Row&& row) = delete;  // To replace a row, write `edit(key) = row`.
    /// Asks the processor to fetch the row, for use a little later.
    LOCKSTOW_INLINE void prefetch(Key key) const { detail::prefetch<detail::cell_size(sizeof(Row))>(cell(key)); }
    /// The key must be new. The reference is for writing, as that of `edit` is.
    Row& insert(Key key, const Row& row = {}) {
        return detail::row_of<Row>(this->insert_row(detail::key_number(key), row));
    }
    /// False if there was no such row.
    bool erase(Key key) { return this->erase_row(detail::key_number(key)); }

    /// Calls `visit(key, row)` in key order. It may edit rows, but not insert or erase them.
    template <class Visit>
    void for_each(Visit visit) const {
        const typename Base::Iteration iteration(*this);
        this->for_each_place([&](std::uint64_t key, std::uint8_t* at) {
            visit(detail::key_from<Key>(key), std::as_const(detail::row_of<Row>(*reinterpret_cast<detail::Cell*>(at))));
        });
    }

private:
    [[nodiscard]] LOCKSTOW_INLINE detail::Cell* cell(Key key) const { return this->find_cell(detail::key_number(key)); }
};

/// One row, such as counters or a random stream. Until its first edit it is `Row{}` and adds nothing to the hash.
template <class Row>
class Single : public detail::RowAccess<sizeof(Row), false> {
    using Base = detail::RowAccess<sizeof(Row), false>;

public:
    Single(Store& store, std::string_view name)
        : Base(store, describe_table<Row>(name, TableShape::single, TableRole::state), detail::default_bytes(Row{})) {}

    const Row& operator*() const { return cell() != nullptr ? detail::row_of<Row>(*cell()) : unwritten_; }
    const Row* operator->() const { return &**this; }
    /// The row, for writing until the next savepoint, hash or frame end.
    Row& edit() {
        detail::Cell* const found = cell();
        if (found == nullptr) return detail::row_of<Row>(this->insert_row(0, unwritten_));
        this->touch(*found, 0, 0);
        return detail::row_of<Row>(*found);
    }

private:
    [[nodiscard]] detail::Cell* cell() const { return this->find_cell(0); }

    Row unwritten_{};
};

/// Any number of rows for each parent, side by side in key order: the place for data of varying size. Inserting or
/// erasing moves that parent's other rows.
template <class Parent, class Key, class Row>
class ChildTable : public detail::RowAccess<sizeof(Row), true> {
    using Base = detail::RowAccess<sizeof(Row), true>;
    static_assert(sizeof(Parent) <= 4 && sizeof(Key) <= 4, "a child table's keys have at most 32 bits each");

public:
    /// A row with its key.
    struct alignas(8) Entry {
        detail::Cell cell;
        Row row;

        [[nodiscard]] Key key() const { return detail::key_from<Key>(cell.child); }
        const Row* operator->() const { return &row; }
    };
    static_assert(sizeof(Entry) == detail::cell_size(sizeof(Row)));

    ChildTable(Store& store, std::string_view name, TableRole role = TableRole::state)
        : Base(store, describe_table<Row, Parent, Key>(name, TableShape::children, role),
               detail::default_bytes(Row{})) {}

    /// A parent's rows. Valid until one of them is inserted or erased, or a rewind or a load.
    [[nodiscard]] std::span<const Entry> of(Parent parent) const { return entries(this->siblings(number(parent))); }
    /// Null if there is no such row. Valid for as long as `of(parent)`.
    [[nodiscard]] const Row* find(Parent parent, Key key) const {
        detail::Cell* const found = this->find_cell(join(parent, key));
        return found != nullptr ? &detail::row_of<Row>(*found) : nullptr;
    }
    /// The row must exist.
    Row& edit(Parent parent, Key key) {
        return edit(parent, of(parent), reinterpret_cast<const Entry&>(this->existing_cell(join(parent, key))));
    }
    /// Saves the lookup, given `of(parent)` and one of its entries.
    Row& edit(Parent parent, std::span<const Entry> all, const Entry& entry) {
        auto& writable = const_cast<Entry&>(entry);
        this->touch(writable.cell, join(parent, entry.key()), position_of(parent, all, entry));
        return writable.row;
    }
    /// Ask the processor to fetch, for use a little later: first where the rows are, and then the first `Rows` of them.
    LOCKSTOW_INLINE void prefetch(Parent parent) const {
        detail::prefetch<1>(this->place(number(parent), sizeof(void*)));
    }
    template <std::size_t Rows = 16>
    LOCKSTOW_INLINE void prefetch_children(Parent parent) const {
        detail::prefetch<sizeof(detail::Siblings) + Rows * sizeof(Entry)>(this->siblings(number(parent)));
    }
    /// The key must be new. The reference is for writing, as that of `edit` is.
    Row& insert(Parent parent, Key key, const Row& row = {}) {
        return detail::row_of<Row>(this->insert_row(join(parent, key), row));
    }
    /// False if there was no such row.
    bool erase(Parent parent, Key key) { return this->erase_row(join(parent, key)); }
    /// Saves the search, given `of(parent)` and one of its entries.
    void erase(Parent parent, std::span<const Entry> all, const Entry& entry) {
        this->erase_row(join(parent, entry.key()), position_of(parent, all, entry));
    }
    void erase_all(Parent parent) {
        for (auto all = of(parent); !all.empty(); all = all.first(all.size() - 1)) erase(parent, all, all.back());
    }

    /// Calls `visit(parent, entries)` in key order. It may edit rows, but not insert or erase them.
    template <class Visit>
    void for_each(Visit visit) const {
        const typename Base::Iteration iteration(*this);
        this->for_each_place([&](std::uint64_t parent, std::uint8_t* at) {
            visit(detail::key_from<Parent>(parent), entries(Base::siblings_in(at)));
        });
    }

private:
    static std::uint32_t number(Parent parent) { return static_cast<std::uint32_t>(detail::key_number(parent)); }
    static std::uint64_t join(Parent parent, Key key) {
        return (detail::key_number(parent) << 32U) | detail::key_number(key);
    }
    [[nodiscard]] std::uint32_t position_of(Parent parent, std::span<const Entry> all, const Entry& entry) const {
        const std::uintptr_t offset =
            reinterpret_cast<std::uintptr_t>(&entry) - reinterpret_cast<std::uintptr_t>(all.data());
        if (offset >= all.size_bytes()) [[unlikely]] {
            this->misuse(join(parent, entry.key()), "the entry is a copy; take a reference to one in of(parent)");
        }
        return static_cast<std::uint32_t>(offset / sizeof(Entry));
    }
    static std::span<const Entry> entries(detail::Siblings* group) {
        if (group == nullptr) return {};
        return {reinterpret_cast<const Entry*>(group->cells()), group->size};
    }
};

}  // namespace lockstow
