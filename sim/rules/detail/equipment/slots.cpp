#include <lockstow/sim/rules/detail/equipment/equipment.hpp>
#include <lockstow/sim/rules/detail/inventory/incoming_items.hpp>
#include <lockstow/sim/rules/detail/inventory/inventory.hpp>

namespace lockstow::rules {

namespace {

using Placing = std::pair<Location, Refusal>;

Placing named_slot(ActorEditor& editor, const Address& address, const Within& within) {
    const Destination to = destination_at(editor, address.container, &address, within);
    if (!to.at) return {{}, to.refusal};
    return {*to.at, editor.container(to.at->container).equips ? Refusal::none : Refusal::not_accepted};
}

/// Rule E1: the first free slot that fits, else the first that fits.
Placing chosen_slot(ActorEditor& editor, const Item& item) {
    Placing taken{{}, Refusal::not_accepted};
    for (ContainerIndex index = 0; index < editor.containers(); ++index) {
        const Container& container = editor.container(index);
        if (!container.equips || !container.spec->accessible || !is_open(editor, index) || !admits(editor, index, item))
            continue;
        Occupancy occupancy(editor, index);
        if (container.layout != Layout::slots) {
            if (const auto at = occupancy.take_free(item)) return {*at, Refusal::none};
            if (taken.second != Refusal::none) taken = {{0, 0, index}, Refusal::none};
        }
        for (std::uint32_t slot = 0; slot < container.slots.size(); ++slot) {
            if (!slot_fits(container, slot, item)) continue;
            const Location at{static_cast<std::int16_t>(slot), 0, index};
            if (occupancy.is_free(Footprint(at))) return {at, Refusal::none};
            if (taken.second != Refusal::none) taken = {at, Refusal::none};
        }
    }
    return taken;
}

/// Rule E2: all of a stack goes back, to the vacated address if it fits there, else among the carried containers.
Outcome send_back(ActorEditor& from, StackId id, ActorEditor& to, Location vacated) {
    IncomingItems incoming = IncomingItems::take(from, from[id], from[id]->count);
    if (put_in_vacated(to, vacated, incoming) != Refusal::none) route(to, incoming, Among::carried);
    if (incoming.left != 0) return incoming.shut != Refusal::none ? incoming.shut : Refusal::no_space;
    const Outcome outcome = incoming.close();
    return over_total(to, *incoming.item) ? Refusal::over_total : outcome;
}

/// The actor that `equip` takes from or `unequip` gives to. Rule A1 keeps a player within range, and this the game.
std::pair<ActorEditor*, Refusal> other_wardrobe(ActorEditor& editor, ActorId other) {
    const auto [found, refusal] = partner(editor, other);
    if (refusal != Refusal::out_of_range || !editor.change.by_player) return {found, refusal};
    return {editor.change.editor(other), Refusal::none};
}

Placing hotbar_slot(ActorEditor& editor, const Address& address, const Within& within) {
    const auto index = editor.resolve(address.container, within);
    if (!index) return {{}, Refusal::no_such_container};
    if (!editor.container(*index).spec->hotbar) return {{}, Refusal::not_hotbar};
    const auto at = editor.location_of(*index, address);
    return {at.value_or(Location{}), at ? Refusal::none : Refusal::no_such_slot};
}

}  // namespace

Outcome run(ActorEditor& editor, const Equip& command) {
    const auto [source, refused] = command.other
                                       ? other_wardrobe(editor, command.other)
                                       : std::pair(owner_of(editor, within_of(command.stack)), Refusal::no_such_actor);
    if (source == nullptr) return refused;
    const Stack* const stack = source->resolve(command.stack);
    if (stack == nullptr) return Refusal::no_such_stack;
    if (const Refusal shut = check_access(*source, (*stack)->container); shut != Refusal::none) return shut;
    if (!command.address && !command.within.empty()) return Refusal::no_such_container;
    const Item& item = source->item_of(*stack);
    if (item.equip == nullptr) return Refusal::not_equippable;
    if (source == &editor && !command.address && editor.container((*stack)->container).equips) return {};
    const auto [at, no_slot_fits] =
        command.address ? named_slot(editor, *command.address, command.within) : chosen_slot(editor, item);
    if (no_slot_fits != Refusal::none) return no_slot_fits;
    const Stack* const occupant = editor.stack_at(at);
    if (occupant == stack) return {};
    Refusal forbidden = check_move(*source, *stack, editor, at.container);
    if (forbidden == Refusal::none && occupant != nullptr) forbidden = check_move(editor, *occupant, *source, {});
    if (forbidden != Refusal::none) return forbidden;

    const StackId displaced = occupant != nullptr ? occupant->key() : StackId{};
    if (occupant != nullptr) editor.edit(*occupant).locate({.container = at.container});
    IncomingItems incoming =
        IncomingItems::take(*source, *stack, std::min((*stack)->count, stack_limit(editor, at, item)));
    incoming.arrival = source == &editor ? Arrival::split : Arrival::fresh;
    incoming.lift();
    if (const Refusal refusal = put(editor, at, incoming); refusal != Refusal::none) return refusal;
    const Outcome outcome = incoming.close();
    if (displaced) {
        const Location vacated = incoming.whole ? incoming.origin : Location{};
        if (const Outcome back = send_back(editor, displaced, *source, vacated); !back) return back;
    }
    return over_total(editor, item) ? Refusal::over_total : outcome;
}

Outcome run(ActorEditor& editor, const Unequip& command) {
    const Stack* stack = editor.resolve(command.stack);
    if (const auto* item = std::get_if<ItemId>(&command.stack); item != nullptr && stack != nullptr) {
        // By name, the one that is worn is meant, though a spare in the pack may come first.
        const Stack* const worn = editor.first_stack(
            [&](const Stack& one) { return one->item == *item && editor.container(one->container).equips; });
        if (worn != nullptr) stack = worn;
    }
    if (stack == nullptr) return Refusal::no_such_stack;
    if (!editor.container((*stack)->container).equips) return Refusal::not_equipped;
    const auto [receiver, refusal] = other_wardrobe(editor, command.other);
    if (receiver == nullptr) return refusal;
    if (const Refusal forbidden = check_move(editor, *stack, *receiver, {}); forbidden != Refusal::none)
        return forbidden;
    return send_back(editor, stack->key(), *receiver, {});
}

Outcome run(ActorEditor& editor, const EquipNew& command) {
    const Item* const item = editor.state().catalogue.items.find(command.item);
    if (item == nullptr) return Refusal::unknown_name;
    if (command.count == 0 || command.count > item->max_stack) return Refusal::bad_count;
    if (item->equip == nullptr) return Refusal::not_equippable;
    const auto [at, no_such_slot] = named_slot(editor, command.address, command.within);
    if (no_such_slot != Refusal::none) return no_such_slot;
    if (command.return_to && !editor.container_index(command.return_to)) return Refusal::no_such_container;

    const Stack* const occupant = editor.stack_at(at);
    const StackId displaced = occupant != nullptr ? occupant->key() : StackId{};
    if (occupant != nullptr) editor.edit(*occupant).locate({.container = at.container});
    IncomingItems incoming = IncomingItems::create(editor.change, *item, command.count, command.traits);
    if (incoming.trait_count > limits::traits_per_stack) return Refusal::over_limit;
    if (const Refusal refusal = put(editor, at, incoming); refusal != Refusal::none) return refusal;
    if (displaced) {
        if (!command.return_to) return Refusal::occupied;
        IncomingItems back = IncomingItems::take(editor, editor[displaced], editor[displaced]->count);
        if (!deliver(editor, back, command.return_to, false)) return Refusal::no_space;
    }
    return over_total(editor, *item) ? Refusal::over_total : incoming.close();
}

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
            editor.active_slot(was_in) == before.row.x &&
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
