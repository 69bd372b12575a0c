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

    LOCKSTOW_COMMAND(player, "{actor} sort {container}", actor, container)
};

struct Combine {
    ActorId actor;
    RecipeId recipe;

    LOCKSTOW_COMMAND(player, "{actor} combine {recipe}", actor, recipe)
};

struct Use {
    ActorId actor;
    StackRef stack;

    LOCKSTOW_COMMAND(player, "{actor} use {stack}", actor, stack)
};

/// With `other`, the stack is that actor's, and what it displaces goes back there. A player must own `other`, or
/// nobody may.
struct Equip {
    ActorId actor;
    StackRef stack;
    std::optional<Address> address;
    ActorId other;

    LOCKSTOW_COMMAND(player, "{actor} equip {stack} [to {address}] [from {other}]", actor, stack, address, other)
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

    LOCKSTOW_COMMAND(player, "{actor} select {address}", actor, address)
};

struct Scroll {
    ActorId actor;
    ContainerId container;
    Direction direction = Direction::next;

    LOCKSTOW_COMMAND(player, "{actor} scroll {container} {direction}", actor, container, direction)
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

}  // namespace lockstow
