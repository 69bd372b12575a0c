#include <lockstow/sim/rules/detail/belt/belt.hpp>
#include <lockstow/sim/rules/detail/equipment/equipment.hpp>

namespace lockstow::rules {

Holder::Holder(Change& owner, Trail& own_trail, ActorId id, const ActorRow& row)
    : Holdings(owner.state, id, row),
      change(owner),
      trail(own_trail),
      driver_before_(row.driver),
      filters_before_(filters()) {
    trail.stacks.clear();
    trail.buckets_in_use = 0;
    trail.active_slots.clear();
    trail.emptied_slots.clear();
    trail.arrivals.clear();
}

LOCKSTOW_INLINE Before& Holder::add_to_trail(StackId stack) {
    Before& before = trail.stacks.push();
    before.id = stack;
    before.earlier = trail.latest_like(stack);
    before.trait_changed = false;
    trail.buckets[stack.value % 64] = static_cast<std::uint32_t>(trail.stacks.size());
    trail.buckets_in_use |= std::uint64_t{1} << (stack.value % 64);
    return before;
}

Before& Holder::remember(const Stack& stack) {
    for (std::uint32_t number = trail.latest_like(stack.key()); number != 0;
         number = trail.stacks[number - 1].earlier) {
        if (trail.stacks[number - 1].id == stack.key()) return trail.stacks[number - 1];
    }
    Before& before = add_to_trail(stack.key());
    before.position = static_cast<std::uint32_t>(&stack - stacks().data());
    before.existed = true;
    before.equipped = equipped(stack.row);
    before.row = stack.row;
    return before;
}

LOCKSTOW_FLATTEN StackRow& Holder::edit(const Stack& stack) {
    remember(stack);
    return change.state.stacks.edit(id(), stacks(), stack);
}

void Holder::insert(StackId stack, const StackRow& row, Arrival arrival) {
    Before& before = add_to_trail(stack);
    before = {stack, static_cast<std::uint32_t>(stacks().size()), before.earlier};
    if (belt() != nullptr && container(row.container).carried) trail.arrivals.push({stack, arrival});
    change.state.stacks.insert(id(), stack, row);
    change.grew = true;
    read_stacks();
}

void Holder::stop_carrying(const Stack& stack) {
    if (stack->on_belt()) {
        trail.emptied_slots.push({stack->slot, stack->item});
        replace_if_driver(*this, stack);
        clear_slot(*this, stack);
    }
    let_go(*this, stack);
}

void Holder::relocate(const Stack& stack, Location to) {
    const bool now_carried = container(to.container).carried;
    if (!now_carried) stop_carrying(stack);
    if (now_carried && !carried(stack) && belt() != nullptr) trail.arrivals.push({stack.key(), Arrival::fresh});
    edit(stack).locate(stack->on_belt() && !belt_takes_space() ? Location{.container = to.container} : to);
}

void Holder::release(const Stack& stack) {
    remember(stack);
    stop_carrying(stack);
    change.state.stacks.erase(id(), stacks(), stack);
    read_stacks();
}

void Holder::reduce(const Stack& stack, std::uint32_t count, StackId heir) {
    if (count < stack->count) {
        edit(stack).count -= count;
        return;
    }
    const std::int16_t slot = stack->slot;
    if (stack->traits != 0) change.state.traits.erase_all(stack.key());
    release(stack);
    const Stack* const merged = slot != no_slot && heir ? find(heir) : nullptr;
    if (merged != nullptr && carried(*merged) && !(*merged)->on_belt()) refill_slot(*this, slot, *merged);
}

void Holder::set_active_slot(ContainerIndex index, std::int16_t slot) {
    const std::int16_t old = active_slot(index);
    if (slot == old) return;
    for (const Stack& stack : stacks()) {
        if (stack->container == index && (stack->x == old || stack->x == slot)) remember(stack);
    }
    if (std::none_of(trail.active_slots.begin(), trail.active_slots.end(),
                     [&](auto seen) { return seen.container == index; })) {
        trail.active_slots.push({index, old});
    }
    auto& table = change.state.active_slots;
    if (slot == no_slot) {
        table.erase(id(), index);
    } else {
        (old == no_slot ? table.insert(id(), index) : table.edit(id(), index)).slot = slot;
    }
}

void Holder::refresh() {
    read_belt();
    const bool equipment_blocked = has_tag(state().catalogue.equipment_blocked);
    const bool belt_blocked = has_belt_blocking_tag();
    if (equipment_blocked != row().equipment_blocked) edit().equipment_blocked = equipment_blocked;
    if (belt_blocked != row().belt_blocked) edit().belt_blocked = belt_blocked;
}

Event& Holder::raise(EventKind kind) {
    return change.events.add({.kind = kind, .player = row().player, .actor = id()});
}

Event& Holder::raise(EventKind kind, StackId stack_id, const StackRow& stack) {
    Event event{.kind = kind,
                .player = row().player,
                .actor = id(),
                .stack = stack_id,
                .count = stack.count,
                .item = stack.item};
    // Only belt events tell of the belt, and only they leave out the address.
    if (event.is_belt_event()) {
        event.slot = static_cast<std::uint16_t>(stack.slot);
    } else {
        event.container = container(stack.container).id;
        event.x = static_cast<std::uint16_t>(stack.x);
        event.y = stack.y;
    }
    return change.events.add(event);
}

void Holder::explain(Omission omission, Reason reason, StackId stack, ItemId item, std::int16_t slot,
                     ContainerId in) const {
    if (!change.explaining) return;
    change.explanations.push_back({omission, reason, id(), stack, item, in, static_cast<std::uint16_t>(slot)});
}

}  // namespace lockstow::rules
