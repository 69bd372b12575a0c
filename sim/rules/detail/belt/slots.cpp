#include <lockstow/sim/rules/detail/belt/belt.hpp>
#include <lockstow/sim/rules/detail/equipment/equipment.hpp>

namespace lockstow::rules {

namespace {

std::int16_t first_slot_admitting(const ActorReader& reader, std::uint64_t slots, const Item& item) {
    for (; slots != 0; slots &= slots - 1) {
        const int slot = std::countr_zero(slots);
        if (reader.filters()[static_cast<std::size_t>(slot)].admits(item)) return static_cast<std::int16_t>(slot);
    }
    return no_slot;
}

template <class Count>
bool copies_reach_limit(const ActorReader& reader, const Item& item, Count copies) {
    const std::uint32_t limit = reader.belt_limit(item);
    return limit != 0 && copies() >= limit;
}

}  // namespace

bool at_copy_limit(const ActorReader& reader, const Item& item) {
    return copies_reach_limit(reader, item, [&] { return reader.belt_copies(item.id); });
}

void SlotFinder::read() {
    std::uint64_t used = 0;
    for (const Stack& stack : editor_.stacks()) {
        used |= static_cast<std::uint64_t>(stack->on_belt()) << (stack->slot & 63);
        stacks_[static_cast<std::size_t>(stack->slot - no_slot)] = &stack;
    }
    used_ = used;
}

std::uint32_t SlotFinder::copies(ItemId item) const {
    std::uint32_t copies = 0;
    for (std::uint64_t slots = *used_; slots != 0; slots &= slots - 1)
        copies += on(std::countr_zero(slots))->item == item ? 1U : 0U;
    return copies;
}

/// Moves the first stack that stands in the item's way to a free slot, and returns the slot that it left.
std::int16_t SlotFinder::make_room(std::uint64_t free, const Item& item) {
    std::uint64_t untried = *used_;
    for (std::int16_t slot = 0; free != 0 && (slot = first_slot_admitting(editor_, untried, item)) != no_slot;) {
        if (const std::int16_t other = first_slot_admitting(editor_, free, editor_.item_of(on(slot)));
            other != no_slot) {
            put_on_slot(editor_, on(slot), other);
            return slot;
        }
        untried &= ~(std::uint64_t{1} << slot);
    }
    return no_slot;
}

std::int16_t SlotFinder::slot_for(StackId stack, const Item& item, Arrival arrival) {
    const auto stays_off = [&](Reason reason) {
        editor_.explain(Omission::not_on_belt, reason, stack, item.id);
        return no_slot;
    };
    if (arrival == Arrival::split) return stays_off(Reason::split);
    const Belt& belt = *editor_.belt();
    const KeptSlots kept = belt.spec->remember ? kept_slots(editor_, item.id) : KeptSlots{};
    if (kept.for_item == 0) {
        if (arrival != Arrival::product && !belt.spec->auto_populate) return stays_off(Reason::auto_populate_off);
        if (!belt.populate.matches(item.tags)) return stays_off(Reason::not_populated);
    }
    if (editor_.row().belt_blocked) return stays_off(Reason::belt_blocked);
    if (!used_) read();
    if (copies_reach_limit(editor_, item, [&] { return copies(item.id); })) return stays_off(Reason::copy_limit);

    std::uint64_t free = kept.for_item != 0 ? kept.for_item : editor_.all_slots() & ~*used_ & ~kept.for_others;
    if (arrival == Arrival::product && kept.for_item == 0) {
        std::uint64_t emptied = 0;
        for (const EditLog::EmptiedSlot& one : editor_.edits.emptied_slots) emptied |= std::uint64_t{1} << one.slot;
        free &= emptied;
    }
    std::int16_t slot = first_slot_admitting(editor_, free, item);
    if (slot == no_slot && arrival == Arrival::product) return stays_off(Reason::product);
    if (slot == no_slot) slot = make_room(free, item);
    if (slot != no_slot) used_.reset();
    if (slot != no_slot || !editor_.change.explaining) return slot;
    if (first_slot_admitting(editor_, kept.for_others, item) != no_slot) return stays_off(Reason::slot_kept);
    return stays_off(first_slot_admitting(editor_, *used_, item) != no_slot ? Reason::belt_full : Reason::filter);
}

void put_on_slot(ActorEditor& editor, const Stack& stack, std::int16_t slot) {
    StackRow& row = editor.edit(stack);
    row.slot = slot;
    if (!editor.takes_space_on_belt(row.item, row.container)) row.locate({.container = row.container});
    if (editor.belt()->spec->remember)
        editor.change.state.gear.kept_slots.erase(editor.id(), static_cast<std::uint8_t>(slot));
    editor.slots_changed = true;
}

void refill_slot(ActorEditor& editor, std::int16_t slot, const Stack& stack) {
    put_on_slot(editor, stack, slot);
    // A spare follows only the driver, or an earlier spare, that left in this very command.
    if (editor.driver_left && editor.row().replacement != Wait::none && editor.row().replacement_slot == slot)
        editor.edit().spare = stack.key();
}

void clear_slot(ActorEditor& editor, const Stack& stack) {
    set_wait(editor, stack, Wait::none);
    if (editor.row().spare == stack.key()) {
        editor.edit().spare = {};
        editor.driver_left = stack->slot == editor.row().replacement_slot;
    }
    editor.edit(stack).slot = no_slot;
    editor.slots_changed = true;
    editor.has_homeless = editor.has_homeless || stack->x < 0;
}

void set_wait(ActorEditor& editor, const Stack& stack, Wait wait) {
    if (stack->wait == wait) return;
    if (stack->wait == Wait::none) ++editor.edit().waiting_stacks;
    if (wait == Wait::none) --editor.edit().waiting_stacks;
    editor.edit(stack).wait = wait;
}

void replace_if_driver(ActorEditor& editor, const Stack& stack) {
    if (editor.row().driver != stack.key()) return;
    if (editor.state().catalogue.uses.previous_replacement) note_driver_left(editor);
    ActorRow& row = editor.edit();
    row.replacement = Wait::due;
    row.replacement_slot = static_cast<std::uint8_t>(stack->slot);
    row.spare = {};
    editor.driver_left = true;
}

void cancel_replacement(ActorEditor& editor) {
    if (editor.row().replacement == Wait::none) return;
    ActorRow& row = editor.edit();
    row.replacement = Wait::none;
    row.replacement_slot = 0;
    row.spare = {};
}

void forget_vetoes(ActorEditor& editor) {
    if (editor.row().replacement == Wait::vetoed) editor.edit().replacement = Wait::due;
    if (editor.row().waiting_stacks == 0) return;
    for (const Stack& stack : editor.stacks()) {
        if (stack->wait == Wait::vetoed) editor.edit(stack).wait = Wait::due;
    }
}

std::uint64_t weapon_slots(const ActorReader& reader) {
    std::uint64_t slots = 0;
    for (const Stack& stack : reader.stacks()) {
        if (stack->on_belt() && reader.item_of(stack).is_weapon()) slots |= std::uint64_t{1} << stack->slot;
    }
    return slots;
}

Outcome take_over(ActorEditor& editor, const Stack& weapon) {
    if (weapon->drawn == 0) return draw(editor, weapon, Reach::draw_to_drive);
    set_driver(editor, weapon.key());
    return {};
}

}  // namespace lockstow::rules
