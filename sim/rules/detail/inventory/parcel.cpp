#include <lockstow/sim/rules/detail/inventory/parcel.hpp>

namespace lockstow::rules {

Parcel Parcel::create(Change& change, const Item& item, std::uint32_t count, std::span<const Trait> traits) {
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

Parcel Parcel::take(Change& change, Holder* holder, StackId stack, const Item& item, std::uint32_t count,
                    std::uint32_t held, std::size_t traits) {
    change.traits.clear();
    if (traits != 0 && (item.max_stack > 1 || held > 1)) {
        for (const auto& trait : change.state.traits.of(stack))
            change.traits.push_back({trait.key(), trait->value, trait->value});
    }
    return {.item = &item,
            .size = count,
            .left = count,
            .traits = static_cast<std::uint16_t>(traits),
            .from = holder,
            .source = stack,
            .whole = count == held};
}

void Parcel::lift() const {
    if (whole && from != nullptr) from->edit((*from)[source]).locate({.container = origin.container});
}

Outcome Parcel::close() const {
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

bool admits(Holder& holder, ContainerIndex index, const Item& item) {
    return content_admits(holder.container(index), item) &&
           holder.change.accepts(holder, holder.container(index), item);
}

std::uint32_t room_by_weight(const Holdings& holdings, ContainerIndex index, const Item& item) {
    const std::optional<Weight>& cap = holdings.container(index).spec->max_weight;
    if (!cap || item.weight == 0) return UINT32_MAX;
    return static_cast<std::uint32_t>((cap->thousandths - std::min(cap->thousandths, holdings.weight(index))) /
                                      item.weight);
}

Refusal check_position(const Holdings& holdings, Location at, const Item& item) {
    const Container& container = holdings.container(at.container);
    const Footprint cells(container, item, at);
    if (at.rotated && (container.layout != Layout::grid || !item.rotatable)) return Refusal::invalid_placement;
    if (!cells.inside(container)) return Refusal::invalid_placement;
    if (!slot_fits(container, cells.x, item)) return Refusal::not_accepted;
    const Stack* const in_the_way =
        container.layout != Layout::grid ? holdings.stack_at(at) : holdings.any_stack([&](const Stack& stack) {
            return stack->container == at.container && stack->x >= 0 &&
                   Footprint(container, holdings.item_of(stack), stack->location()).overlaps(cells);
        });
    return in_the_way != nullptr ? Refusal::invalid_placement : Refusal::none;
}

bool over_total(const Holdings& holdings, const Item& item) {
    return item.max_total != 0 && holdings.total(item.id) > item.max_total;
}

bool merges_into(const Holder& holder, const Parcel& parcel, const Stack& stack) {
    if (stack->item != parcel.item->id || parcel.item->max_stack == 1 || !parcel.merges || stack.key() == parcel.source)
        return false;
    const std::vector<TraitRange>& traits = holder.change.traits;
    if (stack->traits == 0 || traits.empty()) return stack->traits == traits.size();
    const auto own = holder.state().traits.of(stack.key());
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

StackId land(Holder& holder, Location at, Parcel& parcel, std::uint32_t count) {
    Change& change = holder.change;
    parcel.left -= count;
    parcel.landed = parcel.whole && parcel.left == 0;
    const StackId id = parcel.landed ? parcel.source : change.new_stack_id();
    if (parcel.landed && parcel.from == &holder) {
        holder.relocate(holder[id], at);
        holder.edit(holder[id]).count = count;
    } else {
        if (!parcel.landed) write_traits(change, id);
        if (parcel.landed && parcel.from != nullptr) parcel.from->release((*parcel.from)[id]);
        StackRow row{.item = parcel.item->id, .count = count, .traits = parcel.traits};
        row.locate(at);
        holder.insert(id, row, parcel.arrival);
    }
    if (!parcel.first_stack) {
        parcel.first_stack = id;
        parcel.first_container = holder.container(at.container).id;
    }
    return id;
}

Refusal put(Holder& holder, Location at, Parcel& parcel) {
    if (!admits(holder, at.container, *parcel.item)) return Refusal::not_accepted;
    if (const Refusal refusal = check_position(holder, at, *parcel.item); refusal != Refusal::none) return refusal;
    if (room_by_weight(holder, at.container, *parcel.item) < parcel.left) return Refusal::too_heavy;
    land(holder, at, parcel, parcel.left);
    return Refusal::none;
}

Refusal put_in_vacated(Holder& holder, Location vacated, Parcel& parcel) {
    if (!vacated.has_address()) return Refusal::no_space;
    const bool turns = parcel.item->rotatable && holder.container(vacated.container).layout == Layout::grid;
    vacated.rotated = vacated.rotated && turns;
    if (turns && check_position(holder, vacated, *parcel.item) != Refusal::none) vacated.rotated = !vacated.rotated;
    return put(holder, vacated, parcel);
}

}  // namespace lockstow::rules
