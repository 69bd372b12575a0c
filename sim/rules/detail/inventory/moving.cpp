#include <lockstow/sim/rules/detail/equipment/equipment.hpp>
#include <lockstow/sim/rules/detail/inventory/incoming_items.hpp>
#include <lockstow/sim/rules/detail/inventory/inventory.hpp>

namespace lockstow::rules {

namespace {

/// Rule I7: the stack that a move to `at` swaps with or tops up. In a grid that is the one other stack which the
/// footprint overlaps, if there is exactly one. Otherwise it is the stack at the address, which may be `moving`.
const Stack* stack_in_the_way(const ActorReader& reader, Location at, const Item& item, const Stack* moving) {
    const Container& container = reader.container(at.container);
    const Footprint cells(container, item, at);
    if (container.layout != Layout::grid || !cells.inside(container) || (at.rotated && !item.rotatable))
        return reader.stack_at(at);
    const Stack* only = nullptr;
    for (const Stack& stack : reader.stacks()) {
        if (&stack == moving || stack->container != at.container || stack->x < 0 ||
            !Footprint(container, reader.item_of(stack), stack->location()).overlaps(cells))
            continue;
        if (only != nullptr) return reader.stack_at(at);
        only = &stack;
    }
    return only != nullptr ? only : reader.stack_at(at);
}

/// Rule I7: all of `incoming` takes the address, and `other`, which is in its way, takes its place.
Outcome swap_stacks(IncomingItems& incoming, ActorEditor& to, Location at, const Stack& other) {
    ActorEditor& from = *incoming.from;
    const ContainerIndex home = incoming.origin.container;
    if (const Refusal refusal = check_move(to, other, from, home); refusal != Refusal::none) return refusal;
    const StackId other_id = other.key();
    if (&to == &from && to.is_inside(home, other_id)) return Refusal::invalid_placement;
    to.edit(other).locate({.container = at.container});
    incoming.lift();
    incoming.arrival = Arrival::fresh;
    if (const Refusal refusal = put(to, at, incoming); refusal != Refusal::none) return refusal;
    if (&to != &from) to.check_totals = from.check_totals = true;

    IncomingItems displaced = IncomingItems::take(to, to[other_id], to[other_id]->count);
    if (incoming.origin.has_address()) {
        const Refusal refusal = put_in_vacated(from, incoming.origin, displaced);
        return refusal == Refusal::none ? incoming.close() : refusal;
    }
    // A stack on a belt that takes no space vacates no address, so any free one in its container will do.
    displaced.merges = false;
    const Outcome outcome = deliver(from, displaced, Destination{home}, false);
    return outcome ? incoming.close() : outcome;
}

/// Whether `take-all` or `fill` must leave a stack where it is. `refusal` is that of `check_move`.
bool is_passed_over(const ActorEditor& owner, const Stack& stack, Refusal refusal) {
    if (refusal == Refusal::none) return false;
    const Reason unless_bound = refusal == Refusal::vetoed ? Reason::vetoed : Reason::no_access;
    owner.explain(Omission::not_taken, refusal == Refusal::bound ? Reason::bound : unless_bound, stack);
    return true;
}

/// Whether a container has no free address, and no stack with room.
bool is_full(const ActorReader& reader, ContainerIndex index) {
    const Container& container = reader.container(index);
    std::uint32_t cells = 0;
    for (const Stack& stack : reader.stacks()) {
        if (stack->container != index) continue;
        const Item& item = reader.item_of(stack);
        if (stack->count < stack_limit(reader, stack->location(), item)) return false;
        const Footprint taken(container, item, stack->location());
        cells += taken.width * taken.height;
    }
    return cells == container.width * container.height;
}

}  // namespace

Outcome run(ActorEditor& editor, const Move& command) {
    ActorEditor* const from = owner_of(editor, within_of(command.stack));
    ActorEditor* const to = owner_of(editor, within_of(command.target));
    if (from == nullptr || to == nullptr) return Refusal::no_such_actor;
    const auto [stack, count, missing] = portion_of(*from, command.stack, command.count);
    if (missing != Refusal::none) return missing;
    Destination target = destination_of(*to, command.target);
    if (!target.container && target.refusal != Refusal::none) return target.refusal;
    IncomingItems incoming = IncomingItems::take(*from, *stack, count);

    const Stack* const there = target.at ? stack_in_the_way(*to, *target.at, *incoming.item, stack) : nullptr;
    if (there == stack && (!incoming.whole || target.at == incoming.origin))
        return check_access(*from, (*stack)->container);
    if (const Refusal refusal = check_move(*from, *stack, *to, target.container); refusal != Refusal::none)
        return refusal;
    if (there != nullptr && there != stack && target.at) {
        if (merges_into(*to, incoming, *there)) {
            target.at = (*there)->location();
        } else if (incoming.whole) {
            return swap_stacks(incoming, *to, *target.at, *there);
        }
    }
    if (from == to) incoming.arrival = Arrival::split;
    return deliver(*to, incoming, target, command.partial);
}

Outcome run(ActorEditor& editor, const Transfer& command) {
    const auto [stack, count, missing] = portion_of(editor, command.stack, command.count);
    if (missing != Refusal::none) return missing;
    if (!command.other) return Refusal::no_such_actor;
    const auto [receiver, too_far] = partner(editor, command.other);
    if (receiver == nullptr) return too_far;
    if (receiver == &editor) return {};
    if (const Refusal refusal = check_exit(editor, *stack, Exit::give_away); refusal != Refusal::none) return refusal;
    if (editor.change.by_player && !receiver->kind().spec->accepts_gifts &&
        receiver->row().player != editor.row().player)
        return Refusal::not_accepted;
    IncomingItems incoming = IncomingItems::take(editor, *stack, count);
    return hand_over(editor, *receiver, incoming, command.partial);
}

Outcome run(ActorEditor& editor, const TakeAll& command) {
    ActorEditor* const owner = owner_of(editor, &command.within);
    if (owner == nullptr) return Refusal::no_such_actor;
    const auto index = owner->resolve(command.container, command.within);
    if (!index) return Refusal::no_such_container;
    if (const Refusal shut = check_access(*owner, *index); shut != Refusal::none) return shut;

    Scratch<OrderedStack> all(editor.change.arena);
    owner->list_in_stack_order(all, [&](const Stack& stack) { return stack->container == *index; });
    Outcome first = all.empty() ? Refusal::none : Refusal::no_space;
    for (const auto& [order, id] : all) {
        const Stack& stack = (*owner)[id];
        if (is_passed_over(*owner, stack, check_move(*owner, stack, editor, {})) || stays_in_hand(*owner, stack))
            continue;
        IncomingItems incoming = IncomingItems::take(*owner, stack, stack->count);
        if (owner == &editor) {
            incoming.avoid = index;
            incoming.arrival = Arrival::split;
        }
        const Outcome outcome = deliver(editor, incoming, Destination{}, true);
        if (outcome && !first) first = outcome;
    }
    first.remainder = 0;
    return first;
}

Outcome run(ActorEditor& editor, const Fill& command) {
    const Stack* const named = editor.resolve(command.stack);
    if (named == nullptr) return Refusal::no_such_stack;
    const StackId holder = named->key();
    Scratch<ContainerIndex> containers(editor.change.arena);
    for (const Container* container : editor.item_of(*named).containers) {
        const auto index = editor.container_index(container->id, holder);
        if (index && is_open(editor, *index)) containers.push_back(*index);
    }
    bool full = !containers.empty() && std::all_of(containers.begin(), containers.end(),
                                                   [&](ContainerIndex index) { return is_full(editor, index); });

    Scratch<OrderedStack> carried(editor.change.arena);
    editor.list_in_stack_order(carried, [&](const Stack& stack) { return editor.carried(stack); });
    Outcome first;
    for (const auto& [order, id] : carried) {
        for (const ContainerIndex index : containers) {
            // It may have merged away, or gone in by now, alone or inside another.
            const Stack* const stack = editor.find(id);
            if (stack == nullptr || editor.is_inside((*stack)->container, holder)) break;
            if (!content_admits(editor.container(index), editor.item_of(*stack))) continue;
            IncomingItems incoming = IncomingItems::take(editor, *stack, (*stack)->count);
            if (check_nesting(editor, index, incoming) != Refusal::none || !admits(editor, index, *incoming.item) ||
                is_passed_over(editor, *stack, check_move(editor, *stack, editor, index)))
                continue;
            if (!editor.carries(index) && stays_in_hand(editor, *stack)) continue;
            if (too_demanding(editor, index, incoming)) {
                editor.explain(Omission::not_taken, Reason::requirements, *stack);
                continue;
            }
            incoming.arrival = Arrival::split;
            pour(editor, index, incoming);
            const Outcome outcome = incoming.close();
            full = full || incoming.left != 0;
            if (!first.stack) first = outcome;
        }
    }
    first.remainder = 0;
    if (first.stack) return first;
    return full ? Refusal::no_space : Refusal::no_such_stack;
}

}  // namespace lockstow::rules
