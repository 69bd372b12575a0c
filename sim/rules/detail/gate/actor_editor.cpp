#include <lockstow/sim/rules/detail/belt/belt.hpp>
#include <lockstow/sim/rules/detail/equipment/equipment.hpp>

namespace lockstow::rules {

ActorEditor::ActorEditor(Change& owner, EditLog& own_edits, ActorId id, const ActorRow& row)
    : ActorReader(owner.state, id, row),
      change(owner),
      edits(own_edits),
      driver_before_(row.driver),
      filters_before_(filters()) {
    edits.stacks.clear();
    edits.buckets_in_use = 0;
    edits.active_slots.clear();
    edits.emptied_slots.clear();
    edits.arrivals.clear();
}

LOCKSTOW_INLINE StackBefore& ActorEditor::add_to_edits(StackId stack) {
    StackBefore& before = edits.stacks.push();
    before.id = stack;
    before.earlier = edits.latest_like(stack);
    before.trait_changed = false;
    edits.buckets[stack.value % 64] = static_cast<std::uint32_t>(edits.stacks.size());
    edits.buckets_in_use |= std::uint64_t{1} << (stack.value % 64);
    return before;
}

StackBefore& ActorEditor::remember(const Stack& stack) {
    for (std::uint32_t number = edits.latest_like(stack.key()); number != 0;
         number = edits.stacks[number - 1].earlier) {
        if (edits.stacks[number - 1].id == stack.key()) return edits.stacks[number - 1];
    }
    StackBefore& before = add_to_edits(stack.key());
    before.position = static_cast<std::uint32_t>(&stack - stacks().data());
    before.existed = true;
    before.equipped = equipped(stack.row);
    before.row = stack.row;
    return before;
}

LOCKSTOW_FLATTEN StackRow& ActorEditor::edit(const Stack& stack) {
    remember(stack);
    return change.state.stacks.edit(id(), stacks(), stack);
}

void ActorEditor::insert(StackId stack, const StackRow& row, Arrival arrival) {
    StackBefore& before = add_to_edits(stack);
    before = {stack, static_cast<std::uint32_t>(stacks().size()), before.earlier};
    if (belt() != nullptr && container(row.container).carried) edits.arrivals.push({stack, arrival});
    change.state.stacks.insert(id(), stack, row);
    change.grew = true;
    read_stacks();
}

void ActorEditor::stop_carrying(const Stack& stack) {
    if (stack->on_belt()) {
        edits.emptied_slots.push({stack->slot, stack->item});
        replace_if_driver(*this, stack);
        clear_slot(*this, stack);
    }
    let_go(*this, stack);
}

void ActorEditor::relocate(const Stack& stack, Location to) {
    const bool now_carried = container(to.container).carried;
    if (!now_carried) stop_carrying(stack);
    if (now_carried && !carried(stack) && belt() != nullptr) edits.arrivals.push({stack.key(), Arrival::fresh});
    edit(stack).locate(stack->on_belt() && !belt_takes_space() ? Location{.container = to.container} : to);
}

void ActorEditor::release(const Stack& stack) {
    remember(stack);
    stop_carrying(stack);
    change.state.stacks.erase(id(), stacks(), stack);
    read_stacks();
}

void ActorEditor::reduce(const Stack& stack, std::uint32_t count, StackId heir) {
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

void ActorEditor::set_active_slot(ContainerIndex index, std::int16_t slot) {
    const std::int16_t old = active_slot(index);
    if (slot == old) return;
    for (const Stack& stack : stacks()) {
        if (stack->container == index && (stack->x == old || stack->x == slot)) remember(stack);
    }
    if (std::none_of(edits.active_slots.begin(), edits.active_slots.end(),
                     [&](auto seen) { return seen.container == index; })) {
        edits.active_slots.push({index, old});
    }
    auto& table = change.state.active_slots;
    if (slot == no_slot) {
        table.erase(id(), index);
    } else {
        (old == no_slot ? table.insert(id(), index) : table.edit(id(), index)).slot = slot;
    }
}

void ActorEditor::refresh() {
    read_belt();
    const bool equipment_blocked = has_tag(state().catalogue.equipment_blocked);
    const bool belt_blocked = has_belt_blocking_tag();
    if (equipment_blocked != row().equipment_blocked) edit().equipment_blocked = equipment_blocked;
    if (belt_blocked != row().belt_blocked) edit().belt_blocked = belt_blocked;
}

Event& ActorEditor::raise(EventKind kind) {
    return change.events.add({.kind = kind, .player = row().player, .actor = id()});
}

Event& ActorEditor::raise(EventKind kind, StackId stack_id, const StackRow& stack) {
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

void ActorEditor::explain(Omission omission, Reason reason, StackId stack, ItemId item, std::int16_t slot,
                          ContainerId in) const {
    if (!change.explaining) return;
    change.explanations.push_back({omission, reason, id(), stack, item, in, static_cast<std::uint16_t>(slot)});
}

}  // namespace lockstow::rules
