#pragma once

#include <lockstow/sim/rules/detail/gate/command_parts.hpp>

// The commands that an actor's player may issue.

namespace lockstow {

/// Without a count, moves the whole stack; likewise `Transfer` and `Drop`.
struct Move {
    ActorId actor;
    StackRef stack;
    Target target;
    std::optional<std::uint32_t> count;
    bool partial = false;

    LOCKSTOW_COMMAND(player, "{actor} move {stack}[*{count}] to {target} [{partial}]", actor, stack, target, count,
                     partial)
};

struct Transfer {
    ActorId actor;
    StackRef stack;
    ActorId other;
    std::optional<std::uint32_t> count;
    bool partial = false;

    LOCKSTOW_COMMAND(player, "{actor} transfer {stack}[*{count}] to {other} [{partial}]", actor, stack, other, count,
                     partial)
};

struct Drop {
    ActorId actor;
    StackRef stack;
    std::optional<std::uint32_t> count;

    LOCKSTOW_COMMAND(player, "{actor} drop {stack}[*{count}]", actor, stack, count)
};

struct DropHeld {
    ActorId actor;

    LOCKSTOW_COMMAND(player, "{actor} drop-held", actor)
};

/// Takes the nearest ground stack or ready spawner of an item, or with `stack` just that ground stack.
struct Pickup {
    ActorId actor;
    ItemId item;
    bool partial = false;
    StackId stack;

    LOCKSTOW_COMMAND(player, "{actor} pickup {item} [{stack}] [{partial}]", actor, item, partial, stack)
};

struct Rotate {
    ActorId actor;
    StackRef stack;

    LOCKSTOW_COMMAND(player, "{actor} rotate {stack}", actor, stack)
};

struct Sort {
    ActorId actor;
    ContainerId container;
    Within within{};

    LOCKSTOW_COMMAND_WITH_EXTRAS(player, "{actor} sort {container} [{within}]", (within), container)
};

/// Makes the recipe `count` times or not at all, and takes from the stack `first` before any other.
struct Combine {
    ActorId actor;
    RecipeId recipe;
    std::uint32_t count = 1;
    std::optional<StackRef> first{};

    LOCKSTOW_COMMAND_WITH_EXTRAS(player, "{actor} combine {recipe}[*{count}] [using {first}]", (count, first), recipe)
};

struct Use {
    ActorId actor;
    StackRef stack;

    LOCKSTOW_COMMAND(player, "{actor} use {stack}", actor, stack)
};

/// With `other`, the stack is that actor's, and what it displaces goes back there.
struct Equip {
    ActorId actor;
    StackRef stack;
    std::optional<Address> address;
    ActorId other;
    Within within{};  ///< of the address

    LOCKSTOW_COMMAND_WITH_EXTRAS(player, "{actor} equip {stack} [to {address}] [{within}] [from {other}]", (within),
                                 stack, address, other)
};

/// With `other`, the stack goes to that actor.
struct Unequip {
    ActorId actor;
    StackRef stack;
    ActorId other;

    LOCKSTOW_COMMAND(player, "{actor} unequip {stack} [to {other}]", actor, stack, other)
};

struct Select {
    ActorId actor;
    Address address;
    Within within{};

    LOCKSTOW_COMMAND_WITH_EXTRAS(player, "{actor} select {address} [{within}]", (within), address)
};

struct Scroll {
    ActorId actor;
    ContainerId container;
    Direction direction = Direction::next;
    Within within{};

    LOCKSTOW_COMMAND_WITH_EXTRAS(player, "{actor} scroll {container} [{within}] {direction}", (within), container,
                                 direction)
};

struct Assign {
    ActorId actor;
    StackRef stack;
    Slot slot;

    LOCKSTOW_COMMAND(player, "{actor} assign {stack} to {slot}", actor, stack, slot)
};

struct Unassign {
    ActorId actor;
    Slot slot;

    LOCKSTOW_COMMAND(player, "{actor} unassign {slot}", actor, slot)
};

struct Press {
    ActorId actor;
    Slot slot;

    LOCKSTOW_COMMAND(player, "{actor} press {slot}", actor, slot)
};

struct Draw {
    ActorId actor;
    Slot slot;

    LOCKSTOW_COMMAND(player, "{actor} draw {slot}", actor, slot)
};

struct Stow {
    ActorId actor;
    Slot slot;

    LOCKSTOW_COMMAND(player, "{actor} stow {slot}", actor, slot)
};

struct DrawStack {
    ActorId actor;
    StackRef stack;

    LOCKSTOW_COMMAND(player, "{actor} draw-stack {stack}", actor, stack)
};

struct StowStack {
    ActorId actor;
    StackRef stack;

    LOCKSTOW_COMMAND(player, "{actor} stow-stack {stack}", actor, stack)
};

struct Cycle {
    ActorId actor;
    Direction direction = Direction::next;

    LOCKSTOW_COMMAND(player, "{actor} cycle {direction}", actor, direction)
};

/// Routes as much as fits of what is in a container, which is usually another actor's: `{hero, box, {.of = chest}}`.
struct TakeAll {
    ActorId actor;
    ContainerId container;
    Within within;

    LOCKSTOW_COMMAND(player, "{actor} take-all {container} [{within}]", actor, container, within)
};

/// Moves carried stacks into the containers of a holder, such as rounds into a magazine.
struct Fill {
    ActorId actor;
    StackRef stack;

    LOCKSTOW_COMMAND(player, "{actor} fill {stack}", actor, stack)
};

/// Buys from the shop of `other`.
struct Buy {
    ActorId actor;
    ItemId item;
    ActorId other;
    std::uint32_t count = 1;

    LOCKSTOW_COMMAND(player, "{actor} buy {item}[*{count}] from {other}", actor, item, other, count)
};

/// Sells to the shop of `other`; without a count, the whole stack.
struct Sell {
    ActorId actor;
    StackRef stack;
    ActorId other;
    std::optional<std::uint32_t> count;

    LOCKSTOW_COMMAND(player, "{actor} sell {stack}[*{count}] to {other}", actor, stack, other, count)
};

/// Adds to the actor's side of its trade with `other`; without a count, the whole stack.
struct Offer {
    ActorId actor;
    StackRef stack;
    ActorId other;
    std::optional<std::uint32_t> count;

    LOCKSTOW_COMMAND(player, "{actor} offer {stack}[*{count}] to {other}", actor, stack, other, count)
};

/// Ends the trade with `other`.
struct Withdraw {
    ActorId actor;
    ActorId other;

    LOCKSTOW_COMMAND(player, "{actor} withdraw {other}", actor, other)
};

/// Agrees to the trade with `other`. `revision` is the one that the player saw. Text that leaves it out means the
/// revision at the time when the text is parsed.
struct Accept {
    ActorId actor;
    ActorId other;
    std::uint32_t revision = 0;

    LOCKSTOW_COMMAND(player, "{actor} accept {other} [revision {revision}]", actor, other, revision)
};

}  // namespace lockstow
