#include <lockstow/sim/rules/detail/belt/belt.hpp>

// What a belt remembers: the slots that it keeps for an item (rule B7), and the weapons that drove (rule B12).

namespace lockstow::rules {

KeptSlots kept_slots(const ActorReader& reader, ItemId item) {
    KeptSlots kept;
    for (const auto& slot : reader.state().gear.kept_slots.of(reader.id())) {
        (slot->item == item ? kept.for_item : kept.for_others) |= std::uint64_t{1} << slot.key();
    }
    return kept;
}

bool may_keep_slot(const ActorReader& reader, std::uint32_t slot, ItemId item) {
    const Item* const known = reader.state().catalogue.items.find(item);
    return known != nullptr && slot < reader.filters().size() && reader.belt()->spec->remember &&
           reader.filters()[slot].admits(*known) && reader.on_slot(static_cast<std::int16_t>(slot)) == nullptr;
}

LOCKSTOW_NOINLINE void keep_slot(ActorEditor& editor, std::uint32_t slot, ItemId item) {
    if (!may_keep_slot(editor, slot, item)) return;
    auto& table = editor.change.state.gear.kept_slots;
    table.erase(editor.id(), static_cast<std::uint8_t>(slot));
    table.insert(editor.id(), static_cast<std::uint8_t>(slot), {item});
}

void fit_kept_slots(ActorEditor& editor) {
    auto& table = editor.change.state.gear.kept_slots;
    for (std::size_t index = table.of(editor.id()).size(); index-- > 0;) {
        const auto& slot = table.of(editor.id())[index];
        if (!may_keep_slot(editor, slot.key(), slot->item)) table.erase(editor.id(), slot.key());
    }
}

LOCKSTOW_NOINLINE void note_driver(ActorEditor& editor) {
    const StackId driver = editor.row().driver;
    if (!driver || editor.belt() == nullptr || editor.belt()->spec->replacement != Replacement::previous) return;
    auto& table = editor.change.state.gear.driver_history;
    const DriverHistoryRow* const history = table.find(editor.id());
    if (history == nullptr) {
        table.insert(editor.id(), {.latest = driver});
    } else if (history->latest != driver) {
        table.edit(editor.id()) = DriverHistoryRow{driver, history->latest, history->wanted};
    }
}

LOCKSTOW_NOINLINE void note_driver_left(ActorEditor& editor) {
    auto& table = editor.change.state.gear.driver_history;
    const DriverHistoryRow* const history = table.find(editor.id());
    if (history == nullptr) return;
    // The driver is forgotten, so that a spare which follows it has the same weapon before it.
    const StackId before = history->latest == editor.row().driver ? history->earlier : history->latest;
    table.edit(editor.id()) = DriverHistoryRow{.latest = before, .wanted = before};
}

const Stack* previous_driver(const ActorReader& reader) {
    const DriverHistoryRow* const history = reader.state().gear.driver_history.find(reader.id());
    const Stack* const stack = history != nullptr ? reader.find(history->wanted) : nullptr;
    return stack != nullptr && (*stack)->on_belt() && reader.item_of(*stack).is_weapon() ? stack : nullptr;
}

}  // namespace lockstow::rules
