#include <lockstow/sim/rules/detail/belt/belt.hpp>
#include <lockstow/sim/rules/detail/inventory/parcel.hpp>

namespace lockstow::rules {

namespace {

void top_up(Holder& holder, const Stack& stack, Parcel& parcel, std::uint32_t count) {
    holder.edit(stack).count += count;
    parcel.left -= count;
    if (parcel.first_stack) return;
    parcel.first_stack = stack.key();
    parcel.first_container = holder.container(stack->container).id;
}

std::uint32_t room_for(const Holder& holder, ContainerIndex index, const Parcel& parcel) {
    // Items that stay in their container do not add to its weight.
    const bool stays = parcel.from == &holder && parcel.origin.container == index && parcel.origin.has_address();
    return stays ? UINT32_MAX : room_by_weight(holder, index, *parcel.item);
}

bool may_add_stack(const Holder& holder, Parcel& parcel) {
    const bool moves = parcel.whole && parcel.from == &holder;
    parcel.hit_limit = !moves && holder.stacks().size() >= limits::stacks_per_actor;
    return !parcel.hit_limit;
}

void pour_within(Holder& holder, ContainerIndex index, Parcel& parcel, std::uint32_t room) {
    const std::uint32_t max_stack = parcel.item->max_stack;
    while (max_stack > 1 && parcel.left != 0) {
        const Stack* const stack = holder.first_stack([&](const Stack& other) {
            return other->item == parcel.item->id && other->container == index && other->count < max_stack &&
                   (room != 0 || other->x < 0) && merges_into(holder, parcel, other);
        });
        if (stack == nullptr) break;
        const bool weighs = (*stack)->x >= 0;
        const std::uint32_t count = std::min({parcel.left, max_stack - (*stack)->count, weighs ? room : UINT32_MAX});
        top_up(holder, *stack, parcel, count);
        if (weighs) room -= count;
    }
    if (parcel.left == 0 || room == 0) return;
    holder.change.occupancy.read(holder, index);
    while (parcel.left != 0 && room != 0) {
        const auto at = holder.change.occupancy.take_free(*parcel.item);
        if (!at || !may_add_stack(holder, parcel)) return;
        const std::uint32_t count = std::min({parcel.left, max_stack, room});
        land(holder, *at, parcel, count);
        room -= count;
    }
}

/// Rule B15: what the containers cannot hold may land on a belt that takes no space.
void overflow_to_belt(Holder& holder, ContainerIndex home, Parcel& parcel, std::size_t first_arrival) {
    // The stacks that the parcel has made so far come first, and each leaves its room to the rest.
    auto& arrivals = holder.trail.arrivals;
    for (std::size_t next = first_arrival; parcel.left != 0 && next < arrivals.size(); ++next) {
        const Stack& stack = holder[arrivals[next].id];
        const std::int16_t slot = SlotFinder(holder).slot_for(stack.key(), *parcel.item, parcel.arrival);
        if (slot == no_slot) return;
        put_on_slot(holder, stack, slot);
        arrivals[next].arrival = Arrival::landed_on_belt;
        pour(holder, stack->container, parcel);
    }
    while (parcel.left != 0 && may_add_stack(holder, parcel)) {
        const std::int16_t slot = SlotFinder(holder).slot_for({}, *parcel.item, parcel.arrival);
        if (slot == no_slot) return;
        const StackId id = land(holder, {.container = home}, parcel, std::min(parcel.left, parcel.item->max_stack));
        put_on_slot(holder, holder[id], slot);
        arrivals.back().arrival = Arrival::landed_on_belt;
    }
}

/// Calls `offer` once with each container, in the order of rule I1, until the parcel is empty.
template <class Offer>
void for_each_in_routing_order(const Holder& holder, const Parcel& parcel, Offer offer) {
    std::uint64_t tried = 0;
    for (std::size_t preference = 0; preference <= parcel.item->prefer.size(); ++preference) {
        const bool any = preference == parcel.item->prefer.size();
        for (const ContainerIndex index : holder.kind().by_priority) {
            if (((tried >> index) & 1U) != 0 ||
                (!any && !parcel.item->prefer[preference].meets(holder.container(index).tags)))
                continue;
            tried |= std::uint64_t{1} << index;
            offer(index);
            if (parcel.left == 0) return;
        }
    }
}

bool falls_short(const Parcel& parcel, bool partial) { return partial ? parcel.delivered() == 0 : parcel.left != 0; }

Refusal deliver_to_container(Holder& holder, ContainerIndex index, Parcel& parcel, bool partial) {
    if (!admits(holder, index, *parcel.item)) return Refusal::not_accepted;
    if (parcel.from == &holder && parcel.origin.container == index) parcel.lift();
    pour(holder, index, parcel);
    if (!falls_short(parcel, partial)) return Refusal::none;
    // The command is lost either way. Going on without the cap shows whether weight alone was to blame.
    if (holder.container(index).spec->max_weight) pour_within(holder, index, parcel, UINT32_MAX);
    return falls_short(parcel, partial) ? Refusal::no_space : Refusal::too_heavy;
}

Refusal deliver_to_address(Holder& holder, Location at, Parcel& parcel, bool partial) {
    const Item& item = *parcel.item;
    if (!admits(holder, at.container, item)) return Refusal::not_accepted;
    if (parcel.from == &holder) parcel.lift();
    const Stack* const there = holder.stack_at(at);
    const bool merges = there != nullptr && merges_into(holder, parcel, *there);
    if (!merges) {
        if (const Refusal refusal = check_position(holder, at, item); refusal != Refusal::none) return refusal;
    }
    const std::uint32_t fits = std::min(parcel.left, item.max_stack - (merges ? (*there)->count : 0));
    if (fits == 0 || (fits < parcel.left && !partial && !parcel.source)) return Refusal::no_space;
    const std::uint32_t count = std::min(fits, room_for(holder, at.container, parcel));
    if (count == 0 || (count < fits && !partial)) return Refusal::too_heavy;
    if (merges) {
        top_up(holder, *there, parcel, count);
    } else {
        land(holder, at, parcel, count);
    }
    return Refusal::none;
}

Refusal deliver_to(Holder& holder, Parcel& parcel, const Target& target, bool partial) {
    if (std::holds_alternative<Anywhere>(target)) {
        if (parcel.from == &holder) parcel.lift();
        if (!route(holder, parcel, Among::accessible)) return Refusal::not_accepted;
        return falls_short(parcel, partial) ? Refusal::no_space : Refusal::none;
    }
    const auto* const address = std::get_if<Address>(&target);
    const auto index =
        holder.container_index(address != nullptr ? address->container : *std::get_if<ContainerId>(&target));
    if (!index) return Refusal::no_such_container;
    if (address == nullptr) return deliver_to_container(holder, *index, parcel, partial);
    const auto at = holder.location_of(*index, *address);
    return at ? deliver_to_address(holder, *at, parcel, partial) : Refusal::invalid_placement;
}

}  // namespace

void pour(Holder& holder, ContainerIndex index, Parcel& parcel) {
    pour_within(holder, index, parcel, room_for(holder, index, parcel));
}

bool route(Holder& holder, Parcel& parcel, Among among) {
    const Item& item = *parcel.item;
    const std::size_t first_arrival = holder.trail.arrivals.size();
    bool admitted = false;
    std::optional<ContainerIndex> home;
    for_each_in_routing_order(holder, parcel, [&](ContainerIndex index) {
        const Container& container = holder.container(index);
        if (among == Among::carried && container.equips) return;
        Reason reason = container.spec->accessible ? Reason::not_accepted : Reason::not_accessible;
        if (container.spec->accessible && admits(holder, index, item)) {
            admitted = true;
            if (!home && container.carried) home = index;
            pour(holder, index, parcel);
            reason = Reason::no_space;
        }
        if (parcel.left != 0)
            holder.explain(Omission::not_routed, reason, parcel.source, item.id, no_slot, container.id);
    });

    const bool already_carried = parcel.from == &holder && holder.container(parcel.origin.container).carried;
    if (home && !holder.belt_takes_space() && holder.belt() != nullptr && !already_carried)
        overflow_to_belt(holder, *home, parcel, first_arrival);
    return admitted;
}

bool find_address(Holder& holder, Parcel& parcel) {
    const auto try_in = [&](ContainerIndex index) {
        if (room_by_weight(holder, index, *parcel.item) < parcel.left) return;
        holder.change.occupancy.read(holder, index);
        if (const auto at = holder.change.occupancy.take_free(*parcel.item)) land(holder, *at, parcel, parcel.left);
    };
    try_in(parcel.origin.container);
    if (parcel.landed) return true;
    for_each_in_routing_order(holder, parcel, [&](ContainerIndex index) {
        if (index != parcel.origin.container && holder.container(index).carried && admits(holder, index, *parcel.item))
            try_in(index);
    });
    return parcel.landed;
}

Outcome deliver(Holder& holder, Parcel& parcel, const Target& target, bool partial) {
    const Item& item = *parcel.item;
    if (holder.change.traits.size() > limits::traits_per_stack) return Refusal::over_limit;
    if (item.max_total != 0 && parcel.from != &holder) {
        const auto allowed =
            static_cast<std::uint32_t>(item.max_total - std::min<std::uint64_t>(item.max_total, holder.total(item.id)));
        if (allowed == 0 || (allowed < parcel.left && !partial)) return Refusal::over_total;
        parcel.withheld = parcel.left - std::min(parcel.left, allowed);
        parcel.left -= parcel.withheld;
        parcel.whole = parcel.whole && parcel.withheld == 0;
    }
    const Refusal refusal = deliver_to(holder, parcel, target, partial);
    if (refusal == Refusal::none) return parcel.close();
    return parcel.hit_limit ? Refusal::over_limit : refusal;
}

}  // namespace lockstow::rules
