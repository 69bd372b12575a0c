#include <lockstow/sim/rules/belt/belt.hpp>
#include <lockstow/sim/rules/equipment/equipment.hpp>

namespace lockstow::rules {

Holder::Holder(Change& owner, Trail& own_trail, ActorId id, const ActorRow& row)
    : Holdings(owner.state, id, row),
      change(owner),
      trail(own_trail),
      driver_before_(row.driver),
      filters_before_(filters()) {
    trail.stacks.clear();
    trail.active_slots.clear();
    trail.emptied_slots.clear();
    trail.arrivals.clear();
}

Before& Holder::remember(const Stack& stack) {
    for (auto before = trail.stacks.rbegin(); before != trail.stacks.rend(); ++before) {
        if (before->id == stack.key()) return *before;
    }
    Before& before = trail.stacks.emplace_back();
    before.id = stack.key();
    before.position = static_cast<std::uint32_t>(&stack - stacks().data());
    before.existed = true;
    before.equipped = equipped(stack.row);
    before.row = stack.row;
    return before;
}

StackRow& Holder::edit(const Stack& stack) {
    remember(stack);
    return change.state.stacks.edit(id(), stacks(), stack);
}

void Holder::insert(StackId stack, const StackRow& row, Arrival arrival) {
    Before& before = trail.stacks.emplace_back();
    before.id = stack;
    before.position = static_cast<std::uint32_t>(stacks().size());
    if (belt() != nullptr && container(row.container).carried) trail.arrivals.emplace_back(stack, arrival);
    change.state.stacks.insert(id(), stack, row);
    change.grew = true;
    read_stacks();
}

void Holder::stop_carrying(const Stack& stack) {
    if (stack->on_belt()) {
        trail.emptied_slots.emplace_back(stack->slot, stack->item);
        replace_if_driver(*this, stack);
        clear_slot(*this, stack);
    }
    let_go(*this, stack);
}

void Holder::relocate(const Stack& stack, Location to) {
    const bool now_carried = container(to.container).carried;
    if (!now_carried) stop_carrying(stack);
    if (now_carried && !carried(stack) && belt() != nullptr) trail.arrivals.emplace_back(stack.key(), Arrival::fresh);
    edit(stack).locate(stack->on_belt() && !belt_takes_space() ? Location{.container = to.container} : to);
}

void Holder::release(const Stack& stack) {
    remember(stack);
    stop_carrying(stack);
    change.state.stacks.erase(id(), stack.key());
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
                     [&](auto seen) { return seen.first == index; })) {
        trail.active_slots.emplace_back(index, old);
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
    Event& event = change.raise(kind);
    event.player = row().player;
    event.actor = id();

    return event;
}

Event& Holder::raise(EventKind kind, StackId stack_id, const StackRow& stack) {
    Event& event = raise(kind);
    event.stack = stack_id;
    event.count = stack.count;
    event.item = stack.item;
    // Only belt events tell of the belt, and only they leave out the address.
    if (event.is_belt_event()) {
        event.slot = static_cast<std::uint16_t>(stack.slot);
    } else {
        event.container = container(stack.container).id;
        event.x = static_cast<std::uint16_t>(stack.x);
        event.y = stack.y;
    }
    return event;
}

void Holder::explain(Omission omission, Reason reason, StackId stack, ItemId item, std::int16_t slot,
                     ContainerId in) const {
    if (!change.explaining) return;
    change.explanations.push_back({omission, reason, id(), stack, item, in, static_cast<std::uint16_t>(slot)});
}

}  // namespace lockstow::rules
