#pragma once

#include <lockstow/sim/rules/detail/gate/change.hpp>

namespace lockstow::rules {

Outcome run(ActorEditor& editor, const Assign& command);
Outcome run(ActorEditor& editor, const Unassign& command);
Outcome run(ActorEditor& editor, const Press& command);
Outcome run(ActorEditor& editor, const Draw& command);
Outcome run(ActorEditor& editor, const Stow& command);
Outcome run(ActorEditor& editor, const Cycle& command);
Outcome run(ActorEditor& editor, const SetConfig& command);
Outcome run(Change& change, const Possess& command);

/// What follows each timer and command: refill, populate, replacement and restore. It refuses only when a stack that
/// left a belt which takes no space finds no room.
Refusal upkeep(ActorEditor& editor);
void refill(ActorEditor& editor);

bool at_copy_limit(const ActorReader& reader, const Item& item);
/// Rule B4: finds slots for new stacks. It reads the belt when it first needs to, and again after each slot that it
/// gives out; in between, the belt must not change and the actor must not gain or lose a stack.
class SlotFinder {
public:
    explicit SlotFinder(ActorEditor& editor) : editor_(editor) {}  // NOLINT(*-member-init): `read` fills the table.

    /// Makes room if need be.
    std::int16_t slot_for(StackId stack, const Item& item, Arrival arrival);

private:
    void read();
    [[nodiscard]] const Stack& on(int slot) const { return *stacks_[static_cast<std::size_t>(slot) + 1]; }
    [[nodiscard]] std::uint32_t copies(ItemId item) const;
    std::int16_t make_room(std::uint64_t free, const Item& item);

    ActorEditor& editor_;
    std::optional<std::uint64_t> used_;
    std::array<const Stack*, limits::belt_slots + 1> stacks_;  ///< by slot, after a place for those that have none
};

/// The slot is empty and admits the stack.
void put_on_slot(ActorEditor& editor, const Stack& stack, std::int16_t slot);
/// The same for a stack that follows one which has gone, and so is the spare if that was the driver.
void refill_slot(ActorEditor& editor, std::int16_t slot, const Stack& stack);
/// Takes a stack off the belt and ends its wait, and no more.
void clear_slot(ActorEditor& editor, const Stack& stack);

void set_wait(ActorEditor& editor, const Stack& stack, Wait wait);
/// Makes a replacement due, if the stack that is about to leave its slot is the driver.
void replace_if_driver(ActorEditor& editor, const Stack& stack);
void cancel_replacement(ActorEditor& editor);
/// Lets vetoed returns and a vetoed replacement try again.
void forget_vetoes(ActorEditor& editor);

/// Rule B7: the empty slots that wait for an item, a bit for each.
struct KeptSlots {
    std::uint64_t for_item = 0;
    std::uint64_t for_others = 0;
};
KeptSlots kept_slots(const ActorReader& reader, ItemId item);
/// Whether the belt remembers, and has such a slot, which is empty and admits the item. It trusts neither argument.
bool may_keep_slot(const ActorReader& reader, std::uint32_t slot, ItemId item);
/// Does nothing unless the slot may be kept.
void keep_slot(ActorEditor& editor, std::uint32_t slot, ItemId item);
/// Frees each kept slot that may no longer be.
void fit_kept_slots(ActorEditor& editor);

/// Rule B12: call these when a weapon has become the driver, and when the driver is about to leave the belt.
void note_driver(ActorEditor& editor);
void note_driver_left(ActorEditor& editor);
/// The weapon that drove before the one that left, if it is on the belt.
const Stack* previous_driver(const ActorReader& reader);
inline void set_driver(ActorEditor& editor, StackId weapon) {
    editor.edit().driver = weapon;
    if (editor.state().catalogue.uses.previous_replacement) note_driver(editor);
}

/// The weapons on the belt: a bit for each slot.
std::uint64_t weapon_slots(const ActorReader& reader);
/// Makes a weapon the driver: at once if it is in hand, else after its reach.
Outcome take_over(ActorEditor& editor, const Stack& weapon);

}  // namespace lockstow::rules
