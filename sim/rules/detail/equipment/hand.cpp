#include <lockstow/sim/rules/detail/belt/belt.hpp>
#include <lockstow/sim/rules/detail/equipment/equipment.hpp>
#include <lockstow/sim/rules/detail/equipment/stats.hpp>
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

/// Rule D1: whether a draw uses `alt_places`. Nothing if a weapon keeps the item from both of its grips.
std::optional<bool> chosen_grip(const ActorReader& reader, const Item& item) {
    if (const std::optional<bool> alt_places = free_grip(reader, item)) return alt_places;
    if (!weapon_keeps_place(reader, item, false)) return false;
    if (item.grip(true).places != 0 && !weapon_keeps_place(reader, item, true)) return true;
    return {};
}

bool obeys_the_clock(const ActorEditor& editor) { return editor.kind().spec->timed_hands && editor.change.by_player; }

LOCKSTOW_NOINLINE bool is_or_holds_drawn(const ActorReader& reader, const Stack& stack) {
    return stack->drawn != 0 || reader.any_stack([&](const Stack& inner) {
        return inner->drawn != 0 && reader.is_inside(inner->container, stack.key());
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
    if (row.reach == Reach::draw || row.reach == Reach::draw_to_drive)
        taken |= reader.item_of(reader[row.reach_target]).grip(row.reach_alt_places).places;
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
    if (drives || !editor.row().driver) set_driver(editor, stack.key());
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
        set_driver(editor, next != nullptr ? next->key() : StackId{});
    }
    if (by != nullptr && by->is_weapon() && !editor.item_of(stack).is_weapon() && may_wait(editor, stack)) {
        set_wait(editor, stack, Wait::due);
    }
}

void let_go(ActorEditor& editor, const Stack& stack) {
    // A use may go on in an equipment slot, so it is looked at when the command is over.
    if (editor.row().reach_target == stack.key() && !is_use(editor.row().reach)) cancel_reach(editor);
    if (stack->drawn == 0) return;
    if (obeys_the_clock(editor) && !editor.may_empty_hand) editor.beat_the_clock = true;
    put_away(editor, stack, nullptr);
}

bool stays_in_hand(const ActorEditor& editor, const Stack& stack) {
    if (!obeys_the_clock(editor) || !is_or_holds_drawn(editor, stack)) return false;
    editor.explain(Omission::not_taken, Reason::in_hand, stack);
    return true;
}

Refusal prepare_to_drop(ActorEditor& editor, const Stack& stack) {
    editor.may_empty_hand = true;
    return obeys_the_clock(editor) && is_or_holds_drawn(editor, stack) ? hands_refusal(editor) : Refusal::none;
}

bool may_take_in_hand(const ActorReader& reader, const Stack& stack) {
    const Item& item = reader.item_of(stack);
    if (item.requirements.empty() || stack->drawn != 0) return true;
    return meets_requirements(reader, item, {.places = item.grip(chosen_grip(reader, item).value_or(false)).places});
}

Outcome draw(ActorEditor& editor, const Stack& stack, Reach reach) {
    if (stack->drawn != 0) return {};
    const Item& item = editor.item_of(stack);
    if (!item.drawable()) return Refusal::not_drawable;
    if (editor.change.by_player && !may_take_in_hand(editor, stack)) return Refusal::requirements;
    const std::optional<bool> alt_places = chosen_grip(editor, item);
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
