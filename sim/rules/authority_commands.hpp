#pragma once

#include <lockstow/sim/rules/detail/gate/command_parts.hpp>

// The commands that come from the game's own code.

namespace lockstow {

/// Makes an actor with its starting items. `name` is for tools and is not hashed; `entity` is the game's own key.
struct Spawn {
    KindId kind;
    Player player;
    Vec2 position;
    std::uint64_t entity = 0;
    std::string name;

    LOCKSTOW_COMMAND(game, "spawn {name} {kind} [player {player}] [at {position}] [entity {entity}]", kind, player,
                     position, entity, name)
};

/// Puts a spawner in the world.
struct Place {
    SpawnerKindId kind;
    Vec2 position;

    LOCKSTOW_COMMAND(game, "place {kind} [at {position}]", kind, position)
};

/// Creates items. `traits` replace or add to the item's own.
struct Give {
    ActorId actor;
    ItemId item;
    std::uint32_t count = 1;
    Target target;
    bool partial = false;
    std::vector<Trait> traits;

    LOCKSTOW_COMMAND(game, "{actor} give {item}[*{count}] [to {target}] [{partial}] [with {traits}]", actor, item,
                     count, target, partial, traits)
};

/// Creates a stack in an equipment slot.
struct EquipNew {
    ActorId actor;
    ItemId item;
    std::uint32_t count = 1;
    Address address;
    ContainerId return_to;
    std::vector<Trait> traits;
    Within within{};  ///< of the address

    LOCKSTOW_COMMAND_WITH_EXTRAS(
        game, "{actor} equip-new {item}[*{count}] to {address} [{within}] [return {return_to}] [with {traits}]",
        (within), item, count, address, return_to, traits)
};

struct Consume {
    ActorId actor;
    StackRef stack;
    std::uint32_t count = 1;

    LOCKSTOW_COMMAND(game, "{actor} consume {stack}[*{count}]", actor, stack, count)
};

struct SetTrait {
    ActorId actor;
    StackRef stack;
    TraitId trait;
    Fixed value;

    LOCKSTOW_COMMAND(game, "{actor} set-trait {stack} {trait} {value}", actor, stack, trait, value)
};

struct ForceDraw {
    ActorId actor;
    StackRef stack;

    LOCKSTOW_COMMAND(game, "{actor} force-draw {stack}", actor, stack)
};

/// Starts a combat move that ends as frame now + `frames` begins.
struct Busy {
    ActorId actor;
    std::uint32_t frames = 0;

    LOCKSTOW_COMMAND(game, "{actor} busy {frames}", actor, frames)
};

struct Interrupt {
    ActorId actor;

    LOCKSTOW_COMMAND(game, "{actor} interrupt", actor)
};

/// Hitstop: pushes the actor's deadlines back.
struct Freeze {
    ActorId actor;
    std::uint32_t frames = 0;

    LOCKSTOW_COMMAND(game, "{actor} freeze {frames}", actor, frames)
};

struct Tag {
    ActorId actor;
    std::string tag;

    LOCKSTOW_COMMAND(game, "{actor} tag {tag}", actor, tag)
};

struct Untag {
    ActorId actor;
    std::string tag;

    LOCKSTOW_COMMAND(game, "{actor} untag {tag}", actor, tag)
};

struct SetStyle {
    ActorId actor;
    StyleId style;

    LOCKSTOW_COMMAND(game, "{actor} style {style}", actor, style)
};

struct SetConfig {
    ActorId actor;
    ConfigId config;

    LOCKSTOW_COMMAND(game, "{actor} config {config}", actor, config)
};

/// Moves the controller of `actor`, which may have been removed, to `other`.
struct Possess {
    ActorId actor;
    ActorId other;

    LOCKSTOW_COMMAND(game, "{actor} possess {other}", actor, other)
};

struct Teleport {
    ActorId actor;
    Vec2 position;

    LOCKSTOW_COMMAND(game, "{actor} teleport {position}", actor, position)
};

/// Replaces what the actor has with a save from `World::save_actor`.
struct Load {
    ActorId actor;
    Bytes save;

    LOCKSTOW_COMMAND(game, "{actor} load {save}", actor, save)
};

/// Takes an actor out of the world, and destroys its stacks unless it is to `drop` them. Its controller keeps
/// the belt for a later `Possess` unless told to `dismiss`, which also works once the actor is gone.
struct Remove {
    ActorId actor;
    bool drop = false;
    bool dismiss = false;

    LOCKSTOW_COMMAND(game, "{actor} remove [{drop}] [{dismiss}]", actor, drop, dismiss)
};

struct SetOwner {
    ActorId actor;
    Player player;

    LOCKSTOW_COMMAND(game, "{actor} owner {player}", actor, player)
};

struct RemoveSpawner {
    SpawnerId spawner;

    LOCKSTOW_COMMAND(game, "remove-spawner {spawner}", spawner)
};

/// Destroys a stack that lies on the ground.
struct Despawn {
    StackId stack;

    LOCKSTOW_COMMAND(game, "despawn {stack}", stack)
};

/// Opens a container of `other` for the actor, at any distance; with no container, all of them.
struct Open {
    ActorId actor;
    ActorId other;
    ContainerId container;

    LOCKSTOW_COMMAND(game, "{actor} open {other} [{container}]", actor, other, container)
};

/// Shuts all that `Open` opened of `other` for the actor.
struct Close {
    ActorId actor;
    ActorId other;

    LOCKSTOW_COMMAND(game, "{actor} close {other}", actor, other)
};

/// Destroys that many from the stacks that the actor carries.
struct Pay {
    ActorId actor;
    ItemId item;
    std::uint32_t count = 1;

    LOCKSTOW_COMMAND(game, "{actor} pay {item}[*{count}]", actor, item, count)
};

/// Rolls a loot table, routes what it gives, and drops what does not fit.
struct GrantLoot {
    ActorId actor;
    LootId loot;

    LOCKSTOW_COMMAND(game, "{actor} grant {loot}", actor, loot)
};

/// Rolls a loot table, and puts what it gives on the ground.
struct Scatter {
    LootId loot;
    Vec2 position;

    LOCKSTOW_COMMAND(game, "scatter {loot} at {position}", loot, position)
};

/// Creates items on the ground. `traits` replace or add to the item's own.
struct Lay {
    ItemId item;
    std::uint32_t count = 1;
    Vec2 position;
    std::vector<Trait> traits;

    LOCKSTOW_COMMAND(game, "lay {item}[*{count}] at {position} [with {traits}]", item, count, position, traits)
};

/// Sets the base of a stat, to which equipment adds.
struct SetStat {
    ActorId actor;
    StatId stat;
    Fixed value;

    LOCKSTOW_COMMAND(game, "{actor} set-stat {stat} {value}", actor, stat, value)
};

}  // namespace lockstow
