#pragma once

#include <lockstow/sim/rules/detail/gate/change.hpp>

namespace lockstow::rules {

/// Some of one item on its way into containers: new items, or some or all of a stack. Giving, moving, picking up and
/// loading all make one of these, so merging, weight and the limits are checked in one place. Make it with `create` or
/// `take`, place the items with the functions below, which count `left` down, and then call `close`.
///
/// Unless the stack can only move whole, its traits are kept in `Change::traits`, so only the latest one made can be
/// delivered.
struct IncomingItems {
    /// New items, with the item's own traits unless `traits` say otherwise.
    static IncomingItems create(Change& change, const Item& item, std::uint32_t count,
                                std::span<const Trait> traits = {});
    /// Some or all of a stack, which stays where it is for now. `editor` is null for a stack on the ground.
    static IncomingItems take(Change& change, ActorEditor* editor, StackId stack, const Item& item, std::uint32_t count,
                              std::uint32_t held, std::size_t traits);
    static IncomingItems take(ActorEditor& editor, const Stack& stack, std::uint32_t count) {
        IncomingItems incoming =
            take(editor.change, &editor, stack.key(), editor.item_of(stack), count, stack->count, stack->traits);
        incoming.origin = stack->location();
        return incoming;
    }

    /// Frees the address and the weight of a whole stack, for whatever comes next.
    void lift() const;
    /// Takes what was delivered out of the stack that it came from, and reports it.
    Outcome close() const;
    [[nodiscard]] std::uint32_t delivered() const { return size - left - withheld; }

    const Item* item = nullptr;
    std::uint32_t size = 0;
    std::uint32_t left = 0;
    std::uint32_t withheld = 0;  ///< by `max_total`
    std::uint16_t traits = 0;
    ActorEditor* from = nullptr;
    StackId source;
    Location origin;
    bool whole = false;   ///< it is all of `source`, whose id goes with its last items
    bool landed = false;  ///< and they have arrived
    bool merges = true;
    bool hit_limit = false;
    Arrival arrival = Arrival::fresh;
    StackId first_stack;
    ContainerId first_container;
};

/// Whether the item, the container and the game all agree.
bool admits(ActorEditor& editor, ContainerIndex index, const Item& item);
/// How many more of the item the container's weight allows.
std::uint32_t room_by_weight(const ActorReader& reader, ContainerIndex index, const Item& item);
/// Whether the item's footprint can lie there, and the slot fits it.
Refusal check_position(const ActorReader& reader, Location at, const Item& item);
bool over_total(const ActorReader& reader, const Item& item);
/// Whether the incoming items may join this stack, were there room.
bool merges_into(const ActorEditor& editor, const IncomingItems& incoming, const Stack& stack);
/// Writes `Change::traits` for a new stack, rolling those that are ranges.
void write_traits(Change& change, StackId stack);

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
/// Rules I1 to I6: delivers to a target, and calls `close`. A top-up at an address may leave the rest of a stack.
Outcome deliver(ActorEditor& editor, IncomingItems& incoming, const Target& target, bool partial);

}  // namespace lockstow::rules
