#pragma once

#include <lockstow/sim/core/vec2.hpp>
#include <lockstow/sim/rules/ids.hpp>

#include <optional>
#include <variant>
#include <vector>

namespace lockstow {

/// A stack by id. A rollback can hand a predicted id to another stack, so say which item you expect there too.
struct StackById {
    StackId id;
    ItemId item;

    LOCKSTOW_SERIALIZE(id, item)
};

/// One of an actor's stacks, found when the command runs: by id, by address, by belt slot, or an item's first stack.
using StackRef = std::variant<StackById, Address, Slot, ItemId>;

/// Wherever routing puts it.
struct Anywhere {
    template <class Archive>
    void serialize(Archive& /*archive*/) {}
};

using Target = std::variant<Anywhere, ContainerId, Address>;

struct Trait {
    TraitId id;
    Fixed value;

    LOCKSTOW_SERIALIZE(id, value)
    bool operator==(const Trait&) const = default;
};

enum class Direction : std::uint8_t { next, prev };
constexpr auto enum_names(Direction /*direction*/) { return std::to_array<std::string_view>({"next", "prev"}); }

/// Who may issue a command when cheats are off. The game's own code may issue any.
enum class Authority : std::uint8_t { player, game };

/// Declares who may issue a command, how it is written and its fields; its wire form and its text form follow. In the
/// syntax, {field} stands for a field's value, or for a flag its name, and [...] is left out at the default value.
#define LOCKSTOW_COMMAND(who, text, ...)                   \
    static constexpr Authority authority = Authority::who; \
    static constexpr std::string_view syntax = text;       \
    LOCKSTOW_SERIALIZE(__VA_ARGS__)

}  // namespace lockstow
