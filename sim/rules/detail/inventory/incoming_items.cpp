#include <lockstow/sim/rules/detail/inventory/incoming_items.hpp>

namespace lockstow::rules {

IncomingItems IncomingItems::create(Change& change, const Item& item, std::uint32_t count,
                                    std::span<const Trait> traits) {
    std::vector<TraitRange>& all = change.traits;
    all.assign(item.traits.begin(), item.traits.end());
    for (const Trait& trait : traits) {
        auto at = std::find_if(all.begin(), all.end(), [&](const TraitRange& own) { return own.id >= trait.id; });
        if (at == all.end() || at->id != trait.id) at = all.insert(at, {trait.id});
        at->low = at->high = trait.value;
        if (all.size() > limits::traits_per_stack) break;
    }
    // A roll belongs to a new stack, so items that need one top nothing up.
    const bool rolls =
        std::any_of(all.begin(), all.end(), [](const TraitRange& trait) { return trait.low != trait.high; });
    return {.item = &item,
            .size = count,
            .left = count,
            .traits = static_cast<std::uint16_t>(all.size()),
            .merges = !rolls};
}

IncomingItems IncomingItems::take(Change& change, ActorEditor* editor, StackId stack, const Item& item,
                                  std::uint32_t count, std::uint32_t held, std::size_t traits) {
    change.traits.clear();
    if (traits != 0 && (item.max_stack > 1 || held > 1)) {
        for (const auto& trait : change.state.traits.of(stack))
            change.traits.push_back({trait.key(), trait->value, trait->value});
    }
    return {.item = &item,
            .size = count,
            .left = count,
            .traits = static_cast<std::uint16_t>(traits),
            .from = editor,
            .source = stack,
            .whole = count == held};
}

void IncomingItems::lift() const {
    if (whole && from != nullptr) from->edit((*from)[source]).locate({.container = origin.container});
}

Outcome IncomingItems::close() const {
    if (from != nullptr && !landed) {
        const Stack& stack = (*from)[source];
        if (stack->location() != origin) from->edit(stack).locate(origin);
        if (delivered() != 0) from->reduce(stack, delivered(), first_stack);
    }
    Outcome outcome;
    outcome.remainder = size - delivered();
    outcome.stack = first_stack;
    outcome.container = first_container;
    return outcome;
}

bool admits(ActorEditor& editor, ContainerIndex index, const Item& item) {
    return content_admits(editor.container(index), item) &&
           editor.change.accepts(editor, editor.container(index), item);
}

std::uint32_t room_by_weight(const ActorReader& reader, ContainerIndex index, const Item& item) {
    const std::optional<Weight>& cap = reader.container(index).spec->max_weight;
    if (!cap || item.weight == 0) return UINT32_MAX;
    return static_cast<std::uint32_t>((cap->thousandths - std::min(cap->thousandths, reader.weight(index))) /
                                      item.weight);
}

Refusal check_position(const ActorReader& reader, Location at, const Item& item) {
    const Container& container = reader.container(at.container);
    const Footprint cells(container, item, at);
    if (at.rotated && (container.layout != Layout::grid || !item.rotatable)) return Refusal::invalid_placement;
    if (!cells.inside(container)) return Refusal::invalid_placement;
    if (!slot_fits(container, cells.x, item)) return Refusal::not_accepted;
    const Stack* const in_the_way =
        container.layout != Layout::grid ? reader.stack_at(at) : reader.any_stack([&](const Stack& stack) {
            return stack->container == at.container && stack->x >= 0 &&
                   Footprint(container, reader.item_of(stack), stack->location()).overlaps(cells);
        });
    return in_the_way != nullptr ? Refusal::invalid_placement : Refusal::none;
}

bool over_total(const ActorReader& reader, const Item& item) {
    return item.max_total != 0 && reader.total(item.id) > item.max_total;
}

bool merges_into(const ActorEditor& editor, const IncomingItems& incoming, const Stack& stack) {
    if (stack->item != incoming.item->id || incoming.item->max_stack == 1 || !incoming.merges ||
        stack.key() == incoming.source)
        return false;
    const std::vector<TraitRange>& traits = editor.change.traits;
    if (stack->traits == 0 || traits.empty()) return stack->traits == traits.size();
    const auto own = editor.state().traits.of(stack.key());
    return std::equal(
        own.begin(), own.end(), traits.begin(), traits.end(),
        [](const auto& one, const TraitRange& other) { return one.key() == other.id && one->value == other.low; });
}

void write_traits(Change& change, StackId stack) {
    for (const TraitRange& trait : change.traits) {
        const Fixed value =
            trait.low == trait.high ? trait.low : change.state.counters.edit().random.between(trait.low, trait.high);
        change.state.traits.insert(stack, trait.id, {value});
    }
}

StackId land(ActorEditor& editor, Location at, IncomingItems& incoming, std::uint32_t count) {
    Change& change = editor.change;
    incoming.left -= count;
    incoming.landed = incoming.whole && incoming.left == 0;
    const StackId id = incoming.landed ? incoming.source : change.new_stack_id();
    if (incoming.landed && incoming.from == &editor) {
        editor.relocate(editor[id], at);
        editor.edit(editor[id]).count = count;
    } else {
        if (!incoming.landed) write_traits(change, id);
        if (incoming.landed && incoming.from != nullptr) incoming.from->release((*incoming.from)[id]);
        StackRow row{.item = incoming.item->id, .count = count, .traits = incoming.traits};
        row.locate(at);
        editor.insert(id, row, incoming.arrival);
    }
    if (!incoming.first_stack) {
        incoming.first_stack = id;
        incoming.first_container = editor.container(at.container).id;
    }
    return id;
}

Refusal put(ActorEditor& editor, Location at, IncomingItems& incoming) {
    if (!admits(editor, at.container, *incoming.item)) return Refusal::not_accepted;
    if (const Refusal refusal = check_position(editor, at, *incoming.item); refusal != Refusal::none) return refusal;
    if (room_by_weight(editor, at.container, *incoming.item) < incoming.left) return Refusal::too_heavy;
    land(editor, at, incoming, incoming.left);
    return Refusal::none;
}

Refusal put_in_vacated(ActorEditor& editor, Location vacated, IncomingItems& incoming) {
    if (!vacated.has_address()) return Refusal::no_space;
    const bool turns = incoming.item->rotatable && editor.container(vacated.container).layout == Layout::grid;
    vacated.rotated = vacated.rotated && turns;
    if (turns && check_position(editor, vacated, *incoming.item) != Refusal::none) vacated.rotated = !vacated.rotated;
    return put(editor, vacated, incoming);
}

}  // namespace lockstow::rules
