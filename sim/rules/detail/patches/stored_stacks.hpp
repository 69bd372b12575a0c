#pragma once

#include <lockstow/sim/rules/actor_save.hpp>
#include <lockstow/sim/rules/detail/state/state.hpp>

// Reads stacks out of the tables by name. It goes by the state's own labels and never by the content, which may be
// another, and it trusts no row.

namespace lockstow::rules {

struct StoredStacks {
    ActorSave save;            ///< with every trait
    std::vector<StackId> ids;  ///< of `save.stacks`
    bool complete = true;      ///< false if some row lies in no container, or in a holder that is not there
};

/// What the actor has, in stack order.
StoredStacks stored_stacks(const State& state, ActorId actor);
/// A stack on the ground, which has no container, and then its contents.
StoredStacks stored_on_ground(const State& state, StackId stack);

/// The container that a number stood for, or none.
ContainerId stored_container(const State& state, ActorId actor, ContainerIndex index);
/// The slot that an `x` stood for; none in a list or a grid.
TagId stored_slot(const State& state, ContainerId container, std::uint32_t x);

}  // namespace lockstow::rules
