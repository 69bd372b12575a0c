#include <lockstow/sim/rules/detail/belt/belt.hpp>
#include <lockstow/sim/rules/detail/equipment/equipment.hpp>
#include <lockstow/sim/rules/detail/state/container_names.hpp>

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
    before.trait_changed = before.gone = false;
    edits.buckets[stack.value % 64] = static_cast<std::uint32_t>(edits.stacks.size());
    edits.buckets_in_use |= std::uint64_t{1} << (stack.value % 64);
    return before;
}

LOCKSTOW_INLINE StackBefore* ActorEditor::remembered(StackId stack) {
    for (std::uint32_t number = edits.latest_like(stack); number != 0; number = edits.stacks[number - 1].earlier) {
        if (edits.stacks[number - 1].id == stack) return &edits.stacks[number - 1];
    }
    return nullptr;
}

LOCKSTOW_INLINE StackBefore& ActorEditor::remember_alone(const Stack& stack) {
    StackBefore& before = add_to_edits(stack.key());
    before.position = static_cast<std::uint32_t>(&stack - stacks().data());
    before.existed = true;
    before.equipped = equipped(stack.row);
    before.row = stack.row;
    return before;
}

StackBefore& ActorEditor::remember(const Stack& stack) {
    if (StackBefore* const before = remembered(stack.key())) return *before;
    return may_hold() ? remember_with_contents(stack) : remember_alone(stack);
}

// Whether contents are carried or equipped follows from their holder, so they are noted before it changes.
LOCKSTOW_NOINLINE StackBefore& ActorEditor::remember_with_contents(const Stack& stack) {
    const std::size_t position = edits.stacks.size();
    remember_alone(stack).known_carried = carried(stack);
    for (const Stack& other : item_of(stack).is_holder() ? stacks() : std::span<const Stack>()) {
        if (is_held(other->container) && is_inside(other->container, stack.key()) && remembered(other.key()) == nullptr)
            remember_alone(other).known_carried = carried(other);
    }
    return edits.stacks[position];
}

LOCKSTOW_FLATTEN StackRow& ActorEditor::edit(const Stack& stack) {
    remember(stack);
    return change.state.stacks.edit(id(), stacks(), stack);
}

void ActorEditor::insert(StackId stack, const StackRow& row, Arrival arrival) {
    StackBefore& before = add_to_edits(stack);
    before = {stack, static_cast<std::uint32_t>(stacks().size()), before.earlier};
    before.known_carried = carries(row.container);
    if (belt() != nullptr && before.known_carried) edits.arrivals.push({stack, arrival});
    change.state.stacks.insert(id(), stack, row);
    change.grew = true;
    read_stacks();
    if (may_hold()) add_containers(stack, state().catalogue.items[row.item]);
}

LOCKSTOW_NOINLINE void ActorEditor::add_containers(StackId holder, const Item& item) {
    // The limit is checked afterwards, when the containers of holders that left are gone. This keeps numbers in range.
    too_many_containers_ = too_many_containers_ || held_containers().size() > 3 * limits::held_containers_per_actor;
    for (std::uint32_t position = 0; position < item.containers.size() && !too_many_containers_; ++position) {
        const auto index = static_cast<ContainerIndex>(lowest_free_key(held_containers(), first_held));
        change.state.held_containers.insert(id(), index, {item.containers[position]->id, holder, position});
        name_slots(change.state, *item.containers[position]);
    }
}

LOCKSTOW_NOINLINE bool ActorEditor::forget_lost_containers() {
    for (std::size_t position = lost_containers_ ? held_containers().size() : 0; position-- > 0;) {
        const auto all = held_containers();
        if (find(all[position]->holder) == nullptr) change.state.held_containers.erase(id(), all, all[position]);
    }
    return !too_many_containers_ && held_containers().size() <= limits::held_containers_per_actor;
}

LOCKSTOW_NOINLINE bool ActorEditor::settle_contents() {
    Scratch<OrderedStack> changed(change.arena);
    for (StackBefore& before : edits.stacks) {
        const Stack* const stack = now(before);
        if (stack == nullptr || !is_held((*stack)->container) || carried(*stack) == before.known_carried) continue;
        before.known_carried = !before.known_carried;
        changed.push_back({(*stack)->order(), before.id});
    }
    sort_in_stack_order(changed);
    for (const auto& [order, stack] : changed) {
        if (!carried((*this)[stack])) {
            stop_carrying((*this)[stack]);
        } else if (belt() != nullptr && !selection_is_set) {
            edits.arrivals.push({stack, Arrival::fresh});
        }
    }
    return !changed.empty();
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
    const bool now_carried = carries(to.container);
    const bool was_carried = may_hold() ? std::exchange(remember(stack).known_carried, now_carried) : carried(stack);
    if (!now_carried) stop_carrying(stack);
    if (now_carried && !was_carried && belt() != nullptr) edits.arrivals.push({stack.key(), Arrival::fresh});
    const bool has_address = !stack->on_belt() || takes_space_on_belt(stack->item, to.container);
    edit(stack).locate(has_address ? to : Location{.container = to.container});
}

LOCKSTOW_INLINE void ActorEditor::release_alone(const Stack& stack) {
    stop_carrying(stack);
    change.state.stacks.erase(id(), stacks(), stack);
    read_stacks();
}

LOCKSTOW_NOINLINE const Stack& ActorEditor::remove_contents(const Stack& stack, bool destroy) {
    if (!item_of(stack).is_holder()) return stack;
    const StackId outer = stack.key();
    Scratch<OrderedStack> contents(change.arena);
    list_in_stack_order(contents, [&](const Stack& other) { return is_inside(other->container, outer); });
    remember(stack);
    for (const auto& [order, inner] : contents) {
        remember((*this)[inner]);
        stop_carrying((*this)[inner]);
    }
    // The innermost go first, so that no stack is ever without its holder.
    for (auto inner = contents.rbegin(); inner != contents.rend(); ++inner) {
        if (destroy) change.state.traits.erase_all(inner->second);
        release_alone((*this)[inner->second]);
    }
    lost_containers_ = true;
    return (*this)[outer];
}

void ActorEditor::release(const Stack& stack) {
    remember(stack).gone = true;
    release_alone(may_hold() ? remove_contents(stack, false) : stack);
}

void ActorEditor::release_all(std::span<const OrderedStack> all) {
    for (const auto& [order, stack] : all) {
        StackBefore* const before = remembered(stack);
        (before != nullptr ? *before : remember_alone((*this)[stack])).gone = true;
    }
    for (const Stack& stack : stacks()) {
        if (stack->on_belt() || stack->drawn != 0 || stack.key() == row().reach_target) stop_carrying(stack);
    }
    // Erasing the last row moves no other.
    for (; !stacks().empty(); read_stacks()) change.state.stacks.erase(id(), stacks(), stacks().back());
    lost_containers_ = true;
}

void ActorEditor::reduce(const Stack& stack, std::uint32_t count, StackId heir) {
    if (count < stack->count) {
        edit(stack).count -= count;
        return;
    }
    const std::int16_t slot = stack->slot;
    if (stack->traits != 0) change.state.traits.erase_all(stack.key());
    remember(stack).gone = true;
    release_alone(may_hold() ? remove_contents(stack, true) : stack);
    if (slot != no_slot && !heir) edits.emptied_slots.back().ran_out = true;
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
        if (is_held(stack.container) && traits_of(kind).amount == lockstow::Amount::holder)
            event.amount = state().held_containers.find(id(), stack.container)->holder.value;
    }
    return change.events.add(event);
}

void ActorEditor::explain(Omission omission, Reason reason, StackId stack, ItemId item, std::int16_t slot,
                          ContainerId in) const {
    if (!change.explaining) return;
    change.explanations.push_back({omission, reason, id(), stack, item, in, static_cast<std::uint16_t>(slot)});
}

}  // namespace lockstow::rules
