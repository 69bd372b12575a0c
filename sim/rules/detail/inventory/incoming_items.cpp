#include <lockstow/sim/rules/detail/equipment/equipment.hpp>
#include <lockstow/sim/rules/detail/inventory/incoming_items.hpp>
#include <lockstow/sim/rules/detail/state/container_names.hpp>

#include <memory>

namespace lockstow::rules {

namespace {

/// The item's own traits, with `given` in place of some or added. It stops one past the limit.
LOCKSTOW_NOINLINE std::span<const TraitRange> traits_with(Change& change, const Item& item,
                                                          std::span<const Trait> given) {
    auto* const all = change.arena.take<TraitRange>(item.traits.size() +
                                                    std::min<std::size_t>(given.size(), limits::traits_per_stack + 1));
    TraitRange* end = std::uninitialized_copy(item.traits.begin(), item.traits.end(), all);
    for (const Trait& trait : given) {
        TraitRange* const at = std::find_if(all, end, [&](const TraitRange& own) { return own.id >= trait.id; });
        if (at == end || at->id != trait.id) {
            new (end++) TraitRange{trait.id};
            std::rotate(at, end - 1, end);
        }
        at->low = at->high = trait.value;
        if (end - all > std::ptrdiff_t{limits::traits_per_stack}) break;
    }
    return {all, end};
}

LOCKSTOW_NOINLINE std::span<const TraitRange> traits_of(Change& change, StackId stack) {
    const auto own = change.state.traits.of(stack);
    auto* const all = change.arena.take<TraitRange>(own.size());
    for (std::size_t i = 0; i < own.size(); ++i) new (all + i) TraitRange{own[i].key(), own[i]->value, own[i]->value};
    return {all, own.size()};
}

LOCKSTOW_INLINE IncomingItems part_of(Change& change, StackId stack, const Item& item, std::uint32_t count,
                                      std::uint32_t held, std::size_t traits) {
    return {.item = &item,
            .size = count,
            .left = count,
            .weight = item.weight,
            .traits = traits != 0 && item.max_stack > 1 ? traits_of(change, stack) : std::span<const TraitRange>(),
            .trait_count = static_cast<std::uint8_t>(traits),
            .source = stack,
            .whole = count == held};
}

Fixed roll_trait(const TraitRange& trait, Random& random) {
    return trait.whole ? Fixed::from_int(random.between(trait.low.floor(), trait.high.floor()))
                       : random.between(trait.low, trait.high);
}

LOCKSTOW_NOINLINE std::uint32_t room_under_caps(const ActorEditor& editor, ContainerIndex index,
                                                const IncomingItems& incoming) {
    std::uint64_t room = UINT32_MAX;
    while (incoming.weight != 0) {
        if (const std::optional<Weight>& cap = editor.container(index).spec->max_weight) {
            // Items that stay in a container do not add to its weight.
            const Stack* const source = incoming.from == &editor ? &editor[incoming.source] : nullptr;
            if (source == nullptr || (*source)->x < 0 || !editor.weighs_on((*source)->container, index))
                room = std::min(
                    room, (cap->thousandths - std::min(cap->thousandths, editor.weight(index))) / incoming.weight);
        }
        const Stack* const holder = is_held(index) ? editor.holder(index) : nullptr;
        if (holder == nullptr || (*holder)->x < 0) break;
        index = (*holder)->container;
    }
    return static_cast<std::uint32_t>(room);
}

void bring(IncomingItems& incoming, const Contents* contents) {
    incoming.contents = contents;
    incoming.weight += contents->weight;
}

}  // namespace

IncomingItems IncomingItems::create(Change& change, const Item& item, std::uint32_t count,
                                    std::span<const Trait> traits) {
    keep_name(change.state, item.id);
    const std::span<const TraitRange> all = traits.empty() ? std::span(item.traits) : traits_with(change, item, traits);
    // A roll belongs to a new stack, so items that need one top nothing up.
    const bool rolls =
        std::any_of(all.begin(), all.end(), [](const TraitRange& trait) { return trait.low != trait.high; });
    return {.item = &item,
            .size = count,
            .left = count,
            .weight = item.weight,
            .traits = all,
            .trait_count = static_cast<std::uint8_t>(all.size()),
            .merges = !rolls};
}

IncomingItems IncomingItems::take(ActorEditor& editor, const Stack& stack, std::uint32_t count) {
    IncomingItems incoming =
        part_of(editor.change, stack.key(), editor.item_of(stack), count, stack->count, stack->traits);
    incoming.from = &editor;
    incoming.origin = stack->location();
    if (incoming.item->is_holder()) bring(incoming, Contents::of(editor, stack));
    return incoming;
}

IncomingItems IncomingItems::from_ground(Change& change, StackId stack) {
    const GroundRow& row = change.state.ground[stack];
    IncomingItems incoming = part_of(change, stack, change.state.catalogue.items[row.item], row.count, row.count,
                                     change.state.traits.of(stack).size());
    if (incoming.item->is_holder()) bring(incoming, Contents::on_ground(change, stack));
    return incoming;
}

IncomingItems IncomingItems::lift_out(ActorEditor& editor, const Stack& stack, std::uint32_t count) {
    IncomingItems incoming = take(editor, stack, count);
    incoming.from = nullptr;
    incoming.lifted_out = true;
    if (incoming.whole) {
        editor.release(stack);
    } else {
        editor.reduce(stack, count);
    }
    return incoming;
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

std::uint32_t room_by_weight(const ActorEditor& editor, ContainerIndex index, const IncomingItems& incoming) {
    if (!is_held(index) && !editor.container(index).spec->max_weight) return UINT32_MAX;
    return room_under_caps(editor, index, incoming);
}

Refusal check_nesting(const ActorEditor& editor, ContainerIndex index, const IncomingItems& incoming) {
    if (!is_held(index)) return Refusal::none;
    if (incoming.from == &editor && editor.is_inside(index, incoming.source)) return Refusal::invalid_placement;
    const std::uint32_t below = incoming.contents != nullptr ? incoming.contents->depth : 0;
    return editor.depth(index) + below > limits::depth ? Refusal::over_limit : Refusal::none;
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
    if (in_the_way != nullptr) return Refusal::invalid_placement;
    return slots_clash(reader, at, item) ? Refusal::occupied : Refusal::none;
}

bool over_total(const ActorReader& reader, const Item& item) {
    return item.max_total != 0 && reader.total(item.id) > item.max_total;
}

LOCKSTOW_NOINLINE bool any_arrival_over_total(const ActorEditor& editor) {
    return std::any_of(editor.edits.stacks.begin(), editor.edits.stacks.end(), [&](const StackBefore& before) {
        const Stack* const stack = editor.now(before);
        return stack != nullptr && over_total(editor, editor.item_of(*stack));
    });
}

bool merges_into(const ActorEditor& editor, const IncomingItems& incoming, const Stack& stack) {
    if (stack->item != incoming.item->id || incoming.item->max_stack == 1 || !incoming.merges ||
        stack.key() == incoming.source)
        return false;
    const std::span<const TraitRange> traits = incoming.traits;
    if (stack->traits == 0 || traits.empty()) return stack->traits == traits.size();
    const auto own = editor.state().traits.of(stack.key());
    return std::equal(
        own.begin(), own.end(), traits.begin(), traits.end(),
        [](const auto& one, const TraitRange& other) { return one.key() == other.id && one->value == other.low; });
}

void write_traits(Change& change, StackId stack, const IncomingItems& incoming) {
    for (const TraitRange& trait : incoming.traits) {
        const Fixed value =
            trait.low == trait.high ? trait.low : roll_trait(trait, change.state.counters.edit().random);
        change.state.traits.insert(stack, trait.id, {value});
    }
}

StackId land(ActorEditor& editor, Location at, IncomingItems& incoming, std::uint32_t count) {
    Change& change = editor.change;
    incoming.left -= count;
    incoming.landed = incoming.whole && incoming.left == 0;
    const StackId id = incoming.landed ? incoming.source : change.new_stack_id();
    if (incoming.landed && incoming.from == &editor) {
        const Stack& stack = editor[id];
        editor.relocate(stack, at);
        if (stack->count != count) editor.edit(stack).count = count;
    } else {
        if (!incoming.landed) write_traits(change, id, incoming);
        if (incoming.landed && incoming.from != nullptr) {
            // The command may have put something in the holder, or taken something out, since it was taken up.
            if (incoming.contents != nullptr) incoming.contents = Contents::of(*incoming.from, (*incoming.from)[id]);
            incoming.from->release((*incoming.from)[id]);
        }
        StackRow row{.item = incoming.item->id, .count = count, .traits = incoming.trait_count};
        row.locate(at);
        editor.insert(id, row, incoming.arrival);
        if (incoming.contents != nullptr) {
            unpack(editor, *incoming.contents, incoming.arrival);
            editor.check_totals = true;
        }
    }
    if (!incoming.first_stack) {
        incoming.first_stack = id;
        incoming.first_container = editor.container(at.container).id;
    }
    return id;
}

Refusal put(ActorEditor& editor, Location at, IncomingItems& incoming) {
    if (const Refusal refusal = check_nesting(editor, at.container, incoming); refusal != Refusal::none) return refusal;
    if (!admits(editor, at.container, *incoming.item)) return Refusal::not_accepted;
    if (const Refusal refusal = check_position(editor, at, *incoming.item); refusal != Refusal::none) return refusal;
    if (too_demanding(editor, at.container, incoming) && editor.change.by_player) return Refusal::requirements;
    if (incoming.left > stack_limit(editor, at, *incoming.item)) return Refusal::no_space;
    if (room_by_weight(editor, at.container, incoming) < incoming.left) return Refusal::too_heavy;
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
