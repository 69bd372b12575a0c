#pragma once

#include <lockstow/sim/rules/detail/state/state.hpp>

// Keeps `State::kind_containers` and `State::slot_names`, which say what the numbers in stack rows stand for.

namespace lockstow::rules {

/// Call it when an actor of this kind is made.
void name_containers(State& state, const Kind& kind);
/// Call it when a stack that holds this container is made.
void name_slots(State& state, const Container& container);
/// Names all that is in use, for state that was stored without names.
void name_containers_in_use(State& state);
/// Whether every stored number stands for the same container or slot in the world's content.
bool names_match_content(const State& state);

}  // namespace lockstow::rules
