#include <lockstow/sim/rules/detail/belt/belt.hpp>
#include <lockstow/sim/rules/detail/equipment/equipment.hpp>
#include <lockstow/sim/rules/detail/inventory/incoming_items.hpp>

namespace lockstow::rules {

namespace {

/// Why the belt may not begin a reach by itself now (rules D3 and B13).
std::optional<Reason> held_back(const ActorReader& reader) {
    if (reader.row().belt_blocked) return Reason::belt_blocked;
    const Refusal refusal = hands_refusal(reader);
    if (refusal == Refusal::none) return {};
    return refusal == Refusal::busy ? Reason::busy : Reason::equipment_blocked;
}

/// Rules B5 and D10.
void auto_draw(ActorEditor& editor, const Stack& stack) {
    const Item& item = editor.item_of(stack);
    if (!item.drawable() || stack->drawn != 0 || editor.row().reach_target == stack.key()) return;
    const auto stays = [&](Reason reason) { editor.explain(Omission::not_drawn, reason, stack); };
    if (!editor.belt()->spec->auto_draw) return stays(Reason::auto_draw_off);
    if (editor.receives_gift) return stays(Reason::gift);
    if (item.role == Role::worn) return stays(Reason::worn);
    if (editor.row().equipment_blocked) return stays(Reason::equipment_blocked);
    const std::optional<bool> alt_places = free_grip(editor, item);
    if (!alt_places) return stays(Reason::place_taken);
    if (!editor.starting && !may_take_in_hand(editor, stack)) return stays(Reason::requirements);
    const ActorSpec& actor = *editor.kind().spec;
    if (actor.timed_hands && !(editor.starting && actor.draw_starting_items)) {
        if (hands_refusal(editor) != Refusal::none) return stays(Reason::busy);
        if (!begin_reach(editor, stack, Reach::draw, *alt_places)) stays(Reason::vetoed);
        return;
    }
    if (!editor.change.allows(editor, HandAction::draw, stack)) return stays(Reason::vetoed);
    arrive(editor, stack, *alt_places);
}

/// Rule B4.
LOCKSTOW_NOINLINE void populate(ActorEditor& editor) {
    SlotFinder finder(editor);
    for (const auto& [id, arrival] : editor.edits.arrivals) {
        const Stack* const stack = editor.find(id);
        if (stack == nullptr || !editor.carried(*stack)) continue;
        if (arrival != Arrival::landed_on_belt) {
            if ((*stack)->on_belt()) continue;
            const std::int16_t slot = finder.slot_for(id, editor.item_of(*stack), arrival);
            if (slot == no_slot) continue;
            put_on_slot(editor, *stack, slot);
        }
        auto_draw(editor, *stack);
    }
    editor.edits.arrivals.clear();
}

const Stack* choose_replacement(const ActorEditor& editor) {
    const auto if_it_may_be_taken = [&](const Stack* weapon) -> const Stack* {
        if (weapon == nullptr || may_take_in_hand(editor, *weapon)) return weapon;
        editor.explain(Omission::not_drawn, Reason::requirements, *weapon);
        return nullptr;
    };
    if (const Stack* const spare = editor.row().spare ? if_it_may_be_taken(editor.find(editor.row().spare)) : nullptr)
        return spare;
    const BeltSpec& belt = *editor.belt()->spec;
    if (belt.replacement == Replacement::none) return nullptr;
    if (belt.replacement == Replacement::previous) {
        if (const Stack* const previous = if_it_may_be_taken(previous_driver(editor))) return previous;
    }
    const std::uint64_t weapons = weapon_slots(editor);
    const auto size = static_cast<std::uint32_t>(editor.filters().size());
    const std::uint32_t furthest = belt.replacement_limit == 0 ? size : std::min(size, belt.replacement_limit);
    const std::uint32_t from = editor.row().replacement_slot;
    const auto weapon_on = [&](std::uint32_t slot) {
        if (slot >= size || ((weapons >> slot) & 1U) == 0) return static_cast<const Stack*>(nullptr);
        return if_it_may_be_taken(editor.on_slot(static_cast<std::int16_t>(slot)));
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
LOCKSTOW_NOINLINE void replace(ActorEditor& editor) {
    const std::int16_t slot = editor.row().replacement_slot;
    const auto not_replaced = [&](Reason reason) { editor.explain(Omission::not_replaced, reason, {}, {}, slot); };
    if (editor.row().replacement == Wait::vetoed) return not_replaced(Reason::vetoed);
    if (!editor.row().spare && editor.belt()->spec->replacement == Replacement::none) {
        not_replaced(Reason::replacement_off);
        return cancel_replacement(editor);
    }
    if (const auto reason = held_back(editor)) return not_replaced(*reason);
    const Stack* const weapon = choose_replacement(editor);
    if (weapon == nullptr) not_replaced(Reason::no_weapon);
    if (weapon == nullptr || take_over(editor, *weapon)) return cancel_replacement(editor);
    editor.edit().replacement = Wait::vetoed;
    not_replaced(Reason::vetoed);
}

/// Begins the reach of a waiting stack, or says why not.
std::optional<Reason> try_to_return(ActorEditor& editor, const Stack& stack) {
    if (stack->wait == Wait::vetoed) return Reason::vetoed;
    if (const std::optional<Reason> reason = held_back(editor)) return reason;
    const std::optional<bool> alt_places = free_grip(editor, editor.item_of(stack));
    if (!alt_places) return Reason::place_taken;
    if (!may_take_in_hand(editor, stack)) return Reason::requirements;
    if (begin_reach(editor, stack, Reach::draw, *alt_places)) return {};
    set_wait(editor, stack, Wait::vetoed);
    return Reason::vetoed;
}

/// Rule B10.
LOCKSTOW_NOINLINE void restore(ActorEditor& editor) {
    std::uint64_t waiting = 0;
    for (const Stack& stack : editor.stacks()) {
        if (stack->wait != Wait::none) waiting |= std::uint64_t{1} << stack->slot;
    }
    for (; waiting != 0; waiting &= waiting - 1) {
        const Stack& stack = *editor.on_slot(static_cast<std::int16_t>(std::countr_zero(waiting)));
        if (const std::optional<Reason> reason = try_to_return(editor, stack))
            editor.explain(Omission::not_returned, *reason, stack);
    }
}

/// Rule B15: gives an address to each stack that now needs one, in the stack order from before they lost their slots.
LOCKSTOW_NOINLINE Refusal house(ActorEditor& editor) {
    Scratch<OrderedStack> homeless(editor.change.arena);
    for (const Stack& stack : editor.stacks()) {
        if (stack->x < 0 && (!stack->on_belt() || editor.belt_takes_space()))
            homeless.emplace_back(editor.remember(stack).row.order(), stack.key());
    }
    std::sort(homeless.begin(), homeless.end());  // The ids break ties.
    for (const auto& [order, id] : homeless) {
        IncomingItems incoming = IncomingItems::take(editor, editor[id], editor[id]->count);
        if (!find_address(editor, incoming)) return Refusal::no_space;
    }
    // One of them may have gone into a holder that is being used up. Ending that use frees the hands for the belt.
    return is_use(editor.row().reach) && !use_can_go_on(editor) ? upkeep(editor) : Refusal::none;
}

/// Rule B7: puts a spare on an empty slot, or says why not.
std::optional<Reason> try_to_refill(ActorEditor& editor, std::int16_t slot, const Item& item) {
    if (!editor.belt()->refill.meets(item.tags)) return Reason::not_refillable;
    // Another stack of the item may have landed on a belt that takes no space in the meantime.
    if (at_copy_limit(editor, item)) return Reason::copy_limit;
    const Stack* const spare = editor.first_stack(
        [&](const Stack& stack) { return stack->item == item.id && !stack->on_belt() && editor.carried(stack); });
    if (spare == nullptr) return Reason::no_spare;
    refill_slot(editor, slot, *spare);
    return {};
}

}  // namespace

void refill(ActorEditor& editor) {
    for (auto& [emptied, gone, ran_out] : editor.edits.emptied_slots) {
        // The slot stays on the list for a recipe's product, but is looked at only once.
        const ItemId item = std::exchange(gone, {});
        if (!item || editor.on_slot(emptied) != nullptr) continue;
        const std::optional<Reason> reason = try_to_refill(editor, emptied, editor.state().catalogue.items[item]);
        if (!reason) continue;
        editor.explain(Omission::not_refilled, *reason, {}, item, emptied);
        if (ran_out && editor.belt()->spec->remember) keep_slot(editor, static_cast<std::uint32_t>(emptied), item);
    }
}

Refusal upkeep(ActorEditor& editor) {
    if (editor.kind().has_hotbar) settle_hotbars(editor);
    if (editor.may_hold()) editor.settle_contents();
    if (editor.row().reach != Reach::none) skip_lost_step(editor);
    if (editor.belt() != nullptr) {
        if (!editor.edits.emptied_slots.empty()) refill(editor);
        if (!editor.edits.arrivals.empty()) populate(editor);
        if (editor.slots_changed) forget_vetoes(editor);
        if (editor.row().replacement != Wait::none) replace(editor);
        if (editor.row().waiting_stacks != 0) restore(editor);
    }
    return editor.has_homeless ? house(editor) : Refusal::none;
}

}  // namespace lockstow::rules
