#include <lockstow/sim/rules/detail/belt/belt.hpp>
#include <lockstow/sim/rules/detail/equipment/equipment.hpp>
#include <lockstow/sim/rules/detail/inventory/parcel.hpp>

namespace lockstow::rules {

namespace {

/// Why the belt may not begin a reach by itself now (rules D3 and B13).
std::optional<Reason> held_back(const Holdings& holdings) {
    if (holdings.row().belt_blocked) return Reason::belt_blocked;
    const Refusal refusal = hands_refusal(holdings);
    if (refusal == Refusal::none) return {};
    return refusal == Refusal::busy ? Reason::busy : Reason::equipment_blocked;
}

/// Rule B5.
void auto_draw(Holder& holder, const Stack& stack) {
    const Item& item = holder.item_of(stack);
    if (!item.drawable() || stack->drawn != 0 || holder.row().reach_target == stack.key()) return;
    const auto stays = [&](Reason reason) { holder.explain(Omission::not_drawn, reason, stack); };
    if (!holder.belt()->spec->auto_draw) return stays(Reason::auto_draw_off);
    if (item.role == Role::worn) return stays(Reason::worn);
    if (holder.row().equipment_blocked) return stays(Reason::equipment_blocked);
    const std::optional<bool> alt_places = free_grip(holder, item);
    if (!alt_places) return stays(Reason::place_taken);
    if (!holder.change.allows(holder, HandAction::draw, stack)) return stays(Reason::vetoed);
    arrive(holder, stack, *alt_places);
}

/// Rule B4.
LOCKSTOW_NOINLINE void populate(Holder& holder) {
    SlotFinder finder(holder);
    for (const auto& [id, arrival] : holder.trail.arrivals) {
        const Stack* const stack = holder.find(id);
        if (stack == nullptr || !holder.carried(*stack)) continue;
        if (arrival != Arrival::landed_on_belt) {
            if ((*stack)->on_belt()) continue;
            const std::int16_t slot = finder.slot_for(id, holder.item_of(*stack), arrival);
            if (slot == no_slot) continue;
            put_on_slot(holder, *stack, slot);
        }
        auto_draw(holder, *stack);
    }
    holder.trail.arrivals.clear();
}

const Stack* choose_replacement(const Holdings& holdings) {
    if (holdings.row().spare) return holdings.find(holdings.row().spare);
    const BeltSpec& belt = *holdings.belt()->spec;
    const std::uint64_t weapons = weapon_slots(holdings);
    const auto size = static_cast<std::uint32_t>(holdings.filters().size());
    const std::uint32_t furthest = belt.replacement_limit == 0 ? size : std::min(size, belt.replacement_limit);
    const std::uint32_t from = holdings.row().replacement_slot;
    const auto weapon_on = [&](std::uint32_t slot) {
        return slot < size && ((weapons >> slot) & 1U) != 0 ? holdings.on_slot(static_cast<std::int16_t>(slot))
                                                            : nullptr;
    };
    for (std::uint32_t away = 1; away <= furthest; ++away) {
        const Stack* weapon =
            belt.replacement != Replacement::forward && away <= from ? weapon_on(from - away) : nullptr;
        if (weapon == nullptr && belt.replacement != Replacement::backward) weapon = weapon_on(from + away);
        if (weapon != nullptr) return weapon;
    }
    return nullptr;
}

/// Rule B12.
LOCKSTOW_NOINLINE void replace(Holder& holder) {
    const std::int16_t slot = holder.row().replacement_slot;
    const auto not_replaced = [&](Reason reason) { holder.explain(Omission::not_replaced, reason, {}, {}, slot); };
    if (holder.row().replacement == Wait::vetoed) return not_replaced(Reason::vetoed);
    if (!holder.row().spare && holder.belt()->spec->replacement == Replacement::none) {
        not_replaced(Reason::replacement_off);
        return cancel_replacement(holder);
    }
    if (const auto reason = held_back(holder)) return not_replaced(*reason);
    const Stack* const weapon = choose_replacement(holder);
    if (weapon == nullptr) not_replaced(Reason::no_weapon);
    if (weapon == nullptr || take_over(holder, *weapon)) return cancel_replacement(holder);
    holder.edit().replacement = Wait::vetoed;
    not_replaced(Reason::vetoed);
}

/// Rule B10.
LOCKSTOW_NOINLINE void restore(Holder& holder) {
    std::uint64_t waiting = 0;
    for (const Stack& stack : holder.stacks()) {
        if (stack->wait != Wait::none) waiting |= std::uint64_t{1} << stack->slot;
    }
    for (; waiting != 0; waiting &= waiting - 1) {
        const Stack& stack = *holder.on_slot(static_cast<std::int16_t>(std::countr_zero(waiting)));
        std::optional<Reason> reason = stack->wait == Wait::vetoed ? Reason::vetoed : held_back(holder);
        const std::optional<bool> alt_places = reason ? std::nullopt : free_grip(holder, holder.item_of(stack));
        if (alt_places && begin_reach(holder, stack, Reach::draw, *alt_places)) continue;
        if (alt_places) set_wait(holder, stack, Wait::vetoed);
        holder.explain(Omission::not_returned, reason.value_or(alt_places ? Reason::vetoed : Reason::place_taken),
                       stack);
    }
}

/// Rule B15: gives an address to each stack that now needs one, in the stack order from before they lost their slots.
LOCKSTOW_NOINLINE Refusal house(Holder& holder) {
    auto& homeless = holder.change.ordered;
    homeless.clear();
    for (const Stack& stack : holder.stacks()) {
        if (stack->x < 0 && (!stack->on_belt() || holder.belt_takes_space()))
            homeless.emplace_back(holder.remember(stack).row.order(), stack.key());
    }
    std::sort(homeless.begin(), homeless.end());  // The ids break ties.
    for (const auto& [order, id] : homeless) {
        Parcel parcel = Parcel::take(holder, holder[id], holder[id]->count);
        if (!find_address(holder, parcel)) return Refusal::no_space;
    }
    return Refusal::none;
}

}  // namespace

void refill(Holder& holder) {
    for (auto& [emptied, gone] : holder.trail.emptied_slots) {
        // The slot stays on the list for a recipe's product, but is looked at only once.
        const ItemId item = std::exchange(gone, {});
        if (!item || holder.on_slot(emptied) != nullptr) continue;
        const Item& definition = holder.state().catalogue.items[item];
        const bool refills = holder.belt()->refill.meets(definition.tags);
        // Another stack of the item may have landed on a belt that takes no space in the meantime.
        if (refills && at_copy_limit(holder, definition)) {
            holder.explain(Omission::not_refilled, Reason::copy_limit, {}, item, emptied);
            continue;
        }
        const Stack* const spare = !refills ? nullptr : holder.first_stack([&](const Stack& stack) {
            return stack->item == item && !stack->on_belt() && holder.carried(stack);
        });
        if (spare != nullptr) {
            refill_slot(holder, emptied, *spare);
        } else {
            holder.explain(Omission::not_refilled, refills ? Reason::no_spare : Reason::not_refillable, {}, item,
                           emptied);
        }
    }
}

Refusal upkeep(Holder& holder) {
    if (holder.kind().has_hotbar) settle_hotbars(holder);
    if (holder.row().reach != Reach::none) skip_lost_step(holder);
    if (holder.belt() != nullptr) {
        if (!holder.trail.emptied_slots.empty()) refill(holder);
        if (!holder.trail.arrivals.empty()) populate(holder);
        if (holder.slots_changed) forget_vetoes(holder);
        if (holder.row().replacement != Wait::none) replace(holder);
        if (holder.row().waiting_stacks != 0) restore(holder);
    }
    return holder.has_homeless ? house(holder) : Refusal::none;
}

}  // namespace lockstow::rules
