#include <lockstow/sim/rules/detail/belt/belt.hpp>
#include <lockstow/sim/rules/detail/equipment/equipment.hpp>
#include <lockstow/sim/rules/detail/inventory/inventory.hpp>

namespace lockstow::rules {

namespace {

/// Rule B9: whether taking this grip would have a lesser item put a weapon away.
bool weapon_keeps_place(const Holdings& holdings, const Item& item, bool alt_places) {
    if (item.is_weapon() || holdings.belt() == nullptr || !holdings.belt()->spec->weapon_keeps_place) return false;
    return holdings.any_stack([&](const Stack& stack) {
        return (holdings.places_of(stack) & item.grip(alt_places).places) != 0 && holdings.item_of(stack).is_weapon();
    }) != nullptr;
}

bool may_wait(const Holdings& holdings, const Stack& stack) {
    return stack->on_belt() && holdings.belt()->spec->restore;
}

/// A stack that a hand command names, or why the command is refused.
template <class Then>
Outcome with_stack_in_reach(Holder& holder, const StackRef& named, bool carried_only, Then then) {
    const Stack* const stack = holder.resolve(named);
    if (stack == nullptr) return Refusal::no_such_stack;
    const Container& container = holder.container((*stack)->container);
    if (!container.spec->accessible || (carried_only && !container.carried)) return Refusal::not_accessible;
    if (const Refusal refusal = hands_refusal(holder); refusal != Refusal::none) return refusal;
    return then(*stack);
}

}  // namespace

Refusal hands_refusal(const Holdings& holdings) {
    const ActorRow& row = holdings.row();
    if (row.equipment_blocked) return Refusal::equipment_blocked;
    const bool in_move = row.busy_until != Frame{} && !holdings.kind().spec->change_while_busy;
    return row.reach != Reach::none || in_move ? Refusal::busy : Refusal::none;
}

std::optional<bool> free_grip(const Holdings& holdings, const Item& item) {
    const ActorRow& row = holdings.row();
    std::uint64_t taken = 0;
    for (const Stack& stack : holdings.stacks()) taken |= holdings.places_of(stack);
    if (row.reach >= Reach::draw)
        taken |= holdings.item_of(holdings[row.reach_target]).grip(row.reach_alt_places).places;
    for (const bool alt_places : {false, true}) {
        const std::uint64_t places = item.grip(alt_places).places;
        if (places != 0 && (places & taken) == 0) return alt_places;
    }
    return {};
}

void arrive(Holder& holder, const Stack& stack, bool alt_places, bool drives) {
    std::uint8_t latest = 0;
    for (const Stack& other : holder.stacks()) latest = std::max(latest, other->drawn);
    set_wait(holder, stack, Wait::none);
    StackRow& row = holder.edit(stack);
    row.drawn = static_cast<std::uint8_t>(latest + 1);
    row.alt_places = alt_places;
    if (!holder.item_of(stack).is_weapon()) return;
    if (drives || !holder.row().driver) holder.edit().driver = stack.key();
    cancel_replacement(holder);
}

void put_away(Holder& holder, const Stack& stack, const Item* by) {
    const std::uint8_t order = stack->drawn;
    StackRow& row = holder.edit(stack);
    row.drawn = 0;
    row.alt_places = false;
    for (const Stack& other : holder.stacks()) {
        if (other->drawn > order) --holder.edit(other).drawn;
    }
    if (holder.row().driver == stack.key()) {
        const Stack* const next = holder.earliest_drawn(Role::weapon);
        holder.edit().driver = next != nullptr ? next->key() : StackId{};
    }
    if (by != nullptr && by->is_weapon() && !holder.item_of(stack).is_weapon() && may_wait(holder, stack)) {
        set_wait(holder, stack, Wait::due);
    }
}

void let_go(Holder& holder, const Stack& stack) {
    if (holder.row().reach_target == stack.key()) cancel_reach(holder);
    if (stack->drawn != 0) put_away(holder, stack, nullptr);
}

Outcome draw(Holder& holder, const Stack& stack, Reach reach) {
    if (stack->drawn != 0) return {};
    const Item& item = holder.item_of(stack);
    if (!item.drawable()) return Refusal::not_drawable;
    std::optional<bool> alt_places = free_grip(holder, item);
    if (!alt_places && !weapon_keeps_place(holder, item, false)) alt_places = false;
    if (!alt_places && item.grip(true).places != 0 && !weapon_keeps_place(holder, item, true)) alt_places = true;
    if (alt_places) return begin_reach(holder, stack, reach, *alt_places) ? Refusal::none : Refusal::vetoed;

    if (!may_wait(holder, stack)) return Refusal::weapon_keeps_place;
    set_wait(holder, stack, Wait::due);
    Outcome outcome;
    outcome.waiting = true;
    return outcome;
}

Outcome stow(Holder& holder, const Stack& stack) {
    set_wait(holder, stack, Wait::none);
    return stack->drawn == 0 || begin_reach(holder, stack, Reach::stow, false) ? Refusal::none : Refusal::vetoed;
}

Outcome use(Holder& holder, const Stack& stack) {
    const std::uint32_t consumed = holder.item_of(stack).spec->consumed_on_use;
    if (consumed > stack->count) return Refusal::bad_count;
    holder.raise(EventKind::used, stack).amount = consumed;
    if (consumed != 0) holder.reduce(stack, consumed);
    return {};
}

Outcome run(Holder& holder, const DrawStack& command) {
    return with_stack_in_reach(holder, command.stack, true, [&](const Stack& stack) { return draw(holder, stack); });
}

Outcome run(Holder& holder, const StowStack& command) {
    return with_stack_in_reach(holder, command.stack, true, [&](const Stack& stack) { return stow(holder, stack); });
}

Outcome run(Holder& holder, const Use& command) {
    return with_stack_in_reach(holder, command.stack, false, [&](const Stack& stack) { return use(holder, stack); });
}

Outcome run(Holder& holder, const ForceDraw& command) {
    const Stack* const stack = holder.resolve(command.stack);
    if (stack == nullptr) return Refusal::no_such_stack;
    if (!holder.carried(*stack)) return Refusal::not_accessible;
    const Item& item = holder.item_of(*stack);
    if (!item.drawable()) return Refusal::not_drawable;
    cancel_reach(holder);
    if ((*stack)->drawn != 0) return {};
    const bool alt_places = free_grip(holder, item).value_or(false);
    while (const Stack* const in_the_way = holder.in_places(item.grip(alt_places).places))
        put_away(holder, *in_the_way, &item);
    arrive(holder, *stack, alt_places);
    return {};
}

Outcome run(Holder& holder, const DropHeld& /*command*/) {
    const Stack* const stack =
        holder.row().driver ? holder.find(holder.row().driver) : holder.earliest_drawn(Role::held);
    if (stack == nullptr) return Refusal::no_such_stack;
    return drop(holder, *stack, (*stack)->count);
}

}  // namespace lockstow::rules
