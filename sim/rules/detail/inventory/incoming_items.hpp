#pragma once

#include <lockstow/sim/rules/detail/equipment/stats.hpp>
#include <lockstow/sim/rules/detail/inventory/contents.hpp>

namespace lockstow::rules {

/// Some of one item on its way into containers: new items, or some or all of a stack. Giving, moving, picking up and
/// loading all make one of these, so merging, weight and the limits are checked in one place. Make it with `create` or
/// `take`, place the items with the functions below, which count `left` down, and then call `close`. A holder brings
/// its contents. It lasts until the command ends.
struct IncomingItems {
    /// New items, with the item's own traits unless `traits` say otherwise.
    static IncomingItems create(Change& change, const Item& item, std::uint32_t count,
                                std::span<const Trait> traits = {});
    /// Some or all of a stack, which stays where it is for now.
    static IncomingItems take(ActorEditor& editor, const Stack& stack, std::uint32_t count);
    /// All of a stack on the ground, which the caller takes off it afterwards.
    static IncomingItems from_ground(Change& change, StackId stack);
    /// Some or all of a stack, which leaves its actor now. `deliver` or `hand_over` must then take all of it.
    static IncomingItems lift_out(ActorEditor& editor, const Stack& stack, std::uint32_t count);

    /// Frees the address and the weight of a whole stack, for whatever comes next.
    void lift() const;
    /// Takes what was delivered out of the stack that it came from, and reports it.
    Outcome close() const;
    [[nodiscard]] std::uint32_t delivered() const { return size - left - withheld; }

    const Item* item = nullptr;
    std::uint32_t size = 0;
    std::uint32_t left = 0;
    std::uint32_t withheld = 0;  ///< by `max_total`
    std::uint64_t weight = 0;    ///< of one, with its contents
    /// By id. Left empty for a stack that can only move whole, since its traits stay where they are.
    std::span<const TraitRange> traits;
    std::uint8_t trait_count = 0;
    const Contents* contents = nullptr;  ///< of a holder that is not new
    ActorEditor* from = nullptr;
    StackId source;
    Location origin;
    bool whole = false;   ///< it is all of `source`, whose id goes with its last items
    bool landed = false;  ///< and they have arrived
    bool merges = true;
    bool hit_limit = false;
    bool lifted_out = false;
    bool by_receiver = false;  ///< rule A1: routing goes by the receiver's access
    bool is_gift = false;      ///< rule A5: routing passes over containers that equip
    /// Rule A1's refusal, if routing found all of another actor shut.
    Refusal shut = Refusal::none;
    /// Routing passes over this container and those inside it.
    std::optional<ContainerIndex> avoid;
    Arrival arrival = Arrival::fresh;
    StackId first_stack;
    ContainerId first_container;
};

/// Whether the item, the container and the game all agree.
bool admits(ActorEditor& editor, ContainerIndex index, const Item& item);
/// How many of the items the weight caps allow: the container's own, and those of the containers around it.
std::uint32_t room_by_weight(const ActorEditor& editor, ContainerIndex index, const IncomingItems& incoming);
/// Rule N2: nothing goes inside itself, or too deep.
Refusal check_nesting(const ActorEditor& editor, ContainerIndex index, const IncomingItems& incoming);
/// Rule E10: whether the actor's stats keep the items out of a container that equips, unless they are in it already.
inline bool too_demanding(const ActorEditor& editor, ContainerIndex index, const IncomingItems& incoming) {
    return !incoming.item->requirements.empty() && editor.container(index).equips && !editor.starting &&
           (incoming.from != &editor || incoming.origin.container != index) &&
           !meets_requirements(editor, *incoming.item, {.itself = incoming.source, .topped_up = index});
}
/// Whether the item's footprint can lie there, the slot fits it, and rule E9 allows it.
Refusal check_position(const ActorReader& reader, Location at, const Item& item);
bool over_total(const ActorReader& reader, const Item& item);
bool any_arrival_over_total(const ActorEditor& editor);
/// Whether the incoming items may join this stack, were there room.
bool merges_into(const ActorEditor& editor, const IncomingItems& incoming, const Stack& stack);
/// Writes the traits of a new stack of these items, rolling those that are ranges.
void write_traits(Change& change, StackId stack, const IncomingItems& incoming);

/// Rule I3: tops up the container's stacks, then takes free addresses, for as long as anything fits.
void pour(ActorEditor& editor, ContainerIndex index, IncomingItems& incoming);
/// Makes one stack of `count` of the incoming items at a position that has been checked.
StackId land(ActorEditor& editor, Location at, IncomingItems& incoming, std::uint32_t count);
/// Lands all of the items at a position, if the container, the position and the weight allow.
Refusal put(ActorEditor& editor, Location at, IncomingItems& incoming);
/// The same for a position that another stack has left, turning the incoming stack if it must.
Refusal put_in_vacated(ActorEditor& editor, Location vacated, IncomingItems& incoming);

enum class Among : std::uint8_t { accessible, carried };
/// Rule I1: pours into each container in turn. False if none would ever take the item.
bool route(ActorEditor& editor, IncomingItems& incoming, Among among);
/// Rule B15: a free address for the whole of a stack that has none, in its own container or else by rule I1.
bool find_address(ActorEditor& editor, IncomingItems& incoming);

/// A command's target, looked up in one actor. With no container, it is wherever routing puts the items.
struct Destination {
    std::optional<ContainerIndex> container;
    std::optional<Location> at;
    Refusal refusal = Refusal::none;  ///< why the target is not there
};
Destination destination_of(ActorEditor& editor, const Target& target);
/// The same for a container, or with `address` for a position in it.
Destination destination_at(ActorEditor& editor, ContainerId container, const Address* address, const Within& within);

/// Rules I1 to I6: delivers to a destination, and calls `close`. A top-up at an address may leave the rest of a stack.
Outcome deliver(ActorEditor& editor, IncomingItems& incoming, const Destination& to, bool partial);
inline Outcome deliver(ActorEditor& editor, IncomingItems& incoming, const Target& target, bool partial) {
    return deliver(editor, incoming, destination_of(editor, target), partial);
}
/// Rules A1 and A5: routes what a transfer or a trade brings from `giver`, and calls `close`.
Outcome hand_over(const ActorReader& giver, ActorEditor& receiver, IncomingItems& incoming, bool partial);
/// Routes new items, and lays what does not fit at the actor's feet. Only a limit refuses it.
Outcome route_or_drop(ActorEditor& editor, IncomingItems& incoming);
/// Lays new or lifted items that are left, or that `max_total` withheld, on the ground. They are `dropped` by an
/// actor, or without one `laid`.
Outcome lay_on_ground(Change& change, Vec2 position, IncomingItems& incoming, ActorEditor* by);

}  // namespace lockstow::rules
