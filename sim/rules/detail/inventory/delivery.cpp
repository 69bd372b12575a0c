#include <lockstow/sim/rules/detail/belt/belt.hpp>
#include <lockstow/sim/rules/detail/inventory/incoming_items.hpp>

namespace lockstow::rules {

namespace {

void top_up(ActorEditor& editor, const Stack& stack, IncomingItems& incoming, std::uint32_t count) {
    editor.edit(stack).count += count;
    incoming.left -= count;
    if (incoming.first_stack) return;
    incoming.first_stack = stack.key();
    incoming.first_container = editor.container(stack->container).id;
}

std::uint32_t room_for(const ActorEditor& editor, ContainerIndex index, const IncomingItems& incoming) {
    // Items that stay in their container do not add to its weight.
    const bool stays = incoming.from == &editor && incoming.origin.container == index && incoming.origin.has_address();
    return stays ? UINT32_MAX : room_by_weight(editor, index, *incoming.item);
}

bool may_add_stack(const ActorEditor& editor, IncomingItems& incoming) {
    const bool moves = incoming.whole && incoming.from == &editor;
    incoming.hit_limit = !moves && editor.stacks().size() >= limits::stacks_per_actor;
    return !incoming.hit_limit;
}

void pour_within(ActorEditor& editor, ContainerIndex index, IncomingItems& incoming, std::uint32_t room) {
    const std::uint32_t max_stack = incoming.item->max_stack;
    while (max_stack > 1 && incoming.left != 0) {
        const Stack* const stack = editor.first_stack([&](const Stack& other) {
            return other->item == incoming.item->id && other->container == index && other->count < max_stack &&
                   (room != 0 || other->x < 0) && merges_into(editor, incoming, other);
        });
        if (stack == nullptr) break;
        const bool weighs = (*stack)->x >= 0;
        const std::uint32_t count = std::min({incoming.left, max_stack - (*stack)->count, weighs ? room : UINT32_MAX});
        top_up(editor, *stack, incoming, count);
        if (weighs) room -= count;
    }
    if (incoming.left == 0 || room == 0) return;
    editor.change.occupancy.read(editor, index);
    while (incoming.left != 0 && room != 0) {
        const auto at = editor.change.occupancy.take_free(*incoming.item);
        if (!at || !may_add_stack(editor, incoming)) return;
        const std::uint32_t count = std::min({incoming.left, max_stack, room});
        land(editor, *at, incoming, count);
        room -= count;
    }
}

/// Rule B15: what the containers cannot hold may land on a belt that takes no space.
void overflow_to_belt(ActorEditor& editor, ContainerIndex home, IncomingItems& incoming, std::size_t first_arrival) {
    // The stacks that the incoming items have made so far come first, and each leaves its room to the rest.
    auto& arrivals = editor.edits.arrivals;
    for (std::size_t next = first_arrival; incoming.left != 0 && next < arrivals.size(); ++next) {
        const Stack& stack = editor[arrivals[next].id];
        const std::int16_t slot = SlotFinder(editor).slot_for(stack.key(), *incoming.item, incoming.arrival);
        if (slot == no_slot) return;
        put_on_slot(editor, stack, slot);
        arrivals[next].arrival = Arrival::landed_on_belt;
        pour(editor, stack->container, incoming);
    }
    while (incoming.left != 0 && may_add_stack(editor, incoming)) {
        const std::int16_t slot = SlotFinder(editor).slot_for({}, *incoming.item, incoming.arrival);
        if (slot == no_slot) return;
        const StackId id =
            land(editor, {.container = home}, incoming, std::min(incoming.left, incoming.item->max_stack));
        put_on_slot(editor, editor[id], slot);
        arrivals.back().arrival = Arrival::landed_on_belt;
    }
}

/// Calls `offer` once with each container, in the order of rule I1, until no items are left.
template <class Offer>
void for_each_in_routing_order(const ActorEditor& editor, const IncomingItems& incoming, Offer offer) {
    std::uint64_t tried = 0;
    for (std::size_t preference = 0; preference <= incoming.item->prefer.size(); ++preference) {
        const bool any = preference == incoming.item->prefer.size();
        for (const ContainerIndex index : editor.kind().by_priority) {
            if (((tried >> index) & 1U) != 0 ||
                (!any && !incoming.item->prefer[preference].meets(editor.container(index).tags)))
                continue;
            tried |= std::uint64_t{1} << index;
            offer(index);
            if (incoming.left == 0) return;
        }
    }
}

bool falls_short(const IncomingItems& incoming, bool partial) {
    return partial ? incoming.delivered() == 0 : incoming.left != 0;
}

Refusal deliver_to_container(ActorEditor& editor, ContainerIndex index, IncomingItems& incoming, bool partial) {
    if (!admits(editor, index, *incoming.item)) return Refusal::not_accepted;
    if (incoming.from == &editor && incoming.origin.container == index) incoming.lift();
    pour(editor, index, incoming);
    if (!falls_short(incoming, partial)) return Refusal::none;
    // The command is lost either way. Going on without the cap shows whether weight alone was to blame.
    if (editor.container(index).spec->max_weight) pour_within(editor, index, incoming, UINT32_MAX);
    return falls_short(incoming, partial) ? Refusal::no_space : Refusal::too_heavy;
}

Refusal deliver_to_address(ActorEditor& editor, Location at, IncomingItems& incoming, bool partial) {
    const Item& item = *incoming.item;
    if (!admits(editor, at.container, item)) return Refusal::not_accepted;
    if (incoming.from == &editor) incoming.lift();
    const Stack* const there = editor.stack_at(at);
    const bool merges = there != nullptr && merges_into(editor, incoming, *there);
    if (!merges) {
        if (const Refusal refusal = check_position(editor, at, item); refusal != Refusal::none) return refusal;
    }
    const std::uint32_t fits = std::min(incoming.left, item.max_stack - (merges ? (*there)->count : 0));
    if (fits == 0 || (fits < incoming.left && !partial && !incoming.source)) return Refusal::no_space;
    const std::uint32_t count = std::min(fits, room_for(editor, at.container, incoming));
    if (count == 0 || (count < fits && !partial)) return Refusal::too_heavy;
    if (merges) {
        top_up(editor, *there, incoming, count);
    } else {
        land(editor, at, incoming, count);
    }
    return Refusal::none;
}

Refusal deliver_to(ActorEditor& editor, IncomingItems& incoming, const Target& target, bool partial) {
    if (std::holds_alternative<Anywhere>(target)) {
        if (incoming.from == &editor) incoming.lift();
        if (!route(editor, incoming, Among::accessible)) return Refusal::not_accepted;
        return falls_short(incoming, partial) ? Refusal::no_space : Refusal::none;
    }
    if (within_of(target) != nullptr) return Refusal::no_such_container;
    const auto* const address = std::get_if<Address>(&target);
    const auto index =
        editor.container_index(address != nullptr ? address->container : *std::get_if<ContainerId>(&target));
    if (!index) return Refusal::no_such_container;
    if (address == nullptr) return deliver_to_container(editor, *index, incoming, partial);
    const auto at = editor.location_of(*index, *address);
    return at ? deliver_to_address(editor, *at, incoming, partial) : Refusal::invalid_placement;
}

}  // namespace

void pour(ActorEditor& editor, ContainerIndex index, IncomingItems& incoming) {
    pour_within(editor, index, incoming, room_for(editor, index, incoming));
}

bool route(ActorEditor& editor, IncomingItems& incoming, Among among) {
    const Item& item = *incoming.item;
    const std::size_t first_arrival = editor.edits.arrivals.size();
    bool admitted = false;
    std::optional<ContainerIndex> home;
    for_each_in_routing_order(editor, incoming, [&](ContainerIndex index) {
        const Container& container = editor.container(index);
        if (among == Among::carried && container.equips) return;
        Reason reason = container.spec->accessible ? Reason::not_accepted : Reason::not_accessible;
        if (container.spec->accessible && admits(editor, index, item)) {
            admitted = true;
            if (!home && container.carried) home = index;
            pour(editor, index, incoming);
            reason = Reason::no_space;
        }
        if (incoming.left != 0)
            editor.explain(Omission::not_routed, reason, incoming.source, item.id, no_slot, container.id);
    });

    const bool already_carried = incoming.from == &editor && editor.container(incoming.origin.container).carried;
    if (home && !editor.belt_takes_space() && editor.belt() != nullptr && !already_carried)
        overflow_to_belt(editor, *home, incoming, first_arrival);
    return admitted;
}

bool find_address(ActorEditor& editor, IncomingItems& incoming) {
    const auto try_in = [&](ContainerIndex index) {
        if (room_by_weight(editor, index, *incoming.item) < incoming.left) return;
        editor.change.occupancy.read(editor, index);
        if (const auto at = editor.change.occupancy.take_free(*incoming.item))
            land(editor, *at, incoming, incoming.left);
    };
    try_in(incoming.origin.container);
    if (incoming.landed) return true;
    for_each_in_routing_order(editor, incoming, [&](ContainerIndex index) {
        if (index != incoming.origin.container && editor.container(index).carried &&
            admits(editor, index, *incoming.item))
            try_in(index);
    });
    return incoming.landed;
}

Outcome deliver(ActorEditor& editor, IncomingItems& incoming, const Target& target, bool partial) {
    const Item& item = *incoming.item;
    if (editor.change.traits.size() > limits::traits_per_stack) return Refusal::over_limit;
    if (item.max_total != 0 && incoming.from != &editor) {
        const auto allowed =
            static_cast<std::uint32_t>(item.max_total - std::min<std::uint64_t>(item.max_total, editor.total(item.id)));
        if (allowed == 0 || (allowed < incoming.left && !partial)) return Refusal::over_total;
        incoming.withheld = incoming.left - std::min(incoming.left, allowed);
        incoming.left -= incoming.withheld;
        incoming.whole = incoming.whole && incoming.withheld == 0;
    }
    const Refusal refusal = deliver_to(editor, incoming, target, partial);
    if (refusal == Refusal::none) return incoming.close();
    return incoming.hit_limit ? Refusal::over_limit : refusal;
}

}  // namespace lockstow::rules
