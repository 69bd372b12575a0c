#pragma once

#include "handle.hpp"

#include <lockstow/sim/core/detail/rows/row_access.hpp>

namespace lockstow::c_api {

struct GameHandle;

/// A `Table` whose rows are described at run time.
class TableHandle : public Handle<TableHandle, LockstowTable>, private detail::RowAccess<0, false> {
public:
    static constexpr std::string_view kind = "table";

    TableHandle(GameHandle& game, const TableSchema& described);

    using Rows::size;
    [[nodiscard]] GameHandle& game() const { return game_; }
    /// These two are null without such a row.
    [[nodiscard]] const std::uint8_t* find(std::uint64_t key) const;
    std::uint8_t* edit(std::uint64_t key);
    void put(std::uint64_t key, const void* row);
    bool erase(std::uint64_t key) { return erase_row(key); }
    std::size_t keys_from(std::uint64_t first, std::span<std::uint64_t> keys) const;

private:
    GameHandle& game_;
};

}  // namespace lockstow::c_api
