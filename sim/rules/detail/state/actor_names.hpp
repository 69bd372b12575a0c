#pragma once

#include <lockstow/sim/rules/detail/state/state.hpp>

// Actors' names, and the index that finds an actor by its name.

namespace lockstow::rules {

/// The actor is the newest, and the name is within its limit. An empty name is none.
void give_name(State& state, ActorId actor, std::string_view name);
void forget_name(State& state, ActorId actor);
void index_names(State& state);
/// The latest actor with this name in any letter case, or none.
ActorId actor_named(const State& state, std::string_view name);

}  // namespace lockstow::rules
