#include <lockstow/sim/rules/detail/belt/belt.hpp>
#include <lockstow/sim/rules/detail/inventory/inventory.hpp>
#include <lockstow/sim/rules/detail/inventory/parcel.hpp>

namespace lockstow::rules {

namespace {

/// Rule I7: the whole of `moving` takes the address, and `other`, which lies there, takes its place.
Outcome swap_stacks(Holder& holder, StackId moving, Location at, StackId other) {
    holder.edit(holder[other]).locate({.container = at.container});
    Parcel parcel = Parcel::take(holder, holder[moving], holder[moving]->count);
    parcel.lift();
    if (const Refusal refusal = put(holder, at, parcel); refusal != Refusal::none) return refusal;

    Parcel displaced = Parcel::take(holder, holder[other], holder[other]->count);
    if (parcel.origin.has_address()) {
        const Refusal refusal = put_in_vacated(holder, parcel.origin, displaced);
        return refusal == Refusal::none ? parcel.close() : refusal;
    }
    // A stack on a belt that takes no space vacates no address, so any free one in its container will do.
    displaced.merges = false;
    const Outcome outcome = deliver(holder, displaced, holder.container(parcel.origin.container).id, false);
    return outcome ? parcel.close() : outcome;
}

}  // namespace

Portion portion_of(const Holdings& holdings, const StackRef& named, std::optional<std::uint32_t> count) {
    const Stack* const stack = holdings.resolve(named);
    if (stack == nullptr) return {.refusal = Refusal::no_such_stack};
    const std::uint32_t wanted = count.value_or((*stack)->count);
    return {stack, wanted, wanted != 0 && wanted <= (*stack)->count ? Refusal::none : Refusal::bad_count};
}

std::pair<Holder*, Refusal> partner(Holder& holder, ActorId other) {
    if (!other || other == holder.id()) return {&holder, Refusal::none};
    Holder* const found = holder.change.holder(other);
    if (found == nullptr) return {nullptr, Refusal::no_such_actor};
    if (!holder.change.in_range(holder, found->row().position, other)) return {nullptr, Refusal::out_of_range};
    return {found, Refusal::none};
}

Outcome run(Holder& holder, const Give& command) {
    const Item* const item = holder.state().catalogue.items.find(command.item);
    if (item == nullptr) return Refusal::unknown_name;
    if (command.count == 0) return Refusal::bad_count;
    Parcel parcel = Parcel::create(holder.change, *item, command.count, command.traits);
    return deliver(holder, parcel, command.target, command.partial);
}

Outcome run(Holder& holder, const Consume& command) {
    const auto [stack, count, missing] = portion_of(holder, command.stack, command.count);
    if (missing == Refusal::none) holder.reduce(*stack, count);
    return missing;
}

Outcome run(Holder& holder, const SetTrait& command) {
    const Stack* const stack = holder.resolve(command.stack);
    if (stack == nullptr) return Refusal::no_such_stack;
    auto& traits = holder.change.state.traits;
    if (const TraitRow* const old = traits.find(stack->key(), command.trait)) {
        if (old->value == command.value) return {};
        traits.edit(stack->key(), command.trait).value = command.value;
    } else {
        if (++holder.edit(*stack).traits > limits::traits_per_stack) return Refusal::over_limit;
        traits.insert(stack->key(), command.trait, {command.value});
        holder.change.grew = true;
    }
    holder.remember(*stack).trait_changed = true;
    holder.raise(EventKind::trait_changed, *stack).amount = command.trait.value;
    return {};
}

Outcome run(Holder& holder, const Move& command) {
    const auto [stack, count, missing] = portion_of(holder, command.stack, command.count);
    if (missing != Refusal::none) return missing;
    Parcel parcel = Parcel::take(holder, *stack, count);

    const auto* const address = std::get_if<Address>(&command.target);
    const auto index = address != nullptr ? holder.container_index(address->container) : std::nullopt;
    if (const auto at = index ? holder.location_of(*index, *address) : std::nullopt) {
        const Stack* const there = holder.stack_at(*at);
        if (there == stack && (!parcel.whole || *at == parcel.origin)) return {};
        if (there != nullptr && there != stack && parcel.whole && !merges_into(holder, parcel, *there))
            return swap_stacks(holder, stack->key(), *at, there->key());
    }
    parcel.arrival = Arrival::split;
    return deliver(holder, parcel, command.target, command.partial);
}

Outcome run(Holder& holder, const Transfer& command) {
    const auto [stack, count, missing] = portion_of(holder, command.stack, command.count);
    if (missing != Refusal::none) return missing;
    if (!command.other) return Refusal::no_such_actor;
    const auto [receiver, refusal] = partner(holder, command.other);
    if (receiver == nullptr) return refusal;
    if (receiver == &holder) return {};
    Parcel parcel = Parcel::take(holder, *stack, count);
    return deliver(*receiver, parcel, Anywhere{}, command.partial);
}

Outcome run(Holder& holder, const Rotate& command) {
    const Stack* const stack = holder.resolve(command.stack);
    if (stack == nullptr) return Refusal::no_such_stack;
    Location turned = (*stack)->location();
    if (!turned.has_address()) return Refusal::invalid_placement;
    turned.rotated = !turned.rotated;
    holder.edit(*stack).x = Location::no_address;
    const Refusal refusal = check_position(holder, turned, holder.item_of(*stack));
    holder.edit(*stack).locate(turned);
    return refusal;
}

Outcome run(Holder& holder, const Combine& command) {
    const Recipe* const recipe = holder.state().catalogue.recipes.find(command.recipe);
    if (recipe == nullptr) return Refusal::unknown_name;
    for (const Amount& ingredient : recipe->takes) {
        for (std::uint32_t needed = ingredient.count; needed != 0;) {
            const Stack* const stack = holder.first_stack(
                [&](const Stack& one) { return one->item == ingredient.item->id && holder.carried(one); });
            if (stack == nullptr) return Refusal::missing_ingredients;
            const std::uint32_t count = std::min(needed, (*stack)->count);
            holder.reduce(*stack, count);
            needed -= count;
        }
    }
    // Refill now, so that the slots which are still empty are those that a product may land on.
    refill(holder);
    Outcome first;
    for (const Amount& product : recipe->makes) {
        Parcel parcel = Parcel::create(holder.change, *product.item, product.count);
        parcel.arrival = Arrival::product;
        const Outcome outcome = deliver(holder, parcel, Anywhere{}, false);
        if (!outcome) return outcome;
        if (!first.stack) first = outcome;
        holder.raise(EventKind::combined, holder[outcome.stack]).count = product.count;
    }
    return first;
}

}  // namespace lockstow::rules
