#pragma once

#include <lockstow/sim/rules/detail/gate/change.hpp>

namespace lockstow::rules {

// Equipment slots

Outcome run(ActorEditor& editor, const Equip& command);
Outcome run(ActorEditor& editor, const Unequip& command);
Outcome run(ActorEditor& editor, const EquipNew& command);

/// Rule E9: the stack in another slot that blocks this one, or null.
const Stack* blocker_of(const ActorReader& reader, Location at);
/// The next stack that `equip` must displace from another slot for the item to lie at `at`, or null.
const Stack* next_clash(const ActorReader& reader, Location at, const Item& item);
/// Whether the slot is blocked, or the item would block a full one from there.
inline bool slots_clash(const ActorReader& reader, Location at, const Item& item) {
    return reader.state().catalogue.uses.also && next_clash(reader, at, item) != nullptr;
}

// Hotbars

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
/// Rule E10: whether the actor has the stats for a stack to come to hand, by the grip that a draw would choose.
bool may_take_in_hand(const ActorReader& reader, const Stack& stack);

/// Whether to use `alt_places`, if the item has a grip that is neither in use nor wanted by the running reach.
std::optional<bool> free_grip(const ActorReader& reader, const Item& item);
/// Puts a stack in hand at once. Its places are free.
void arrive(ActorEditor& editor, const Stack& stack, bool alt_places, bool drives = false);
/// Puts a stack away at once, and ends a draw or a stow of it. This is where rule D10 catches a player's command.
void let_go(ActorEditor& editor, const Stack& stack);
/// Takes a drawn stack out of the hand, for `by` to have its places; `by` may be null.
void put_away(ActorEditor& editor, const Stack& stack, const Item* by);

/// Rule D10: whether the command must leave a stack alone, since it or something in it is in hand. It says why.
bool stays_in_hand(const ActorEditor& editor, const Stack& stack);
/// Rule D10: why the stack cannot be dropped now. Otherwise the command may take it out of the hand.
Refusal prepare_to_drop(ActorEditor& editor, const Stack& stack);

// Using

/// The effect of a use, which was allowed. Only a limit refuses it.
Refusal finish_use(ActorEditor& editor, const Stack& stack);
/// Rule U2: whether the running use still has what it needs.
bool use_can_go_on(const ActorReader& reader);
std::uint32_t cooldown_left(const ActorReader& reader, const Item& item);

// Reaches

/// The step of the running use; else the one that stows a stack which is in hand, or draws one which is not.
ReachStep step_for(const ActorReader& reader, const Stack& stack);
/// False, with nothing begun, if the game vetoes one of the steps.
bool begin_reach(ActorEditor& editor, const Stack& target, Reach reach, bool alt_places);
void begin_use(ActorEditor& editor, const Stack& stack, Reach reach);
void cancel_reach(ActorEditor& editor);
/// Ends a use that cannot finish, and goes on to the next step if the stack being stowed has left the hand.
void skip_lost_step(ActorEditor& editor);

// Timers. If `step_ends` is refused, the gate undoes it and calls `step_fails`.

Refusal step_ends(ActorEditor& editor);
Refusal step_fails(ActorEditor& editor);
Refusal move_ends(ActorEditor& editor);

}  // namespace lockstow::rules
