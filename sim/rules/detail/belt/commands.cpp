#include <lockstow/sim/rules/detail/belt/belt.hpp>
#include <lockstow/sim/rules/detail/equipment/equipment.hpp>
#include <lockstow/sim/rules/detail/state/actor_names.hpp>

namespace lockstow::rules {

namespace {

Refusal check_slot(const Holder& holder, Slot slot) {
    if (holder.belt() == nullptr) return Refusal::no_belt;
    return slot.value < holder.filters().size() ? Refusal::none : Refusal::no_such_slot;
}

Refusal check_belt_is_usable(const Holder& holder) {
    return holder.row().belt_blocked ? Refusal::belt_blocked : hands_refusal(holder);
}

/// Rule B8's refusals, in order, and then the command.
template <class Then>
Outcome with_pressed_stack(Holder& holder, Slot slot, Then then) {
    if (const Refusal refusal = check_slot(holder, slot); refusal != Refusal::none) return refusal;
    if (const Refusal refusal = check_belt_is_usable(holder); refusal != Refusal::none) return refusal;
    const Stack* const stack = holder.on_slot(static_cast<std::int16_t>(slot.value));
    if (stack == nullptr) return Refusal::empty_slot;
    return then(*stack);
}

void unassign(Holder& holder, const Stack& stack) {
    replace_if_driver(holder, stack);
    let_go(holder, stack);
    clear_slot(holder, stack);
}

/// Takes off the belt each stack that its slot, as it is now, does not admit. They stay in hand.
void fit_to_belt(Holder& holder) {
    holder.refresh();
    cancel_replacement(holder);
    for (const Stack& stack : holder.stacks()) {
        if (!stack->on_belt()) continue;
        const auto slot = static_cast<std::size_t>(stack->slot);
        if (slot >= holder.filters().size() || !holder.filters()[slot].admits(holder.item_of(stack))) {
            clear_slot(holder, stack);
        } else if (!holder.belt_takes_space()) {
            put_on_slot(holder, stack, stack->slot);
        } else if (stack->x < 0) {
            holder.has_homeless = true;
        }
    }
}

void change_belt(Holder& holder, BeltId belt) {
    holder.edit().belt = belt;
    fit_to_belt(holder);
}

}  // namespace

Outcome run(Holder& holder, const Assign& command) {
    if (const Refusal refusal = check_slot(holder, command.slot); refusal != Refusal::none) return refusal;
    const Stack* const stack = holder.resolve(command.stack);
    if (stack == nullptr) return Refusal::no_such_stack;
    if (!holder.carried(*stack)) return Refusal::not_accessible;
    const Item& item = holder.item_of(*stack);
    if (!holder.filters()[command.slot.value].admits(item)) return Refusal::filter;
    const auto slot = static_cast<std::int16_t>(command.slot.value);
    const std::int16_t from = (*stack)->slot;
    if (from == slot) return {};

    if (const Stack* const occupant = holder.on_slot(slot)) {
        if (from != no_slot && holder.filters()[static_cast<std::size_t>(from)].admits(holder.item_of(*occupant))) {
            put_on_slot(holder, *occupant, from);
        } else {
            unassign(holder, *occupant);
        }
    }
    if (from == no_slot && at_copy_limit(holder, item)) return Refusal::copy_limit;
    put_on_slot(holder, *stack, slot);
    return {};
}

Outcome run(Holder& holder, const Unassign& command) {
    if (const Refusal refusal = check_slot(holder, command.slot); refusal != Refusal::none) return refusal;
    const Stack* const stack = holder.on_slot(static_cast<std::int16_t>(command.slot.value));
    if (stack == nullptr) return Refusal::empty_slot;
    holder.explain(Omission::not_refilled, Reason::unassigned, *stack);
    unassign(holder, *stack);
    return {};
}

Outcome run(Holder& holder, const Press& command) {
    return with_pressed_stack(holder, command.slot, [&](const Stack& stack) {
        if (holder.item_of(stack).equip == nullptr) return use(holder, stack);
        return stack->drawn != 0 || stack->wait != Wait::none ? stow(holder, stack) : draw(holder, stack);
    });
}

Outcome run(Holder& holder, const Draw& command) {
    return with_pressed_stack(holder, command.slot, [&](const Stack& stack) { return draw(holder, stack); });
}

Outcome run(Holder& holder, const Stow& command) {
    return with_pressed_stack(holder, command.slot, [&](const Stack& stack) { return stow(holder, stack); });
}

Outcome run(Holder& holder, const Cycle& command) {
    if (holder.belt() == nullptr) return Refusal::no_belt;
    if (const Refusal refusal = check_belt_is_usable(holder); refusal != Refusal::none) return refusal;
    const std::int16_t from = holder.driver_slot();
    const std::uint64_t own = from != no_slot ? std::uint64_t{1} << from : 0;
    const std::uint64_t others = weapon_slots(holder) & ~own;
    if (others == 0) return Refusal::no_weapon;

    const bool forward = command.direction == Direction::next;
    const std::uint64_t before = others & (own - 1);
    const std::uint64_t unwrapped = forward ? others & ~before : before;
    const std::uint64_t choices = unwrapped != 0 ? unwrapped : others;
    const int slot = forward ? std::countr_zero(choices) : 63 - std::countl_zero(choices);
    return take_over(holder, *holder.on_slot(static_cast<std::int16_t>(slot)));
}

Outcome run(Holder& holder, const SetConfig& command) {
    if (command.config && holder.state().catalogue.configs.find(command.config) == nullptr)
        return Refusal::unknown_name;
    if (command.config == holder.row().config) return {};
    holder.edit().config = command.config;
    fit_to_belt(holder);
    return {};
}

Outcome run(Change& change, const Possess& command) {
    State& state = change.state;
    Holder* const old = change.holder(command.actor);
    const ControllerRow* const idle = state.controllers.find(command.actor);
    if (old == nullptr && idle == nullptr) return Refusal::no_such_actor;
    Holder* const next = change.holder(command.other);
    if (next == nullptr) return Refusal::no_such_actor;
    if (next == old) return {};

    const BeltId belt = old != nullptr ? old->row().belt : idle->belt;
    if (old != nullptr) {
        change_belt(*old, {});
    } else {
        state.controllers.erase(command.actor);
        forget_name(state, command.actor);
    }
    next->list_in_stack_order(change.ordered);
    change_belt(*next, {});
    change_belt(*next, belt);
    for (const auto& [order, id] : change.ordered) next->trail.arrivals.push({id, Arrival::fresh});
    return {};
}

}  // namespace lockstow::rules
