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

void report_inventory(Holder& holder, const Before& before, const Stack* now) {
    if (now == nullptr) {
        holder.raise(EventKind::stack_removed, before.id, before.row);
    } else if (!before.existed) {
        holder.raise(EventKind::stack_added, *now);
    } else {
        if (before.row.location() != (*now)->location()) holder.raise(EventKind::stack_moved, *now);
        if (before.row.count != (*now)->count) holder.raise(EventKind::count_changed, *now).amount = before.row.count;
    }
}

void report_equipment(Holder& holder, const Before& before, const StackRow& now, bool equipped) {
    const StackRow& was = before.row;
    const bool stayed_equipped = before.equipped && equipped && was.location() == now.location();
    if (before.equipped && !stayed_equipped) holder.raise(EventKind::unequipped, before.id, was);
    if (equipped && !stayed_equipped) holder.raise(EventKind::equipped, before.id, now);
    const bool stayed_drawn = was.drawn != 0 && now.drawn != 0 && was.alt_places == now.alt_places;
    if (was.drawn != 0 && !stayed_drawn) holder.raise(EventKind::stowed, before.id, was);
    if (now.drawn != 0 && !stayed_drawn) holder.raise(EventKind::drawn, before.id, now);
    if ((stayed_equipped || stayed_drawn) && (was.count != now.count || before.trait_changed)) {
        holder.raise(EventKind::equipped_changed, before.id, now);
    }
}

void report_belt(Holder& holder, const Before& before, const StackRow& now, SlotBits& slots) {
    const StackRow& was = before.row;
    if (was.slot != now.slot) {
        if (was.on_belt()) holder.raise(EventKind::slot_left, before.id, was);
        slots.changed |= slot_bit(was) | slot_bit(now);
    } else if (was.count != now.count) {
        holder.raise(EventKind::slot_count_changed, before.id, now).amount = was.count;
    }
    if (holder.lit(was)) slots.lit_before |= slot_bit(was);
    if (holder.lit(now)) slots.lit_now |= slot_bit(now);
    if (was.wait == Wait::none && now.wait != Wait::none) holder.raise(EventKind::wait_began, before.id, now);
    if (was.wait != Wait::none && now.wait == Wait::none) holder.raise(EventKind::wait_ended, before.id, was);
}

Event& raise_about(Holder& holder, EventKind kind, const Stack* stack) {
    return stack != nullptr ? holder.raise(kind, *stack) : holder.raise(kind);
}

void report_slots(Holder& holder, EventKind kind, std::uint64_t slots) {
    for (; slots != 0; slots &= slots - 1) {
        const auto slot = static_cast<std::int16_t>(std::countr_zero(slots));
        raise_about(holder, kind, holder.on_slot(slot)).slot = static_cast<std::uint16_t>(slot);
    }
}

}  // namespace

LOCKSTOW_FLATTEN void Holder::report() {
    SlotBits slots;
    const Before* old_driver = nullptr;
    const StackRow gone;
    for (const Before& before : trail.stacks) {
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
    for (const auto& [index, old] : trail.active_slots) {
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
