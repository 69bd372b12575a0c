#include <lockstow/sim/rules/detail/equipment/equipment.hpp>

namespace lockstow::rules {

namespace {

std::pair<Location, Refusal> hotbar_slot(ActorEditor& editor, const Address& address, const Within& within) {
    const auto index = editor.resolve(address.container, within);
    if (!index) return {{}, Refusal::no_such_container};
    if (!editor.container(*index).spec->hotbar) return {{}, Refusal::not_hotbar};
    const auto at = editor.location_of(*index, address);
    return {at.value_or(Location{}), at ? Refusal::none : Refusal::no_such_slot};
}

}  // namespace

Outcome run(ActorEditor& editor, const Select& command) {
    const auto [at, refusal] = hotbar_slot(editor, command.address, command.within);
    if (refusal == Refusal::none) editor.set_active_slot(at.container, at.x);
    return refusal;
}

Outcome run(ActorEditor& editor, const Scroll& command) {
    auto [at, refusal] = hotbar_slot(editor, {command.container}, command.within);
    if (refusal != Refusal::none) return refusal;
    const Container& hotbar = editor.container(at.container);
    const auto size = static_cast<std::int32_t>(hotbar.width);
    const bool forward = command.direction == Direction::next;
    const Occupancy occupancy(editor, at.container);
    at.x = editor.active_slot(at.container);
    if (at.x == no_slot && !forward) at.x = 0;
    for (std::int32_t tried = 0; tried < size; ++tried) {
        at.x = static_cast<std::int16_t>((at.x + (forward ? 1 : size - 1)) % size);
        if (hotbar.spec->skip_empty && occupancy.is_free(Footprint(at))) continue;
        editor.set_active_slot(at.container, at.x);
        break;
    }
    return {};
}

void settle_hotbars(ActorEditor& editor) {
    std::uint64_t filled = 0;
    // By index, since changing the active slot may add to the list.
    for (std::size_t i = 0; i < editor.edits.stacks.size(); ++i) {  // NOLINT(modernize-loop-convert)
        const StackBefore before = editor.edits.stacks[i];
        const Stack* const now = editor.find(before.id);
        const ContainerIndex was_in = before.row.container;
        if (before.equipped && !editor.selection_is_set && editor.container(was_in).spec->active_only &&
            !editor.container(was_in).spec->keep_selection && editor.active_slot(was_in) == before.row.x &&
            (now == nullptr || (*now)->location() != before.row.location())) {
            editor.set_active_slot(was_in, no_slot);
            filled |= std::uint64_t{1} << was_in;
        }
        if (now != nullptr && !is_held((*now)->container)) filled |= std::uint64_t{1} << (*now)->container;
    }
    for (; filled != 0; filled &= filled - 1) {
        const auto index = static_cast<ContainerIndex>(std::countr_zero(filled));
        const ContainerSpec& spec = *editor.container(index).spec;
        if (!spec.hotbar || !spec.auto_select || editor.active_slot(index) != no_slot) continue;
        const Stack* const first = editor.first_stack([&](const Stack& stack) { return stack->container == index; });
        if (first != nullptr) editor.set_active_slot(index, (*first)->x);
    }
}

}  // namespace lockstow::rules
