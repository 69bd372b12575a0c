#include <lockstow/sim/rules/detail/belt/belt.hpp>
#include <lockstow/sim/rules/detail/equipment/equipment.hpp>
#include <lockstow/sim/rules/detail/state/actor_names.hpp>

namespace lockstow::rules {

namespace {

Refusal check_slot(const ActorEditor& editor, Slot slot) {
    if (editor.belt() == nullptr) return Refusal::no_belt;
    return slot.value < editor.filters().size() ? Refusal::none : Refusal::no_such_slot;
}

Refusal check_belt_is_usable(const ActorEditor& editor) {
    return editor.row().belt_blocked ? Refusal::belt_blocked : hands_refusal(editor);
}

/// Rule B8's refusals, in order, and then the command.
template <class Then>
Outcome with_pressed_stack(ActorEditor& editor, Slot slot, Then then) {
    if (const Refusal refusal = check_slot(editor, slot); refusal != Refusal::none) return refusal;
    if (const Refusal refusal = check_belt_is_usable(editor); refusal != Refusal::none) return refusal;
    const Stack* const stack = editor.on_slot(static_cast<std::int16_t>(slot.value));
    if (stack == nullptr) return Refusal::empty_slot;
    return then(*stack);
}

void unassign(ActorEditor& editor, const Stack& stack) {
    replace_if_driver(editor, stack);
    if (editor.row().reach_target == stack.key()) cancel_reach(editor);
    let_go(editor, stack);
    clear_slot(editor, stack);
}

/// Takes off the belt each stack that its slot, as it is now, does not admit. They stay in hand.
void fit_to_belt(ActorEditor& editor) {
    editor.refresh();
    cancel_replacement(editor);
    for (const Stack& stack : editor.stacks()) {
        if (!stack->on_belt()) continue;
        const auto slot = static_cast<std::size_t>(stack->slot);
        if (slot >= editor.filters().size() || !editor.filters()[slot].admits(editor.item_of(stack))) {
            clear_slot(editor, stack);
        } else if (!editor.belt_takes_space()) {
            put_on_slot(editor, stack, stack->slot);
        } else if (stack->x < 0) {
            editor.has_homeless = true;
        }
    }
    fit_kept_slots(editor);
    note_driver(editor);
}

void change_belt(ActorEditor& editor, BeltId belt) {
    editor.edit().belt = belt;
    fit_to_belt(editor);
}

}  // namespace

Outcome run(ActorEditor& editor, const Assign& command) {
    if (const Refusal refusal = check_slot(editor, command.slot); refusal != Refusal::none) return refusal;
    const Stack* const stack = editor.resolve(command.stack);
    if (stack == nullptr) return Refusal::no_such_stack;
    if (!editor.carried(*stack)) return Refusal::not_accessible;
    const Item& item = editor.item_of(*stack);
    if (!editor.filters()[command.slot.value].admits(item)) return Refusal::filter;
    const auto slot = static_cast<std::int16_t>(command.slot.value);
    const std::int16_t from = (*stack)->slot;
    if (from == slot) return {};

    if (const Stack* const occupant = editor.on_slot(slot)) {
        if (from != no_slot && editor.filters()[static_cast<std::size_t>(from)].admits(editor.item_of(*occupant))) {
            put_on_slot(editor, *occupant, from);
        } else {
            unassign(editor, *occupant);
        }
    }
    if (from == no_slot && at_copy_limit(editor, item)) return Refusal::copy_limit;
    put_on_slot(editor, *stack, slot);
    return {};
}

Outcome run(ActorEditor& editor, const Unassign& command) {
    if (const Refusal refusal = check_slot(editor, command.slot); refusal != Refusal::none) return refusal;
    const Stack* const stack = editor.on_slot(static_cast<std::int16_t>(command.slot.value));
    if (stack == nullptr) return Refusal::empty_slot;
    editor.explain(Omission::not_refilled, Reason::unassigned, *stack);
    unassign(editor, *stack);
    return {};
}

Outcome run(ActorEditor& editor, const Press& command) {
    return with_pressed_stack(editor, command.slot, [&](const Stack& stack) {
        if (editor.item_of(stack).equip == nullptr) return use(editor, stack);
        return stack->drawn != 0 || stack->wait != Wait::none ? stow(editor, stack) : draw(editor, stack);
    });
}

Outcome run(ActorEditor& editor, const Draw& command) {
    return with_pressed_stack(editor, command.slot, [&](const Stack& stack) { return draw(editor, stack); });
}

Outcome run(ActorEditor& editor, const Stow& command) {
    return with_pressed_stack(editor, command.slot, [&](const Stack& stack) { return stow(editor, stack); });
}

Outcome run(ActorEditor& editor, const Cycle& command) {
    if (editor.belt() == nullptr) return Refusal::no_belt;
    if (const Refusal refusal = check_belt_is_usable(editor); refusal != Refusal::none) return refusal;
    const std::int16_t from = editor.driver_slot();
    const std::uint64_t own = from != no_slot ? std::uint64_t{1} << from : 0;
    const std::uint64_t others = weapon_slots(editor) & ~own;
    if (others == 0) return Refusal::no_weapon;

    const bool forward = command.direction == Direction::next;
    const std::uint64_t before = others & (own - 1);
    const std::uint64_t unwrapped = forward ? others & ~before : before;
    const std::uint64_t choices = unwrapped != 0 ? unwrapped : others;
    const int slot = forward ? std::countr_zero(choices) : 63 - std::countl_zero(choices);
    return take_over(editor, *editor.on_slot(static_cast<std::int16_t>(slot)));
}

Outcome run(ActorEditor& editor, const SetConfig& command) {
    if (command.config && editor.state().catalogue.configs.find(command.config) == nullptr)
        return Refusal::unknown_name;
    if (command.config == editor.row().config) return {};
    editor.edit().config = command.config;
    fit_to_belt(editor);
    return {};
}

Outcome run(Change& change, const Possess& command) {
    State& state = change.state;
    ActorEditor* const old = change.editor(command.actor);
    const ControllerRow* const idle = state.controllers.find(command.actor);
    if (old == nullptr && idle == nullptr) return Refusal::no_such_actor;
    ActorEditor* const next = change.editor(command.other);
    if (next == nullptr) return Refusal::no_such_actor;
    if (next == old) return {};

    const BeltId belt = old != nullptr ? old->row().belt : idle->belt;
    if (old != nullptr) {
        change_belt(*old, {});
    } else {
        state.controllers.erase(command.actor);
        forget_name(state, command.actor);
    }
    Scratch<OrderedStack> ordered(change.arena);
    next->list_in_stack_order(ordered);
    change_belt(*next, {});
    change_belt(*next, belt);
    for (const auto& [order, id] : ordered) next->edits.arrivals.push({id, Arrival::fresh});
    return {};
}

}  // namespace lockstow::rules
