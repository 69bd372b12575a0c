#pragma once

#include <lockstow/sim/rules/detail/gate/change.hpp>

// Removing, saving, loading and checking the rows of `GearTables`.

namespace lockstow::rules {

/// For an actor that is being removed.
void forget_gear(ActorEditor& editor);
void erase_gear(State& state, ActorId actor);

void save_gear(const State& state, ActorId actor, ActorSave& save);
/// Call before the stacks are loaded, since routing looks at stats.
void load_base_stats(ActorEditor& editor, const ActorSave& save);

/// What is wrong with the actor's rows or its blocked slots, or null. Its stacks and belt have been checked.
const char* gear_fault(const ActorReader& reader);
bool gear_rows_have_actors(const State& state);

}  // namespace lockstow::rules
