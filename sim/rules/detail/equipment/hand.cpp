#include <lockstow/sim/rules/detail/belt/belt.hpp>
#include <lockstow/sim/rules/detail/equipment/equipment.hpp>
#include <lockstow/sim/rules/detail/inventory/inventory.hpp>

namespace lockstow::rules {

namespace {

/// Rule B9: whether taking this grip would have a lesser item put a weapon away.
bool weapon_keeps_place(const ActorReader& reader, const Item& item, bool alt_places) {
    if (item.is_weapon() || reader.belt() == nullptr || !reader.belt()->spec->weapon_keeps_place) return false;
    return reader.any_stack([&](const Stack& stack) {
        return (reader.places_of(stack) & item.grip(alt_places).places) != 0 && reader.item_of(stack).is_weapon();
    }) != nullptr;
}

bool may_wait(const ActorReader& reader, const Stack& stack) {
    return stack->on_belt() && reader.belt()->spec->restore;
}

/// A stack that a hand command names, or why the command is refused.
template <class Then>
Outcome with_stack_in_reach(ActorEditor& editor, const StackRef& named, bool carried_only, Then then) {
    const Stack* const stack = editor.resolve(named);
    if (stack == nullptr) return Refusal::no_such_stack;
    if (!(carried_only ? editor.carried(*stack) : editor.accessible((*stack)->container)))
        return Refusal::not_accessible;
    if (const Refusal refusal = hands_refusal(editor); refusal != Refusal::none) return refusal;
    return then(*stack);
}

}  // namespace

Refusal hands_refusal(const ActorReader& reader) {
    const ActorRow& row = reader.row();
    if (row.equipment_blocked) return Refusal::equipment_blocked;
    const bool in_move = row.busy_until != Frame{} && !reader.kind().spec->change_while_busy;
    return row.reach != Reach::none || in_move ? Refusal::busy : Refusal::none;
}

std::optional<bool> free_grip(const ActorReader& reader, const Item& item) {
    const ActorRow& row = reader.row();
    std::uint64_t taken = 0;
    for (const Stack& stack : reader.stacks()) taken |= reader.places_of(stack);
    if (row.reach >= Reach::draw) taken |= reader.item_of(reader[row.reach_target]).grip(row.reach_alt_places).places;
    for (const bool alt_places : {false, true}) {
        const std::uint64_t places = item.grip(alt_places).places;
        if (places != 0 && (places & taken) == 0) return alt_places;
    }
    return {};
}

void arrive(ActorEditor& editor, const Stack& stack, bool alt_places, bool drives) {
    std::uint8_t latest = 0;
    for (const Stack& other : editor.stacks()) latest = std::max(latest, other->drawn);
    set_wait(editor, stack, Wait::none);
    StackRow& row = editor.edit(stack);
    row.drawn = static_cast<std::uint8_t>(latest + 1);
    row.alt_places = alt_places;
    if (!editor.item_of(stack).is_weapon()) return;
    if (drives || !editor.row().driver) editor.edit().driver = stack.key();
    cancel_replacement(editor);
}

void put_away(ActorEditor& editor, const Stack& stack, const Item* by) {
    const std::uint8_t order = stack->drawn;
    StackRow& row = editor.edit(stack);
    row.drawn = 0;
    row.alt_places = false;
    for (const Stack& other : editor.stacks()) {
        if (other->drawn > order) --editor.edit(other).drawn;
    }
    if (editor.row().driver == stack.key()) {
        const Stack* const next = editor.earliest_drawn(Role::weapon);
        editor.edit().driver = next != nullptr ? next->key() : StackId{};
    }
    if (by != nullptr && by->is_weapon() && !editor.item_of(stack).is_weapon() && may_wait(editor, stack)) {
        set_wait(editor, stack, Wait::due);
    }
}

void let_go(ActorEditor& editor, const Stack& stack) {
    if (editor.row().reach_target == stack.key()) cancel_reach(editor);
    if (stack->drawn != 0) put_away(editor, stack, nullptr);
}

Outcome draw(ActorEditor& editor, const Stack& stack, Reach reach) {
    if (stack->drawn != 0) return {};
    const Item& item = editor.item_of(stack);
    if (!item.drawable()) return Refusal::not_drawable;
    std::optional<bool> alt_places = free_grip(editor, item);
    if (!alt_places && !weapon_keeps_place(editor, item, false)) alt_places = false;
    if (!alt_places && item.grip(true).places != 0 && !weapon_keeps_place(editor, item, true)) alt_places = true;
    if (alt_places) return begin_reach(editor, stack, reach, *alt_places) ? Refusal::none : Refusal::vetoed;

    if (!may_wait(editor, stack)) return Refusal::weapon_keeps_place;
    set_wait(editor, stack, Wait::due);
    Outcome outcome;
    outcome.waiting = true;
    return outcome;
}

Outcome stow(ActorEditor& editor, const Stack& stack) {
    set_wait(editor, stack, Wait::none);
    return stack->drawn == 0 || begin_reach(editor, stack, Reach::stow, false) ? Refusal::none : Refusal::vetoed;
}

Outcome use(ActorEditor& editor, const Stack& stack) {
    const std::uint32_t consumed = editor.item_of(stack).spec->consumed_on_use;
    if (consumed > stack->count) return Refusal::bad_count;
    if (const Refusal refusal = check_exit(editor, stack, Exit::use); refusal != Refusal::none) return refusal;
    if (consumed != 0 && editor.has_contents(stack)) return Refusal::not_empty;
    editor.raise(EventKind::used, stack).amount = consumed;
    if (consumed != 0) editor.reduce(stack, consumed);
    return {};
}

Outcome run(ActorEditor& editor, const DrawStack& command) {
    return with_stack_in_reach(editor, command.stack, true, [&](const Stack& stack) { return draw(editor, stack); });
}

Outcome run(ActorEditor& editor, const StowStack& command) {
    return with_stack_in_reach(editor, command.stack, true, [&](const Stack& stack) { return stow(editor, stack); });
}

Outcome run(ActorEditor& editor, const Use& command) {
    return with_stack_in_reach(editor, command.stack, false, [&](const Stack& stack) { return use(editor, stack); });
}

Outcome run(ActorEditor& editor, const ForceDraw& command) {
    const Stack* const stack = editor.resolve(command.stack);
    if (stack == nullptr) return Refusal::no_such_stack;
    if (!editor.carried(*stack)) return Refusal::not_accessible;
    const Item& item = editor.item_of(*stack);
    if (!item.drawable()) return Refusal::not_drawable;
    cancel_reach(editor);
    if ((*stack)->drawn != 0) return {};
    const bool alt_places = free_grip(editor, item).value_or(false);
    while (const Stack* const in_the_way = editor.in_places(item.grip(alt_places).places))
        put_away(editor, *in_the_way, &item);
    arrive(editor, *stack, alt_places);
    return {};
}

Outcome run(ActorEditor& editor, const DropHeld& /*command*/) {
    const Stack* const stack =
        editor.row().driver ? editor.find(editor.row().driver) : editor.earliest_drawn(Role::held);
    if (stack == nullptr) return Refusal::no_such_stack;
    if (const Refusal refusal = check_exit(editor, *stack, Exit::drop); refusal != Refusal::none) return refusal;
    return drop(editor, *stack, (*stack)->count);
}

}  // namespace lockstow::rules
