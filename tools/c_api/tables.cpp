#include "tables.hpp"

#include "fields.hpp"
#include "handles.hpp"

#include <lockstow/sim/core/detail/journal/store_access.hpp>

namespace lockstow::c_api {

namespace {

/// Adds each number in `member`, which lies `offset` bytes into a row.
void add_fields(TableSchema& table, const detail::Member& member, const std::string& path, std::size_t offset) {
    if (offset > table.row_size || member.size > table.row_size - offset || member.size == 0 ||
        table.fields.size() == max_row_size)
        fail(LOCKSTOW_BAD_ARGUMENT, "the field " + path + " does not fit in the row");
    if (member.kind != ValueKind::group) {
        const FieldKind kind = member.kind == ValueKind::signed_integer ? FieldKind::signed_integer
                               : member.kind == ValueKind::boolean      ? FieldKind::boolean
                               : member.kind == ValueKind::fixed        ? FieldKind::fixed
                                                                        : FieldKind::unsigned_integer;
        table.fields.push_back(
            {path, kind, static_cast<std::uint16_t>(offset), static_cast<std::uint8_t>(member.size)});
    }
    for (const detail::Member& inner : member.members) {
        if (!inner.name.empty())
            add_fields(table, inner, path.empty() ? inner.name : path + "." + inner.name, offset + inner.offset);
        for (std::size_t at = 0; inner.name.empty() && at < inner.count; ++at)
            add_fields(table, inner, path + "[" + std::to_string(at) + "]", offset + at * inner.size);
    }
}

TableHandle& table_to_write(LockstowTable* table) {
    TableHandle& handle = TableHandle::of(table);
    const Phase phase = handle.game().phase;
    if (phase != Phase::creating && phase != Phase::stepping && phase != Phase::transacting)
        fail(LOCKSTOW_WRONG_STATE, "only create, step and a transaction's body may write to a table");
    return handle;
}

LockstowStatus found_row(bool found) {
    return found ? LOCKSTOW_OK : remember(LOCKSTOW_NOT_FOUND, "the table has no such row");
}

}  // namespace

TableHandle::TableHandle(GameHandle& game, const TableSchema& described)
    : RowAccess(game.game->store(), described, Bytes(described.row_size)), game_(game) {}

const std::uint8_t* TableHandle::find(std::uint64_t key) const {
    const detail::Cell* const cell = find_cell(key);
    return cell != nullptr ? cell->row() : nullptr;
}

std::uint8_t* TableHandle::edit(std::uint64_t key) {
    detail::Cell* const cell = find_cell(key);
    if (cell == nullptr) return nullptr;
    touch(*cell, key, 0);
    return cell->row();
}

void TableHandle::put(std::uint64_t key, const void* row) {
    std::array<std::uint8_t, max_row_size> copy;
    std::memcpy(copy.data(), row, row_size());
    std::uint8_t* const existing = edit(key);
    if (existing == nullptr) insert_row(key, copy);
    if (existing != nullptr) std::memcpy(existing, copy.data(), row_size());
}

std::size_t TableHandle::keys_from(std::uint64_t first, std::span<std::uint64_t> keys) const {
    std::size_t count = 0;
    for_each_place_from(first, [&](std::uint64_t key, const std::uint8_t* /*place*/) {
        if (count < keys.size()) keys[count++] = key;
        return count < keys.size();
    });
    return count;
}

}  // namespace lockstow::c_api

using namespace lockstow;
using namespace lockstow::c_api;

LockstowStatus lockstow_table_new(LockstowGame* game, const char* name, size_t row_size, const LockstowField* fields,
                                  size_t field_count, LockstowTable** table) {
    return guarded([&] {
        LOCKSTOW_AT(table) = nullptr;
        GameHandle& handle = GameHandle::of(game);
        Store& store = store_being_made(handle);
        TableSchema described{.name = LOCKSTOW_TEXT(name),
                              .row_size = in_range<uint16_t>("row_size", row_size, 1, max_row_size),
                              .key_size = 8};
        add_fields(described,
                   {.size = row_size, .kind = ValueKind::group, .members = members_of(fields, field_count, false)}, "",
                   0);
        Schema all = store.schema();
        all.push_back(described);
        if (detail::StoreAccess::objects(store).has(described.name))
            fail(LOCKSTOW_BAD_ARGUMENT, "a struct has this name already");
        if (const Status sound = check_schema(all); !sound)
            fail(LOCKSTOW_BAD_ARGUMENT,
                 sound.error().message +
                     ": a table needs a name of its own, and fields that cover its row, padding too");
        *table = handle.tables.emplace_back(handle, described).token();
    });
}

LockstowStatus lockstow_table_find(LockstowTable* table, uint64_t key, const void** row) {
    return guarded([&] { LOCKSTOW_AT(row) = TableHandle::of(table).find(key); });
}

LockstowStatus lockstow_table_size(LockstowTable* table, size_t* size) {
    return guarded([&] { LOCKSTOW_AT(size) = TableHandle::of(table).size(); });
}

LockstowStatus lockstow_table_keys(LockstowTable* table, uint64_t first, uint64_t* keys, size_t capacity,
                                   size_t* size) {
    return guarded([&] {
        LOCKSTOW_AT(size) = TableHandle::of(table).keys_from(first, {&LOCKSTOW_AT(keys), capacity});
    });
}

LockstowStatus lockstow_table_put(LockstowTable* table, uint64_t key, const void* row) {
    return guarded([&] { table_to_write(table).put(key, not_null(row, "row")); });
}

LockstowStatus lockstow_table_edit(LockstowTable* table, uint64_t key, void** row) {
    return guarded([&] {
        LOCKSTOW_AT(row) = nullptr;
        *row = table_to_write(table).edit(key);
        return found_row(*row != nullptr);
    });
}

LockstowStatus lockstow_table_erase(LockstowTable* table, uint64_t key) {
    return guarded([&] { return found_row(table_to_write(table).erase(key)); });
}
