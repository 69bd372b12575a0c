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

/// Rule B5.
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

const Stack* choose_replacement(const ActorReader& reader) {
    if (reader.row().spare) return reader.find(reader.row().spare);
    const BeltSpec& belt = *reader.belt()->spec;
    const std::uint64_t weapons = weapon_slots(reader);
    const auto size = static_cast<std::uint32_t>(reader.filters().size());
    const std::uint32_t furthest = belt.replacement_limit == 0 ? size : std::min(size, belt.replacement_limit);
    const std::uint32_t from = reader.row().replacement_slot;
    const auto weapon_on = [&](std::uint32_t slot) {
        return slot < size && ((weapons >> slot) & 1U) != 0 ? reader.on_slot(static_cast<std::int16_t>(slot)) : nullptr;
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

/// Rule B10.
LOCKSTOW_NOINLINE void restore(ActorEditor& editor) {
    std::uint64_t waiting = 0;
    for (const Stack& stack : editor.stacks()) {
        if (stack->wait != Wait::none) waiting |= std::uint64_t{1} << stack->slot;
    }
    for (; waiting != 0; waiting &= waiting - 1) {
        const Stack& stack = *editor.on_slot(static_cast<std::int16_t>(std::countr_zero(waiting)));
        std::optional<Reason> reason = stack->wait == Wait::vetoed ? Reason::vetoed : held_back(editor);
        const std::optional<bool> alt_places = reason ? std::nullopt : free_grip(editor, editor.item_of(stack));
        if (alt_places && begin_reach(editor, stack, Reach::draw, *alt_places)) continue;
        if (alt_places) set_wait(editor, stack, Wait::vetoed);
        editor.explain(Omission::not_returned, reason.value_or(alt_places ? Reason::vetoed : Reason::place_taken),
                       stack);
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
    return Refusal::none;
}

}  // namespace

void refill(ActorEditor& editor) {
    for (auto& [emptied, gone] : editor.edits.emptied_slots) {
        // The slot stays on the list for a recipe's product, but is looked at only once.
        const ItemId item = std::exchange(gone, {});
        if (!item || editor.on_slot(emptied) != nullptr) continue;
        const Item& definition = editor.state().catalogue.items[item];
        const bool refills = editor.belt()->refill.meets(definition.tags);
        // Another stack of the item may have landed on a belt that takes no space in the meantime.
        if (refills && at_copy_limit(editor, definition)) {
            editor.explain(Omission::not_refilled, Reason::copy_limit, {}, item, emptied);
            continue;
        }
        const Stack* const spare = !refills ? nullptr : editor.first_stack([&](const Stack& stack) {
            return stack->item == item && !stack->on_belt() && editor.carried(stack);
        });
        if (spare != nullptr) {
            refill_slot(editor, emptied, *spare);
        } else {
            editor.explain(Omission::not_refilled, refills ? Reason::no_spare : Reason::not_refillable, {}, item,
                           emptied);
        }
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
