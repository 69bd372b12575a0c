#pragma once

#include <lockstow/sim/rules/detail/gate/change.hpp>

namespace lockstow::rules {

// Equipment slots

Outcome run(ActorEditor& editor, const Equip& command);
Outcome run(ActorEditor& editor, const Unequip& command);
Outcome run(ActorEditor& editor, const EquipNew& command);
Outcome run(ActorEditor& editor, const Select& command);
Outcome run(ActorEditor& editor, const Scroll& command);
/// Applies `active_only` and `auto_select` after a change.
void settle_hotbars(ActorEditor& editor);

// Saves

Outcome run(ActorEditor& editor, const Load& command);
ActorSave save_of(const ActorReader& reader);
/// Leaves the actor with no stacks and no active slots, and sets off no refill or replacement.
void destroy_everything(ActorEditor& editor);

// The hand

Outcome run(ActorEditor& editor, const DrawStack& command);
Outcome run(ActorEditor& editor, const StowStack& command);
Outcome run(ActorEditor& editor, const ForceDraw& command);
Outcome run(ActorEditor& editor, const DropHeld& command);
Outcome run(ActorEditor& editor, const Use& command);
Outcome run(ActorEditor& editor, const Busy& command);
Outcome run(ActorEditor& editor, const Interrupt& command);
Outcome run(ActorEditor& editor, const Freeze& command);

/// Rule D3: why the actor may not draw, stow, cycle or use now.
Refusal hands_refusal(const ActorReader& reader);
/// These three assume that D3 allows them. `reach` says whether a weapon is to take over as the driver.
Outcome draw(ActorEditor& editor, const Stack& stack, Reach reach = Reach::draw);
Outcome stow(ActorEditor& editor, const Stack& stack);
Outcome use(ActorEditor& editor, const Stack& stack);

/// Whether to use `alt_places`, if the item has a grip that is neither in use nor wanted by the running reach.
std::optional<bool> free_grip(const ActorReader& reader, const Item& item);
/// Puts a stack in hand at once. Its places are free.
void arrive(ActorEditor& editor, const Stack& stack, bool alt_places, bool drives = false);
/// Puts a stack away at once, and ends a reach for it.
void let_go(ActorEditor& editor, const Stack& stack);
/// Takes a drawn stack out of the hand, for `by` to have its places; `by` may be null.
void put_away(ActorEditor& editor, const Stack& stack, const Item* by);

/// The step that stows a stack which is in hand, or draws one which is not.
ReachStep step_for(const ActorReader& reader, const Stack& stack);
/// False, with nothing begun, if the game vetoes one of the steps.
bool begin_reach(ActorEditor& editor, const Stack& target, Reach reach, bool alt_places);
void cancel_reach(ActorEditor& editor);
/// Goes on to the next step if the stack being stowed has left the hand some other way.
void skip_lost_step(ActorEditor& editor);
void step_ends(ActorEditor& editor);
void move_ends(ActorEditor& editor);

}  // namespace lockstow::rules
