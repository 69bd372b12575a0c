#include <lockstow/sim/rules/detail/belt/belt.hpp>
#include <lockstow/sim/rules/detail/equipment/equipment.hpp>
#include <lockstow/sim/rules/detail/inventory/access.hpp>
#include <lockstow/sim/rules/detail/inventory/incoming_items.hpp>
#include <lockstow/sim/rules/detail/inventory/routing_order.hpp>

namespace lockstow::rules {

namespace {

void top_up(ActorEditor& editor, const Stack& stack, IncomingItems& incoming, std::uint32_t count) {
    editor.edit(stack).count += count;
    incoming.left -= count;
    if (incoming.first_stack) return;
    incoming.first_stack = stack.key();
    incoming.first_container = editor.container(stack->container).id;
}

bool may_add_stack(const ActorEditor& editor, IncomingItems& incoming) {
    if (incoming.whole && incoming.from == &editor) return true;
    const std::size_t inside = incoming.contents != nullptr ? incoming.contents->stacks.size() : 0;
    incoming.hit_limit = editor.stacks().size() + inside >= limits::stacks_per_actor;
    return !incoming.hit_limit;
}

void pour_within(ActorEditor& editor, ContainerIndex index, IncomingItems& incoming, std::uint32_t room) {
    const Item& item = *incoming.item;
    const Container& container = editor.container(index);
    const auto limit_at = [&](std::int16_t x) { return container.stack_limit(item, static_cast<std::size_t>(x)); };
    while (item.max_stack > 1 && incoming.left != 0) {
        const Stack* const stack = editor.first_stack([&](const Stack& other) {
            return other->item == item.id && other->container == index && other->count < limit_at(other->x) &&
                   (room != 0 || other->x < 0) && merges_into(editor, incoming, other);
        });
        if (stack == nullptr) break;
        const bool weighs = (*stack)->x >= 0;
        const std::uint32_t count =
            std::min({incoming.left, limit_at((*stack)->x) - (*stack)->count, weighs ? room : UINT32_MAX});
        top_up(editor, *stack, incoming, count);
        if (weighs) room -= count;
    }
    if (incoming.left == 0 || room == 0) return;
    Occupancy occupancy(editor, index);
    while (incoming.left != 0 && room != 0) {
        const auto at = occupancy.take_free(item);
        if (!at || !may_add_stack(editor, incoming)) return;
        if (slots_clash(editor, *at, item)) {
            editor.explain(Omission::not_routed, Reason::slot_blocked, incoming.source, item.id, no_slot, container.id);
            continue;
        }
        const std::uint32_t count = std::min({incoming.left, limit_at(at->x), room});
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
        const StackId id = land(editor, {.container = home}, incoming,
                                std::min(incoming.left, stack_limit(editor, {.container = home}, *incoming.item)));
        put_on_slot(editor, editor[id], slot);
        arrivals.back().arrival = Arrival::landed_on_belt;
    }
}

/// Rule A7: whether the game keeps a player's routing from putting the items on.
LOCKSTOW_NOINLINE bool is_vetoed_gear(ActorEditor& editor, ContainerIndex index, const IncomingItems& incoming) {
    Change& change = editor.change;
    if (!change.by_player || !change.asks_game()) return false;
    if (incoming.from == nullptr) {
        const StackView loose{.id = incoming.source, .item = incoming.item->id, .count = incoming.size};
        return !change.permits(ActorId{}, ItemAction::equip, loose);
    }
    if (incoming.from == &editor && incoming.origin.container == index) return false;
    StackView stack = incoming.from->view_of((*incoming.from)[incoming.source]);
    // It may have been lifted from its address by now.
    if (const Location& at = incoming.origin; at.has_address())
        stack.address = Address{stack.container, static_cast<std::uint32_t>(at.x), at.y, at.rotated};
    return !change.permits(incoming.from->id(), ItemAction::equip, stack);
}

/// Why routing passes over a container that is open, if it does.
std::optional<Reason> passed_over(ActorEditor& editor, ContainerIndex index, const IncomingItems& incoming) {
    const Container& container = editor.container(index);
    if (!container.spec->accessible) return Reason::not_accessible;
    if (is_held(index) && incoming.item->is_holder()) return Reason::holder;
    if (!admits(editor, index, *incoming.item)) return Reason::not_accepted;
    if (incoming.is_gift && container.equips) return Reason::gift;
    if (too_demanding(editor, index, incoming)) return Reason::requirements;
    if (container.equips && is_vetoed_gear(editor, index, incoming)) return Reason::vetoed;
    return {};
}

bool falls_short(const IncomingItems& incoming, bool partial) {
    return partial ? incoming.delivered() == 0 : incoming.left != 0;
}

Refusal deliver_to_container(ActorEditor& editor, ContainerIndex index, IncomingItems& incoming, bool partial) {
    if (const Refusal refusal = check_nesting(editor, index, incoming); refusal != Refusal::none) return refusal;
    if (!admits(editor, index, *incoming.item)) return Refusal::not_accepted;
    if (too_demanding(editor, index, incoming) && editor.change.by_player) return Refusal::requirements;
    if (incoming.from == &editor && incoming.origin.container == index) incoming.lift();
    pour(editor, index, incoming);
    if (!falls_short(incoming, partial)) return Refusal::none;
    // The command is lost either way. Going on without the cap shows whether weight alone was to blame.
    if (editor.container(index).spec->max_weight || is_held(index)) pour_within(editor, index, incoming, UINT32_MAX);
    return falls_short(incoming, partial) ? Refusal::no_space : Refusal::too_heavy;
}

Refusal deliver_to_address(ActorEditor& editor, Location at, IncomingItems& incoming, bool partial) {
    const Item& item = *incoming.item;
    if (const Refusal refusal = check_nesting(editor, at.container, incoming); refusal != Refusal::none) return refusal;
    if (!admits(editor, at.container, item)) return Refusal::not_accepted;
    if (incoming.from == &editor) incoming.lift();
    const Stack* const there = editor.stack_at(at);
    const bool merges = there != nullptr && merges_into(editor, incoming, *there);
    if (!merges) {
        if (const Refusal refusal = check_position(editor, at, item); refusal != Refusal::none) return refusal;
    }
    if (too_demanding(editor, at.container, incoming) && editor.change.by_player) return Refusal::requirements;
    const std::uint32_t fits = std::min(incoming.left, stack_limit(editor, at, item) - (merges ? (*there)->count : 0));
    if (fits == 0 || (fits < incoming.left && !partial && !(merges && incoming.source))) return Refusal::no_space;
    const std::uint32_t count = std::min(fits, room_by_weight(editor, at.container, incoming));
    if (count == 0 || (count < fits && !partial)) return Refusal::too_heavy;
    if (merges) {
        top_up(editor, *there, incoming, count);
    } else {
        land(editor, at, incoming, count);
    }
    return Refusal::none;
}

Refusal deliver_to(ActorEditor& editor, IncomingItems& incoming, const Destination& to, bool partial) {
    if (to.refusal != Refusal::none) return to.refusal;
    if (to.at) return deliver_to_address(editor, *to.at, incoming, partial);
    if (to.container) return deliver_to_container(editor, *to.container, incoming, partial);
    if (incoming.from == &editor && !incoming.avoid) incoming.lift();
    if (!route(editor, incoming, Among::accessible))
        return incoming.shut != Refusal::none ? incoming.shut : Refusal::not_accepted;
    return falls_short(incoming, partial) ? Refusal::no_space : Refusal::none;
}

/// Rule I6: holds back what would pass `max_total`, and gives how many may come.
std::uint32_t withhold(const ActorReader& reader, IncomingItems& incoming) {
    const std::uint32_t most = incoming.item->max_total;
    const auto allowed =
        static_cast<std::uint32_t>(most - std::min<std::uint64_t>(most, reader.total(incoming.item->id)));
    incoming.withheld = incoming.left - std::min(incoming.left, allowed);
    incoming.left -= incoming.withheld;
    incoming.whole = incoming.whole && incoming.withheld == 0;
    return incoming.left;
}

}  // namespace

void pour(ActorEditor& editor, ContainerIndex index, IncomingItems& incoming) {
    pour_within(editor, index, incoming, room_by_weight(editor, index, incoming));
}

bool route(ActorEditor& editor, IncomingItems& incoming, Among among) {
    const Item& item = *incoming.item;
    const std::size_t first_arrival = editor.edits.arrivals.size();
    bool admitted = false;
    bool any_open = false;
    std::optional<ContainerIndex> home;
    for_each_in_routing_order(editor, incoming, [&](ContainerIndex index, bool is_full) {
        const Container& container = editor.container(index);
        if (among == Among::carried && container.equips) return;
        if (incoming.avoid && editor.is_within(index, *incoming.avoid)) return;
        std::optional<Reason> reason = Reason::no_access;
        if (const Refusal shut = check_access(editor, index, incoming.by_receiver); shut == Refusal::none) {
            any_open = any_open || container.spec->accessible;
            reason = passed_over(editor, index, incoming);
        } else if (incoming.shut != Refusal::out_of_range) {
            incoming.shut = shut;
        }
        if (!reason) {
            admitted = true;
            if (!home && container.carried && !is_held(index)) home = index;
            if (!is_full) pour(editor, index, incoming);
        }
        if (incoming.left != 0)
            editor.explain(Omission::not_routed, reason.value_or(Reason::no_space), incoming.source, item.id, no_slot,
                           container.id);
    });
    // An actor's own routing passes over what is shut, as it does any other container.
    if (any_open || incoming.by_receiver || &editor == &editor.change.actor()) incoming.shut = Refusal::none;

    const bool already_carried = incoming.from == &editor && editor.carries(incoming.origin.container);
    if (home && !editor.belt_takes_space() && editor.belt() != nullptr && !already_carried && !item.is_holder())
        overflow_to_belt(editor, *home, incoming, first_arrival);
    return admitted;
}

bool find_address(ActorEditor& editor, IncomingItems& incoming) {
    const auto try_in = [&](ContainerIndex index) {
        if (room_by_weight(editor, index, incoming) < incoming.left) return;
        Occupancy occupancy(editor, index);
        while (const auto at = occupancy.take_free(*incoming.item)) {
            if (incoming.left > stack_limit(editor, *at, *incoming.item)) continue;
            land(editor, *at, incoming, incoming.left);
            return;
        }
    };
    try_in(incoming.origin.container);
    if (incoming.landed) return true;
    for_each_in_routing_order(editor, incoming, [&](ContainerIndex index, bool /*is_full*/) {
        if (index != incoming.origin.container && editor.carries(index) &&
            check_access(editor, index, true) == Refusal::none && admits(editor, index, *incoming.item))
            try_in(index);
    });
    return incoming.landed;
}

Destination destination_at(ActorEditor& editor, ContainerId container, const Address* address, const Within& within) {
    Destination to{within.empty() ? editor.container_index(container) : editor.resolve(container, within)};
    if (!to.container) return {.refusal = Refusal::no_such_container};
    if (address == nullptr) return to;
    to.at = editor.location_of(*to.container, *address);
    if (!to.at) to.refusal = Refusal::invalid_placement;
    return to;
}

Destination destination_of(ActorEditor& editor, const Target& target) {
    const auto look_up = [&](const auto& name, const Within& within) -> Destination {
        if (const auto* address = std::get_if<Address>(&name))
            return destination_at(editor, address->container, address, within);
        if (const auto* container = std::get_if<ContainerId>(&name))
            return destination_at(editor, *container, nullptr, within);
        const bool elsewhere = !within.in.empty() || (within.of && within.of != editor.id());
        return {.refusal = elsewhere ? Refusal::no_such_container : Refusal::none};
    };
    const auto* const nested = std::get_if<NestedTarget>(&target);
    return nested != nullptr ? look_up(nested->name, nested->within) : look_up(target, {});
}

Outcome deliver(ActorEditor& editor, IncomingItems& incoming, const Destination& to, bool partial) {
    const Item& item = *incoming.item;
    if (incoming.trait_count > limits::traits_per_stack) return Refusal::over_limit;
    if (incoming.from != &editor) {
        if (item.max_total != 0 && (withhold(editor, incoming) == 0 || (incoming.withheld != 0 && !partial)))
            return Refusal::over_total;
        if (incoming.contents != nullptr && would_pass_total(editor, item, *incoming.contents))
            return Refusal::over_total;
    }
    const Refusal refusal = deliver_to(editor, incoming, to, partial);
    if (refusal != Refusal::none) return incoming.hit_limit ? Refusal::over_limit : refusal;
    if (incoming.lifted_out && incoming.whole && !incoming.landed)
        editor.change.state.traits.erase_all(incoming.source);
    return incoming.close();
}

Outcome hand_over(const ActorReader& giver, ActorEditor& receiver, IncomingItems& incoming, bool partial) {
    const Player player = receiver.row().player;
    const Player from = giver.row().player;
    incoming.by_receiver = true;
    incoming.is_gift = receiver.change.by_player && player != nobody && from != nobody && player != from;
    receiver.receives_gift = receiver.receives_gift || incoming.is_gift;
    return deliver(receiver, incoming, Destination{}, partial);
}

Outcome route_or_drop(ActorEditor& editor, IncomingItems& incoming) {
    if (incoming.trait_count > limits::traits_per_stack) return Refusal::over_limit;
    if (incoming.item->max_total == 0 || withhold(editor, incoming) != 0) route(editor, incoming, Among::accessible);
    const Outcome routed = incoming.close();
    const Outcome dropped = lay_on_ground(editor.change, editor.row().position, incoming, &editor);
    return dropped ? routed : dropped;
}

}  // namespace lockstow::rules
