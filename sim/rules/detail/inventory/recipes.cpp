#include <lockstow/sim/rules/detail/belt/belt.hpp>
#include <lockstow/sim/rules/detail/inventory/incoming_items.hpp>
#include <lockstow/sim/rules/detail/inventory/inventory.hpp>

namespace lockstow::rules {

namespace {

/// The order in which rule I10 takes stacks.
enum class Turn : std::uint8_t { named, stowed, in_hand };

Turn turn_of(const Stack& stack, const Wanted& wanted) {
    if (stack.key() == wanted.first) return Turn::named;
    return stack->drawn != 0 ? Turn::in_hand : Turn::stowed;
}

/// Why the stack that `combine ... using` names cannot go into the recipe.
Refusal check_first(ActorEditor& editor, const Recipe& recipe, const Stack& stack) {
    if (const Refusal shut = check_access(editor, stack->container); shut != Refusal::none) return shut;
    if (!editor.carried_for_spending(stack)) return Refusal::not_accessible;
    const Item& item = editor.item_of(stack);
    const bool taken =
        std::any_of(recipe.takes.begin(), recipe.takes.end(), [&](const Amount& one) { return one.item == &item; }) ||
        std::any_of(recipe.takes_tagged.begin(), recipe.takes_tagged.end(),
                    [&](const TaggedAmount& one) { return one.tag.meets(item.tags); });
    if (!taken) return Refusal::missing_ingredients;
    return editor.has_contents(stack) ? Refusal::not_empty : Refusal::none;
}

Refusal take_ingredients(ActorEditor& editor, const Recipe& recipe, std::uint64_t times, StackId first) {
    for (const Amount& ingredient : recipe.takes) {
        const Refusal refusal =
            use_up(editor, {ingredient.item, nullptr, first}, ingredient.count * times, Exit::combine);
        if (refusal != Refusal::none) return refusal;
    }
    for (const TaggedAmount& ingredient : recipe.takes_tagged) {
        const Refusal refusal =
            use_up(editor, {nullptr, &ingredient.tag, first}, ingredient.count * times, Exit::combine);
        if (refusal != Refusal::none) return refusal;
    }
    return Refusal::none;
}

}  // namespace

Refusal use_up(ActorEditor& editor, const Wanted& wanted, std::uint64_t count, Exit exit) {
    Scratch<OrderedStack> stacks(editor.change.arena);
    editor.list_in_stack_order(stacks, [&](const Stack& stack) {
        const bool matches =
            wanted.item != nullptr ? stack->item == wanted.item->id : wanted.tag->meets(editor.item_of(stack).tags);
        if (!matches || !editor.carried_for_spending(stack)) return false;
        if (!editor.has_contents(stack)) return true;
        editor.explain(Omission::not_taken, Reason::not_empty, stack);
        return false;
    });
    std::uint64_t vetoed = 0;
    for (const Turn turn : {Turn::named, Turn::stowed, Turn::in_hand}) {
        for (const auto& [order, id] : stacks) {
            if (count == 0) return Refusal::none;
            const Stack* const stack = editor.find(id);
            if (stack == nullptr || turn != turn_of(*stack, wanted)) continue;
            const Refusal refusal = check_exit(editor, *stack, exit);
            if (refusal != Refusal::none && turn == Turn::named) return refusal;
            if (refusal != Refusal::none) {
                vetoed += refusal == Refusal::vetoed ? (*stack)->count : 0;
                editor.explain(Omission::not_taken, refusal == Refusal::vetoed ? Reason::vetoed : Reason::no_access,
                               *stack);
                continue;
            }
            const auto taken = static_cast<std::uint32_t>(std::min<std::uint64_t>(count, (*stack)->count));
            editor.reduce(*stack, taken);
            count -= taken;
        }
    }
    if (count == 0) return Refusal::none;
    return count <= vetoed ? Refusal::vetoed : Refusal::missing_ingredients;
}

Outcome run(ActorEditor& editor, const Combine& command) {
    const Recipe* const recipe = editor.state().catalogue.recipes.find(command.recipe);
    if (recipe == nullptr) return Refusal::unknown_name;
    if (command.count == 0) return Refusal::bad_count;
    StackId named;
    if (command.first) {
        const Stack* const stack = editor.resolve(*command.first);
        if (stack == nullptr) return Refusal::no_such_stack;
        if (const Refusal refusal = check_first(editor, *recipe, *stack); refusal != Refusal::none) return refusal;
        named = stack->key();
    }
    if (const Refusal refusal = take_ingredients(editor, *recipe, command.count, named); refusal != Refusal::none)
        return refusal;

    // Refill now, so that the slots which are still empty are those that a product may land on.
    refill(editor);
    Outcome first;
    for (const Amount& product : recipe->makes) {
        const std::uint64_t count = std::uint64_t{product.count} * command.count;
        if (count > UINT32_MAX) return Refusal::over_limit;
        IncomingItems incoming = IncomingItems::create(editor.change, *product.item, static_cast<std::uint32_t>(count));
        incoming.arrival = Arrival::product;
        const Outcome outcome = deliver(editor, incoming, Destination{}, false);
        if (!outcome) return outcome;
        if (!first.stack) first = outcome;
        editor.raise(EventKind::combined, editor[outcome.stack]).count = incoming.size;
    }
    return first;
}

}  // namespace lockstow::rules
