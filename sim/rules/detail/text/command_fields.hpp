#pragma once

#include <lockstow/sim/rules/commands.hpp>

#include <span>

namespace lockstow::text {

/// Points at a field of any type that a command has.
using FieldPointer =
    std::variant<ActorId*, StackId*, SpawnerId*, KindId*, SpawnerKindId*, ItemId*, ContainerId*, StyleId*, ConfigId*,
                 RecipeId*, TraitId*, Player*, Slot*, Vec2*, Fixed*, bool*, std::uint32_t*, std::uint64_t*,
                 std::optional<std::uint32_t>*, std::string*, Bytes*, Address*, std::optional<Address>*, Target*,
                 StackRef*, std::vector<Trait>*, Direction*, LootId*, StatId*, Within*, std::optional<StackRef>*>;

/// A command's syntax and fields without its type, so that code for all commands is compiled once.
class CommandFields {
public:
    struct Field {
        std::string_view name;
        FieldPointer pointer;
    };

    /// `command` must outlive this.
    explicit CommandFields(Command& command);

    [[nodiscard]] std::string_view syntax() const { return syntax_; }
    [[nodiscard]] std::span<const Field> all() const { return {fields_.data(), size_}; }
    /// The field must exist.
    [[nodiscard]] FieldPointer operator[](std::string_view name) const;

private:
    std::string_view syntax_;
    std::array<Field, 8> fields_{};
    std::size_t size_ = 0;
};

/// The stack that a field names, or null.
StackRef* stack_in(const FieldPointer& field);
/// The `in` and `of` that a field has, or null.
Within* within_in(const FieldPointer& field);

/// The alternative of `Command` at this position, with its default values.
Command blank_command(std::size_t index);

}  // namespace lockstow::text
