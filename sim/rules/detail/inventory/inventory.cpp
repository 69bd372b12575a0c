#include <lockstow/sim/rules/detail/inventory/incoming_items.hpp>
#include <lockstow/sim/rules/detail/inventory/inventory.hpp>

namespace lockstow::rules {

Portion portion_of(ActorEditor& editor, const StackRef& named, std::optional<std::uint32_t> count) {
    const Stack* const stack = editor.resolve(named);
    if (stack == nullptr) return {.refusal = Refusal::no_such_stack};
    const std::uint32_t wanted = count.value_or((*stack)->count);
    return {stack, wanted, wanted != 0 && wanted <= (*stack)->count ? Refusal::none : Refusal::bad_count};
}

std::pair<ActorEditor*, Refusal> partner(ActorEditor& editor, ActorId other) {
    if (!other || other == editor.id()) return {&editor, Refusal::none};
    ActorEditor* const found = editor.change.editor(other);
    if (found == nullptr) return {nullptr, Refusal::no_such_actor};
    if (!editor.change.in_range(*found)) return {nullptr, Refusal::out_of_range};
    return {found, Refusal::none};
}

Outcome run(ActorEditor& editor, const Give& command) {
    const Item* const item = editor.state().catalogue.items.find(command.item);
    if (item == nullptr) return Refusal::unknown_name;
    if (command.count == 0) return Refusal::bad_count;
    IncomingItems incoming = IncomingItems::create(editor.change, *item, command.count, command.traits);
    return deliver(editor, incoming, command.target, command.partial);
}

Outcome run(ActorEditor& editor, const Consume& command) {
    const auto [stack, count, missing] = portion_of(editor, command.stack, command.count);
    if (missing == Refusal::none) editor.reduce(*stack, count);
    return missing;
}

Outcome run(ActorEditor& editor, const SetTrait& command) {
    const Stack* const stack = editor.resolve(command.stack);
    if (stack == nullptr) return Refusal::no_such_stack;
    auto& traits = editor.change.state.traits;
    if (const TraitRow* const old = traits.find(stack->key(), command.trait)) {
        if (old->value == command.value) return {};
        traits.edit(stack->key(), command.trait).value = command.value;
    } else {
        if (++editor.edit(*stack).traits > limits::traits_per_stack) return Refusal::over_limit;
        traits.insert(stack->key(), command.trait, {command.value});
        editor.change.grew = true;
    }
    editor.remember(*stack).trait_changed = true;
    editor.raise(EventKind::trait_changed, *stack).amount = command.trait.value;
    return {};
}

Outcome run(ActorEditor& editor, const Rotate& command) {
    ActorEditor* const owner = owner_of(editor, within_of(command.stack));
    if (owner == nullptr) return Refusal::no_such_actor;
    const Stack* const stack = owner->resolve(command.stack);
    if (stack == nullptr) return Refusal::no_such_stack;
    if (const Refusal shut = check_access(*owner, (*stack)->container); shut != Refusal::none) return shut;
    Location turned = (*stack)->location();
    if (!turned.has_address()) return Refusal::invalid_placement;
    turned.rotated = !turned.rotated;
    owner->edit(*stack).x = Location::no_address;
    const Refusal refusal = check_position(*owner, turned, owner->item_of(*stack));
    owner->edit(*stack).locate(turned);
    return refusal;
}

}  // namespace lockstow::rules
