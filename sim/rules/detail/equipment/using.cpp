#include <lockstow/sim/rules/detail/belt/belt.hpp>
#include <lockstow/sim/rules/detail/equipment/equipment.hpp>
#include <lockstow/sim/rules/detail/inventory/incoming_items.hpp>
#include <lockstow/sim/rules/detail/inventory/inventory.hpp>

namespace lockstow::rules {

namespace {

bool carried_or_equipped(const ActorReader& reader, const Stack& stack) {
    return reader.carried(stack) || reader.equipped(stack.row);
}

bool would_destroy_contents(const ActorReader& reader, const Stack& stack) {
    return reader.has_contents(stack) && reader.item_of(stack).spec->consumed_on_use != 0;
}

LOCKSTOW_NOINLINE void begin_cooldown(ActorEditor& editor, const Stack& stack, const Item& item) {
    auto& table = editor.change.state.gear.cooldowns;
    for (std::size_t index = table.of(editor.id()).size(); index-- > 0;) {
        const auto& cooldown = table.of(editor.id())[index];
        if (cooldown.key() == item.cooldown || cooldown->ready_at <= editor.state().store.frame())
            table.erase(editor.id(), cooldown.key());
    }
    table.insert(editor.id(), item.cooldown, {editor.change.deadline(item.cooldown_frames)});
    editor.raise(EventKind::cooldown_began, stack).amount = item.cooldown_frames;
}

/// Rule U3.
LOCKSTOW_NOINLINE Refusal leave_behind(ActorEditor& editor, const Item& item, std::uint32_t count) {
    // A spare has the first claim to the slot that was emptied.
    refill(editor);
    IncomingItems incoming = IncomingItems::create(editor.change, item, count);
    return route_or_drop(editor, incoming).refusal;
}

}  // namespace

std::uint32_t cooldown_left(const ActorReader& reader, const Item& item) {
    const CooldownRow* const cooldown = reader.state().gear.cooldowns.find(reader.id(), item.cooldown);
    const Frame now = reader.state().store.frame();
    return cooldown != nullptr && cooldown->ready_at > now ? cooldown->ready_at - now : 0;
}

Outcome use(ActorEditor& editor, const Stack& stack) {
    const Item& item = editor.item_of(stack);
    if (item.cooldown && cooldown_left(editor, item) != 0) return Refusal::cooling_down;
    if (item.spec->consumed_on_use > stack->count) return Refusal::bad_count;
    if (const Refusal refusal = check_exit(editor, stack, Exit::use); refusal != Refusal::none) return refusal;
    if (would_destroy_contents(editor, stack)) return Refusal::not_empty;
    if (item.use_frames == 0) return finish_use(editor, stack);
    begin_use(editor, stack, carried_or_equipped(editor, stack) ? Reach::use : Reach::use_unselected);
    return {};
}

Refusal finish_use(ActorEditor& editor, const Stack& stack) {
    const Item& item = editor.item_of(stack);
    const std::uint32_t consumed = item.spec->consumed_on_use;
    editor.raise(EventKind::used, stack).amount = consumed;
    if (item.cooldown_frames != 0) begin_cooldown(editor, stack, item);
    if (consumed == 0) return Refusal::none;
    editor.may_empty_hand = true;
    editor.reduce(stack, consumed);
    return item.leaves != nullptr ? leave_behind(editor, *item.leaves, consumed) : Refusal::none;
}

bool use_can_go_on(const ActorReader& reader) {
    const Stack* const stack = reader.find(reader.row().reach_target);
    if (stack == nullptr || !reader.accessible((*stack)->container) || would_destroy_contents(reader, *stack) ||
        reader.item_of(*stack).spec->consumed_on_use > (*stack)->count)
        return false;
    return carried_or_equipped(reader, *stack) ||
           (reader.row().reach == Reach::use_unselected && reader.container((*stack)->container).equips);
}

}  // namespace lockstow::rules
