#include <lockstow/sim/rules/detail/gate/change.hpp>

namespace lockstow::rules {

namespace {

/// The slots, a bit each, that a command changed or lit.
struct SlotBits {
    std::uint64_t changed = 0;
    std::uint64_t lit_before = 0;
    std::uint64_t lit_now = 0;
};

std::uint64_t slot_bit(const StackRow& stack) { return stack.on_belt() ? std::uint64_t{1} << stack.slot : 0; }

void report_inventory(ActorEditor& editor, const StackBefore& before, const Stack* now) {
    if (now == nullptr) {
        editor.raise(EventKind::stack_removed, before.id, before.row);
    } else if (!before.existed) {
        editor.raise(EventKind::stack_added, *now);
    } else {
        if (before.row.location() != (*now)->location()) editor.raise(EventKind::stack_moved, *now);
        if (before.row.count != (*now)->count) editor.raise(EventKind::count_changed, *now).amount = before.row.count;
    }
}

void report_equipment(ActorEditor& editor, const StackBefore& before, const StackRow& now, bool equipped) {
    const StackRow& was = before.row;
    const bool stayed_equipped = before.equipped && equipped && was.location() == now.location();
    if (before.equipped && !stayed_equipped) editor.raise(EventKind::unequipped, before.id, was);
    if (equipped && !stayed_equipped) editor.raise(EventKind::equipped, before.id, now);
    const bool stayed_drawn = was.drawn != 0 && now.drawn != 0 && was.alt_places == now.alt_places;
    if (was.drawn != 0 && !stayed_drawn) editor.raise(EventKind::stowed, before.id, was);
    if (now.drawn != 0 && !stayed_drawn) editor.raise(EventKind::drawn, before.id, now);
    if ((stayed_equipped || stayed_drawn) && (was.count != now.count || before.trait_changed)) {
        editor.raise(EventKind::equipped_changed, before.id, now);
    }
}

void report_belt(ActorEditor& editor, const StackBefore& before, const StackRow& now, SlotBits& slots) {
    const StackRow& was = before.row;
    if (was.slot != now.slot) {
        if (was.on_belt()) editor.raise(EventKind::slot_left, before.id, was);
        slots.changed |= slot_bit(was) | slot_bit(now);
    } else if (was.count != now.count) {
        editor.raise(EventKind::slot_count_changed, before.id, now).amount = was.count;
    }
    if (editor.lit(was)) slots.lit_before |= slot_bit(was);
    if (editor.lit(now)) slots.lit_now |= slot_bit(now);
    if (was.wait == Wait::none && now.wait != Wait::none) editor.raise(EventKind::wait_began, before.id, now);
    if (was.wait != Wait::none && now.wait == Wait::none) editor.raise(EventKind::wait_ended, before.id, was);
}

Event& raise_about(ActorEditor& editor, EventKind kind, const Stack* stack) {
    return stack != nullptr ? editor.raise(kind, *stack) : editor.raise(kind);
}

void report_slots(ActorEditor& editor, EventKind kind, std::uint64_t slots) {
    for (; slots != 0; slots &= slots - 1) {
        const auto slot = static_cast<std::int16_t>(std::countr_zero(slots));
        raise_about(editor, kind, editor.on_slot(slot)).slot = static_cast<std::uint16_t>(slot);
    }
}

}  // namespace

LOCKSTOW_FLATTEN void ActorEditor::report() {
    SlotBits slots;
    const StackBefore* old_driver = nullptr;
    const StackRow gone;
    for (const StackBefore& before : edits.stacks) {
        const Stack* const stack = this->now(before);
        if (stack == nullptr && !before.existed) continue;
        const StackRow& now = stack != nullptr ? stack->row : gone;
        report_inventory(*this, before, stack);
        const bool is_equipped = stack != nullptr && equipped(now);
        if (before.equipped || is_equipped || (before.row.drawn | now.drawn) != 0)
            report_equipment(*this, before, now, is_equipped);
        if (before.row.on_belt() || now.on_belt()) report_belt(*this, before, now, slots);
        if (before.id == driver_before_) old_driver = &before;
    }
    if (slots_changed || slots.lit_before != slots.lit_now) {
        report_slots(*this, EventKind::slot_changed, slots.changed & all_slots());
        report_slots(*this, EventKind::slot_unlit, slots.lit_before & ~slots.lit_now);
        report_slots(*this, EventKind::slot_lit, slots.lit_now & ~slots.lit_before);
    }
    for (const auto& [index, old] : edits.active_slots) {
        const std::int16_t active = active_slot(index);
        if (active == old) continue;
        Event& event = raise_about(*this, EventKind::active_slot_changed,
                                   active != no_slot ? stack_at({active, 0, index}) : nullptr);
        event.container = container(index).id;
        event.x = static_cast<std::uint16_t>(active);
    }
    if (filters().data() != filters_before_.data())
        raise(EventKind::belt_changed).amount = static_cast<std::uint32_t>(filters().size());

    if (row().driver == driver_before_ && old_driver == nullptr) return;
    const Stack* const driver = row().driver ? find(row().driver) : nullptr;
    if (row().driver != driver_before_) raise_about(*this, EventKind::driver_changed, driver);
    std::int16_t old_slot = no_slot;
    if (driver_before_) old_slot = old_driver != nullptr ? old_driver->row.slot : (*this)[driver_before_]->slot;
    if (old_slot != driver_slot()) raise_about(*this, EventKind::driver_slot_changed, driver);
}

}  // namespace lockstow::rules
