#include <lockstow/sim/rules/detail/belt/belt.hpp>
#include <lockstow/sim/rules/detail/inventory/incoming_items.hpp>
#include <lockstow/sim/rules/detail/inventory/inventory.hpp>

namespace lockstow::rules {

namespace {

/// Rule I7: the whole of `moving` takes the address, and `other`, which lies there, takes its place.
Outcome swap_stacks(ActorEditor& editor, StackId moving, Location at, StackId other) {
    editor.edit(editor[other]).locate({.container = at.container});
    IncomingItems incoming = IncomingItems::take(editor, editor[moving], editor[moving]->count);
    incoming.lift();
    if (const Refusal refusal = put(editor, at, incoming); refusal != Refusal::none) return refusal;

    IncomingItems displaced = IncomingItems::take(editor, editor[other], editor[other]->count);
    if (incoming.origin.has_address()) {
        const Refusal refusal = put_in_vacated(editor, incoming.origin, displaced);
        return refusal == Refusal::none ? incoming.close() : refusal;
    }
    // A stack on a belt that takes no space vacates no address, so any free one in its container will do.
    displaced.merges = false;
    const Outcome outcome = deliver(editor, displaced, editor.container(incoming.origin.container).id, false);
    return outcome ? incoming.close() : outcome;
}

}  // namespace

Portion portion_of(const ActorReader& reader, const StackRef& named, std::optional<std::uint32_t> count) {
    const Stack* const stack = reader.resolve(named);
    if (stack == nullptr) return {.refusal = Refusal::no_such_stack};
    const std::uint32_t wanted = count.value_or((*stack)->count);
    return {stack, wanted, wanted != 0 && wanted <= (*stack)->count ? Refusal::none : Refusal::bad_count};
}

std::pair<ActorEditor*, Refusal> partner(ActorEditor& editor, ActorId other) {
    if (!other || other == editor.id()) return {&editor, Refusal::none};
    ActorEditor* const found = editor.change.editor(other);
    if (found == nullptr) return {nullptr, Refusal::no_such_actor};
    if (!editor.change.in_range(editor, found->row().position, other)) return {nullptr, Refusal::out_of_range};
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

Outcome run(ActorEditor& editor, const Move& command) {
    const auto [stack, count, missing] = portion_of(editor, command.stack, command.count);
    if (missing != Refusal::none) return missing;
    IncomingItems incoming = IncomingItems::take(editor, *stack, count);

    const auto* const address = std::get_if<Address>(&command.target);
    const auto index = address != nullptr ? editor.container_index(address->container) : std::nullopt;
    if (const auto at = index ? editor.location_of(*index, *address) : std::nullopt) {
        const Stack* const there = editor.stack_at(*at);
        if (there == stack && (!incoming.whole || *at == incoming.origin)) return {};
        if (there != nullptr && there != stack && incoming.whole && !merges_into(editor, incoming, *there))
            return swap_stacks(editor, stack->key(), *at, there->key());
    }
    incoming.arrival = Arrival::split;
    return deliver(editor, incoming, command.target, command.partial);
}

Outcome run(ActorEditor& editor, const Transfer& command) {
    const auto [stack, count, missing] = portion_of(editor, command.stack, command.count);
    if (missing != Refusal::none) return missing;
    if (!command.other) return Refusal::no_such_actor;
    const auto [receiver, refusal] = partner(editor, command.other);
    if (receiver == nullptr) return refusal;
    if (receiver == &editor) return {};
    IncomingItems incoming = IncomingItems::take(editor, *stack, count);
    return deliver(*receiver, incoming, Anywhere{}, command.partial);
}

Outcome run(ActorEditor& editor, const Rotate& command) {
    const Stack* const stack = editor.resolve(command.stack);
    if (stack == nullptr) return Refusal::no_such_stack;
    Location turned = (*stack)->location();
    if (!turned.has_address()) return Refusal::invalid_placement;
    turned.rotated = !turned.rotated;
    editor.edit(*stack).x = Location::no_address;
    const Refusal refusal = check_position(editor, turned, editor.item_of(*stack));
    editor.edit(*stack).locate(turned);
    return refusal;
}

Outcome run(ActorEditor& editor, const Combine& command) {
    const Recipe* const recipe = editor.state().catalogue.recipes.find(command.recipe);
    if (recipe == nullptr) return Refusal::unknown_name;
    for (const Amount& ingredient : recipe->takes) {
        for (std::uint32_t needed = ingredient.count; needed != 0;) {
            const Stack* const stack = editor.first_stack(
                [&](const Stack& one) { return one->item == ingredient.item->id && editor.carried(one); });
            if (stack == nullptr) return Refusal::missing_ingredients;
            const std::uint32_t count = std::min(needed, (*stack)->count);
            editor.reduce(*stack, count);
            needed -= count;
        }
    }
    // Refill now, so that the slots which are still empty are those that a product may land on.
    refill(editor);
    Outcome first;
    for (const Amount& product : recipe->makes) {
        IncomingItems incoming = IncomingItems::create(editor.change, *product.item, product.count);
        incoming.arrival = Arrival::product;
        const Outcome outcome = deliver(editor, incoming, Anywhere{}, false);
        if (!outcome) return outcome;
        if (!first.stack) first = outcome;
        editor.raise(EventKind::combined, editor[outcome.stack]).count = product.count;
    }
    return first;
}

}  // namespace lockstow::rules
