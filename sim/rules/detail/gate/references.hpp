#pragma once

#include <lockstow/sim/rules/ids.hpp>

#include <span>
#include <variant>
#include <vector>

// How a command names a stack, and where it is to go.

namespace lockstow {

/// A stack by id. A rollback can hand a predicted id to another stack, so say which item you expect there too.
struct StackById {
    StackId id;
    ItemId item;

    LOCKSTOW_SERIALIZE(id, item)
    bool operator==(const StackById&) const = default;
};

/// Wherever routing puts it.
struct Anywhere {
    template <class Archive>
    void serialize(Archive& /*archive*/) {}
    bool operator==(const Anywhere&) const = default;
};

/// A stack by id, by address, by belt slot, or an item's first stack.
using StackName = std::variant<StackById, Address, Slot, ItemId>;
using TargetName = std::variant<Anywhere, ContainerId, Address>;

/// Where to look for a stack or a container: `in well[0] in rifle of guard`.
struct Within {
    std::vector<StackName> in;  ///< the stacks that hold it, innermost first
    ActorId of;                 ///< whose it is; none for the command's own actor

    LOCKSTOW_SERIALIZE(in, of)
    bool operator==(const Within&) const = default;
    [[nodiscard]] bool empty() const { return in.empty() && !of; }
};

/// A stack in a holder or of another actor: `NestedStack{potion, {.in = {bag}, .of = chest}}`.
struct NestedStack {
    StackName name;
    Within within;

    LOCKSTOW_SERIALIZE(name, within)
    bool operator==(const NestedStack&) const = default;
};

/// A container or an address in a holder or of another actor: `NestedTarget{satchel, {.in = {bag}}}`.
struct NestedTarget {
    TargetName name;
    Within within;

    LOCKSTOW_SERIALIZE(name, within)
    bool operator==(const NestedTarget&) const = default;
};

/// A stack, found when the command runs.
using StackRef = std::variant<StackById, Address, Slot, ItemId, NestedStack>;
using Target = std::variant<Anywhere, ContainerId, Address, NestedTarget>;

/// A reference without its `in` and `of`.
StackName plain_name(const StackRef& stack);
TargetName plain_name(const Target& target);
/// The two joined again. It is the plain form if `within` is empty.
StackRef stack_within(const StackName& name, Within within = {});
Target target_within(const TargetName& name, Within within = {});

/// The `in` and `of` of a reference, or null for a plain one. It points into the reference.
inline const Within* within_of(const StackRef& stack) {
    const auto* const nested = std::get_if<NestedStack>(&stack);
    return nested != nullptr ? &nested->within : nullptr;
}
inline const Within* within_of(const Target& target) {
    const auto* const nested = std::get_if<NestedTarget>(&target);
    return nested != nullptr ? &nested->within : nullptr;
}

}  // namespace lockstow
