#pragma once

#include <lockstow/sim/rules/detail/inventory/occupancy.hpp>

// Parts of `check_invariants`. Each gives what is wrong, or null.

namespace lockstow::rules {

/// Whether the item can lie there, beside what `occupancy` has so far. It takes the cells.
const char* check_and_take(Occupancy& occupancy, const Container& container, const Item& item, Location at);
/// The actor's items are known, and each of its stacks is in a container that has a row. Until this has passed, the
/// reader cannot be asked about holders.
const char* check_held_containers(const ActorReader& reader);
const char* check_ground_contents(const State& state, StackId outermost);
/// `ids` are those of every stack in the world. It sorts them.
const char* check_stack_ids(const State& state, std::vector<StackId>& ids);
const char* check_openings(const State& state);

}  // namespace lockstow::rules
