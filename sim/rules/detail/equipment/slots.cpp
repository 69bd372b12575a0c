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

/// Rule E1: for `equip`, a place in a list or a grid is a slot with its container's name.
bool places_fit(const Container& container, const Item& item) {
    return container.layout == Layout::slots || item.equip_slots.matches(container.name);
}

/// Rule E1: the first free slot that fits, else the first that fits.
Placing chosen_slot(ActorEditor& editor, const Item& item) {
    Placing taken{{}, Refusal::not_accepted};
    for (ContainerIndex index = 0; index < editor.containers(); ++index) {
        const Container& container = editor.container(index);
        if (!container.equips || !container.spec->accessible || !is_open(editor, index) ||
            !admits(editor, index, item) || !places_fit(container, item))
            continue;
        Occupancy occupancy(editor, index);
        if (container.layout != Layout::slots) {
            if (const auto at = occupancy.take_free(item)) return {*at, Refusal::none};
            if (taken.second != Refusal::none) taken = {{0, 0, index}, Refusal::none};
        }
        for (std::uint32_t slot = 0; slot < container.slots.size(); ++slot) {
            if (!slot_fits(container, slot, item)) continue;
            const Location at{static_cast<std::int16_t>(slot), 0, index};
            const bool blocked = editor.state().catalogue.uses.also && blocker_of(editor, at) != nullptr;
            if (occupancy.is_free(Footprint(at)) && !blocked) return {at, Refusal::none};
            if (taken.second != Refusal::none) taken = {at, Refusal::none};
        }
    }
    return taken;
}

/// Rule E1: where `equip` puts a stack of `source`. It is the stack's own location if it is to stay.
Placing slot_to_equip(ActorEditor& editor, const Equip& command, const ActorReader& source, const Stack& stack) {
    const Item& item = source.item_of(stack);
    if (command.address) {
        const Placing named = named_slot(editor, *command.address, command.within);
        const bool misfit = named.second == Refusal::none && !places_fit(editor.container(named.first.container), item);
        return misfit ? Placing{{}, Refusal::not_accepted} : named;
    }
    const Container& present = source.container(stack->container);
    const Placing stays{stack->location(), Refusal::none};
    const bool in_slot = &source == &editor && present.equips;
    if (in_slot && places_fit(present, item)) return stays;
    const Placing chosen = chosen_slot(editor, item);
    return in_slot && chosen.second != Refusal::none ? stays : chosen;
}

/// Rule E2: all of a stack goes back, to the vacated address if it fits there, else among the carried containers.
Outcome send_back(ActorEditor& from, StackId id, ActorEditor& to, Location vacated) {
    IncomingItems incoming = IncomingItems::take(from, from[id], from[id]->count);
    const bool vetoed = from.change.asks_game() && vacated.has_address() && to.container(vacated.container).equips &&
                        !from.change.permits(from, ItemAction::equip, from[id]);
    if (vetoed || put_in_vacated(to, vacated, incoming) != Refusal::none) route(to, incoming, Among::carried);
    if (incoming.left != 0) return incoming.shut != Refusal::none ? incoming.shut : Refusal::no_space;
    const Outcome outcome = incoming.close();
    return over_total(to, *incoming.item) ? Refusal::over_total : outcome;
}

/// Rules E2 and E9: the incoming stack takes a slot, and all that is in its way goes back to where it came from.
Outcome displace(ActorEditor& editor, Location at, IncomingItems& incoming) {
    ActorEditor& source = *incoming.from;
    // Events come in the order in which stacks were first touched, and the one that leaves the slot comes first.
    if (const Stack* const occupant = editor.stack_at(at)) editor.remember(*occupant);
    incoming.lift();
    Scratch<StackId> displaced(editor.change.arena);
    const auto next_in_the_way = [&] {
        const Stack* const occupant = editor.stack_at(at);
        return occupant != nullptr || !editor.state().catalogue.uses.also ? occupant
                                                                          : next_clash(editor, at, *incoming.item);
    };
    while (const Stack* const stack = next_in_the_way()) {
        if (const Refusal refusal = check_move(editor, *stack, source, {}); refusal != Refusal::none) return refusal;
        displaced.push_back(stack->key());
        editor.edit(*stack).locate({.container = at.container});
    }
    if (const Refusal refusal = put(editor, at, incoming); refusal != Refusal::none) return refusal;
    const Outcome outcome = incoming.close();
    for (const StackId id : displaced) {
        const Outcome back = send_back(editor, id, source, incoming.whole ? incoming.origin : Location{});
        if (!back) return back;
    }
    return over_total(editor, *incoming.item) ? Refusal::over_total : outcome;
}

/// The actor that `equip` takes from or `unequip` gives to. Rule A1 keeps a player within range, and this the game.
std::pair<ActorEditor*, Refusal> other_wardrobe(ActorEditor& editor, ActorId other) {
    const auto [found, refusal] = partner(editor, other);
    if (refusal != Refusal::out_of_range || !editor.change.by_player) return {found, refusal};
    return {editor.change.editor(other), Refusal::none};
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
    const auto [at, no_slot_fits] = slot_to_equip(editor, command, *source, *stack);
    if (no_slot_fits != Refusal::none) return no_slot_fits;
    const Stack* const occupant = editor.stack_at(at);
    if (occupant == stack) return {};
    if (const Refusal refusal = check_move(*source, *stack, editor, at.container); refusal != Refusal::none)
        return refusal;

    const std::uint32_t count = (*stack)->count;
    const std::uint32_t limit = stack_limit(editor, at, item);
    const bool tops_up = occupant != nullptr && (*occupant)->count < limit &&
                         merges_into(editor, IncomingItems::take(*source, *stack, count), *occupant);
    IncomingItems incoming =
        IncomingItems::take(*source, *stack, std::min(count, limit - (tops_up ? (*occupant)->count : 0)));
    incoming.arrival = source == &editor ? Arrival::split : Arrival::fresh;
    Outcome outcome =
        tops_up ? deliver(editor, incoming, Destination{at.container, at}, false) : displace(editor, at, incoming);
    if (outcome) outcome.remainder = count - incoming.size;
    return outcome;
}

Outcome run(ActorEditor& editor, const Unequip& command) {
    const Stack* stack = editor.resolve(command.stack);
    if (const auto* item = std::get_if<ItemId>(&command.stack); item != nullptr && stack != nullptr) {
        // By name, the one that is worn is meant, though a spare in the pack may come first.
        // A socket of a spare comes after one that is in effect.
        for (const bool in_effect : {false, true}) {
            const Stack* const worn = editor.first_stack([&](const Stack& one) {
                return one->item == *item &&
                       (in_effect ? editor.equips_now(one->container) : editor.container(one->container).equips);
            });
            if (worn != nullptr) stack = worn;
        }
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

}  // namespace lockstow::rules
