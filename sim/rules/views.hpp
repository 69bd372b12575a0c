#pragma once

#include <lockstow/sim/rules/content/spec.hpp>
#include <lockstow/sim/rules/detail/gate/command_parts.hpp>
#include <lockstow/sim/rules/outcome.hpp>

// What a World's queries return. Each is a copy; its text and pointers live as long as the content.

namespace lockstow {

/// One actor, from `World::actor`.
struct ActorView {
    ActorId id;
    KindId kind;
    Player player;
    std::uint64_t entity = 0;
    Vec2 position;
    BeltId belt;  ///< its controller's, even while the config switches it off
    ConfigId config;
    StyleId style;
    StackId driver;
    std::optional<Frame> busy_until;
    std::optional<ReachStep> step;  ///< of the running reach
    Frame step_ends;
    bool replacement_due = false;
    bool equipment_blocked = false;
    bool belt_blocked = false;
};

/// One of an actor's stacks. Pass it to a command as its `StackRef`.
struct StackView {
    StackId id;
    ItemId item;
    std::uint32_t count = 0;
    ContainerId container;
    std::optional<Address> address;  ///< nothing on a belt that takes no space
    std::optional<Slot> slot;
    bool carried = false;
    bool equipped = false;  ///< by lying in an equipment slot
    bool drawn = false;
    bool waiting = false;
    StackId holder;  ///< the stack that `container` belongs to; none for one of the actor's own

    operator StackRef() const { return StackById{id, item}; }
};

/// One slot of a belt. It is `lit` while its stack is in hand, unless that is a worn item.
struct SlotView {
    std::string_view filter;
    std::optional<StackView> stack;
    bool lit = false;
    ItemId kept_for;  ///< of an empty slot: the item that ran out there, and whose next stack it will take
};

/// What the game has opened for an actor.
struct OpeningView {
    ActorId owner;
    ContainerId container;  ///< none for all of them
};

struct GroundView {
    StackId id;
    ItemId item;
    std::uint32_t count = 0;
    Vec2 position;
};

struct SpawnerView {
    SpawnerId id;
    SpawnerKindId kind;
    ItemId item;
    Vec2 position;
    Frame ready_at;
    const Words* assets = nullptr;
};

/// An ability, and the stack that gives it.
struct Grant {
    std::string_view ability;
    StackId source;  ///< none for the actor's default item
    ItemId item;
};

/// A model to attach to an actor, and the stack that it stands for.
struct Shown {
    const Attachment* attachment = nullptr;
    StackId source;
};

}  // namespace lockstow
