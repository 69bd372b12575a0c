#pragma once

#include <lockstow/sim/rules/detail/gate/change.hpp>

namespace lockstow::rules {

// Equipment slots

Outcome run(Holder& holder, const Equip& command);
Outcome run(Holder& holder, const Unequip& command);
Outcome run(Holder& holder, const EquipNew& command);
Outcome run(Holder& holder, const Select& command);
Outcome run(Holder& holder, const Scroll& command);
/// Applies `active_only` and `auto_select` after a change.
void settle_hotbars(Holder& holder);

// Saves

Outcome run(Holder& holder, const Load& command);
ActorSave save_of(const Holdings& holdings);
/// Leaves the actor with no stacks and no active slots, and sets off no refill or replacement.
void destroy_everything(Holder& holder);

// The hand

Outcome run(Holder& holder, const DrawStack& command);
Outcome run(Holder& holder, const StowStack& command);
Outcome run(Holder& holder, const ForceDraw& command);
Outcome run(Holder& holder, const DropHeld& command);
Outcome run(Holder& holder, const Use& command);
Outcome run(Holder& holder, const Busy& command);
Outcome run(Holder& holder, const Interrupt& command);
Outcome run(Holder& holder, const Freeze& command);

/// Rule D3: why the actor may not draw, stow, cycle or use now.
Refusal hands_refusal(const Holdings& holdings);
/// These three assume that D3 allows them. `reach` says whether a weapon is to take over as the driver.
Outcome draw(Holder& holder, const Stack& stack, Reach reach = Reach::draw);
Outcome stow(Holder& holder, const Stack& stack);
Outcome use(Holder& holder, const Stack& stack);

/// Whether to use `alt_places`, if the item has a grip that is neither in use nor wanted by the running reach.
std::optional<bool> free_grip(const Holdings& holdings, const Item& item);
/// Puts a stack in hand at once. Its places are free.
void arrive(Holder& holder, const Stack& stack, bool alt_places, bool drives = false);
/// Puts a stack away at once, and ends a reach for it.
void let_go(Holder& holder, const Stack& stack);
/// Takes a drawn stack out of the hand, for `by` to have its places; `by` may be null.
void put_away(Holder& holder, const Stack& stack, const Item* by);

/// The step that stows a stack which is in hand, or draws one which is not.
ReachStep step_for(const Holdings& holdings, const Stack& stack);
/// False, with nothing begun, if the game vetoes one of the steps.
bool begin_reach(Holder& holder, const Stack& target, Reach reach, bool alt_places);
void cancel_reach(Holder& holder);
/// Goes on to the next step if the stack being stowed has left the hand some other way.
void skip_lost_step(Holder& holder);
void step_ends(Holder& holder);
void move_ends(Holder& holder);

}  // namespace lockstow::rules
