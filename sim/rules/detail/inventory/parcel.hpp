#pragma once

#include <lockstow/sim/rules/detail/gate/change.hpp>

// Every way in which items reach a container goes through a parcel.

namespace lockstow::rules {

/// Items on their way. Its traits, unless it can only move whole, are in `Change::traits`, so only the latest
/// parcel can be delivered.
struct Parcel {
    /// New items, with the item's own traits unless `traits` say otherwise.
    static Parcel create(Change& change, const Item& item, std::uint32_t count, std::span<const Trait> traits = {});
    /// Some or all of a stack, which stays where it is for now. `holder` is null for a stack on the ground.
    static Parcel take(Change& change, Holder* holder, StackId stack, const Item& item, std::uint32_t count,
                       std::uint32_t held, std::size_t traits);
    static Parcel take(Holder& holder, const Stack& stack, std::uint32_t count) {
        Parcel parcel =
            take(holder.change, &holder, stack.key(), holder.item_of(stack), count, stack->count, stack->traits);
        parcel.origin = stack->location();
        return parcel;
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
    Holder* from = nullptr;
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
bool admits(Holder& holder, ContainerIndex index, const Item& item);
/// How many more of the item the container's weight allows.
std::uint32_t room_by_weight(const Holdings& holdings, ContainerIndex index, const Item& item);
/// Whether the item's footprint can lie there, and the slot fits it.
Refusal check_position(const Holdings& holdings, Location at, const Item& item);
bool over_total(const Holdings& holdings, const Item& item);
/// Whether the parcel's items may join this stack, were there room.
bool merges_into(const Holder& holder, const Parcel& parcel, const Stack& stack);
/// Writes `Change::traits` for a new stack, rolling those that are ranges.
void write_traits(Change& change, StackId stack);

/// Rule I3: tops up the container's stacks, then takes free addresses, for as long as anything fits.
void pour(Holder& holder, ContainerIndex index, Parcel& parcel);
/// Makes one stack of `count` from the parcel at a position that has been checked.
StackId land(Holder& holder, Location at, Parcel& parcel, std::uint32_t count);
/// Lands all of the parcel at a position, if the container, the position and the weight allow.
Refusal put(Holder& holder, Location at, Parcel& parcel);
/// The same for a position that another stack has left, turning the parcel's stack if it must.
Refusal put_in_vacated(Holder& holder, Location vacated, Parcel& parcel);

enum class Among : std::uint8_t { accessible, carried };
/// Rule I1: pours into each container in turn. False if none would ever take the item.
bool route(Holder& holder, Parcel& parcel, Among among);
/// Rule B15: a free address for the whole of a stack that has none, in its own container or else by rule I1.
bool find_address(Holder& holder, Parcel& parcel);
/// Rules I1 to I6: delivers to a target, and closes the parcel. A top-up at an address may leave the rest of a stack.
Outcome deliver(Holder& holder, Parcel& parcel, const Target& target, bool partial);

}  // namespace lockstow::rules
