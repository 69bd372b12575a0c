#include <lockstow/sim/rules/detail/equipment/equipment.hpp>
#include <lockstow/sim/rules/detail/inventory/access.hpp>
#include <lockstow/sim/rules/detail/inventory/incoming_items.hpp>
#include <lockstow/sim/rules/detail/inventory/inventory.hpp>
#include <lockstow/sim/rules/detail/state/container_names.hpp>

namespace lockstow::rules {

namespace {

/// A ground stack or a spawner that a pickup might take from. They compare in the order of rule I8.
struct Candidate {
    Fixed distance;
    bool spawner = false;
    std::uint32_t order = 0;
    std::uint32_t id = 0;

    auto operator<=>(const Candidate&) const = default;
};

constexpr std::uint64_t cells_across = 0x10000;

std::int64_t cell_coordinate(const State& state, Fixed coordinate) {
    return coordinate.raw() >> state.catalogue.cell_shift;
}

/// Far-apart cells may share a key; distances are checked afterwards.
std::uint32_t cell_key(std::int64_t x, std::int64_t y) {
    return static_cast<std::uint32_t>(y & 0xFFFF) << 16U | static_cast<std::uint32_t>(x & 0xFFFF);
}

std::uint32_t cell_of(const State& state, Vec2 position) {
    return cell_key(cell_coordinate(state, position.x), cell_coordinate(state, position.y));
}

/// Calls `visit(entry)` for at least everything in an index that lies within `radius`.
template <class Index, class Visit>
void for_each_near(const State& state, const Index& index, Vec2 centre, Fixed radius, Visit visit) {
    if (index.size() == 0) return;
    const std::int64_t left = cell_coordinate(state, centre.x - radius);
    const std::int64_t top = cell_coordinate(state, centre.y - radius);
    const auto columns = static_cast<std::uint64_t>(cell_coordinate(state, centre.x + radius) - left) + 1;
    const auto rows = static_cast<std::uint64_t>(cell_coordinate(state, centre.y + radius) - top) + 1;
    const auto visit_all = [&](auto entries) { std::for_each(entries.begin(), entries.end(), visit); };
    if (columns >= cells_across || rows >= cells_across || columns * rows > std::max<std::uint64_t>(index.size(), 9)) {
        return index.for_each([&](std::uint32_t /*cell*/, auto entries) { visit_all(entries); });
    }
    for (std::int64_t y = top; y < top + static_cast<std::int64_t>(rows); ++y) {
        for (std::int64_t x = left; x < left + static_cast<std::int64_t>(columns); ++x)
            visit_all(index.of(cell_key(x, y)));
    }
}

SupplyRow& supply_of(State& state, ItemId item) {
    const SupplyRow* const row = state.supply.find(item);
    return row != nullptr ? state.supply.edit(item, *row) : state.supply.insert(item);
}

void index_ground(State& state, StackId id, const GroundRow& stack) {
    state.ground_cells.insert(cell_of(state, stack.position), id, {stack.item});
    supply_of(state, stack.item).on_ground += stack.count;
}

void index_spawner(State& state, SpawnerId id, const SpawnerRow& spawner) {
    const ItemId item = state.catalogue.spawners[spawner.kind].item->id;
    state.spawner_cells.insert(cell_of(state, spawner.position), id, {item});
    ++supply_of(state, item).spawners;
}

/// If the stack has gone to a new owner, its traits and those of its contents have gone with it.
void take_from_ground(State& state, StackId id, std::uint32_t count, bool has_new_owner) {
    const GroundRow stack = state.ground[id];
    supply_of(state, stack.item).on_ground -= count;
    if (count < stack.count) {
        state.ground.edit(id).count -= count;
        return;
    }
    if (!has_new_owner) state.traits.erase_all(id);
    if (state.catalogue.uses.holders) {
        for (const auto& inner : state.ground_contents.of(id)) {
            if (!has_new_owner) state.traits.erase_all(inner.key());
        }
        state.ground_contents.erase_all(id);
    }
    state.ground_cells.erase(cell_of(state, stack.position), id);
    state.ground.erase(id);
}

Event& describe(Event& event, StackId stack, ItemId item, std::uint32_t count) {
    event.stack = stack;
    event.item = item;
    event.count = count;
    return event;
}

void add_to_ground(Change& change, StackId id, ItemId item, std::uint32_t count, Vec2 position) {
    const std::uint32_t drop_number = ++change.state.counters.edit().drops;
    index_ground(change.state, id, change.state.ground.insert(id, {item, position, count, drop_number}));
    change.grew = true;
}

Event& raise_picked_up(ActorEditor& editor, const IncomingItems& incoming) {
    return describe(editor.raise(EventKind::picked_up), incoming.source, incoming.item->id, incoming.delivered());
}

Outcome pick_up_stack(ActorEditor& editor, StackId id, bool partial) {
    State& state = editor.change.state;
    IncomingItems incoming = IncomingItems::from_ground(editor.change, id);
    const Outcome outcome = deliver(editor, incoming, Anywhere{}, partial);
    if (!outcome) return outcome;
    take_from_ground(state, id, incoming.delivered(), incoming.landed);
    raise_picked_up(editor, incoming);
    return outcome;
}

Outcome take_from_spawner(ActorEditor& editor, SpawnerId id, bool partial) {
    State& state = editor.change.state;
    const SpawnerKind& kind = state.catalogue.spawners[state.spawners[id].kind];
    IncomingItems incoming = IncomingItems::create(editor.change, *kind.item, kind.spec->count);
    const Outcome outcome = deliver(editor, incoming, Anywhere{}, partial);
    if (!outcome) return outcome;
    state.spawners.edit(id).ready_at = editor.change.deadline(kind.spec->cooldown_frames).value;
    raise_picked_up(editor, incoming).amount = id.value;
    return outcome;
}

void gather_candidates(ActorEditor& editor, ItemId item, Scratch<Candidate>& candidates) {
    const State& state = editor.state();
    const Vec2 centre = editor.row().position;
    const Fixed radius = editor.change.search_radius(editor);
    const auto consider = [&](Vec2 position, Candidate candidate) {
        candidate.distance = distance(centre, position);
        if (candidate.distance <= radius) candidates.push_back(candidate);
    };
    for_each_near(state, state.ground_cells, centre, radius, [&](const auto& entry) {
        if (entry->item != item) return;
        const GroundRow& stack = state.ground[entry.key()];
        consider(stack.position, {{}, false, stack.drop_number, entry.key().value});
    });
    for_each_near(state, state.spawner_cells, centre, radius, [&](const auto& entry) {
        if (entry->item == item) consider(state.spawners[entry.key()].position, {{}, true, 0, entry.key().value});
    });
}

}  // namespace

void lay_down(ActorEditor& editor, StackId id, ItemId item, std::uint32_t count) {
    add_to_ground(editor.change, id, item, count, editor.row().position);
    describe(editor.raise(EventKind::dropped), id, item, count);
}

Outcome lay_on_ground(Change& change, Vec2 position, IncomingItems& incoming, ActorEditor* by) {
    const Item& item = *incoming.item;
    std::uint32_t left = std::exchange(incoming.left, 0) + std::exchange(incoming.withheld, 0);
    if (incoming.trait_count > limits::traits_per_stack ||
        left > std::uint64_t{item.max_stack} * limits::stacks_per_actor)
        return Refusal::over_limit;
    Outcome outcome;
    while (left != 0) {
        const bool is_source = incoming.whole && !std::exchange(incoming.landed, true);
        const StackId id = is_source ? incoming.source : change.new_stack_id();
        const std::uint32_t count = std::min(left, item.max_stack);
        if (!is_source) write_traits(change, id, incoming);
        if (is_source && incoming.contents != nullptr) {
            for (const auto& [inner, row] : incoming.contents->stacks)
                change.state.ground_contents.insert(id, inner, row);
        }
        add_to_ground(change, id, item.id, count, position);
        describe(by != nullptr ? by->raise(EventKind::dropped) : change.raise(EventKind::laid), id, item.id, count);
        if (!outcome.stack) outcome.stack = id;
        left -= count;
    }
    return outcome;
}

Outcome drop(ActorEditor& editor, const Stack& stack, std::uint32_t count) {
    if (const Refusal refusal = prepare_to_drop(editor, stack); refusal != Refusal::none) return refusal;
    IncomingItems incoming = IncomingItems::lift_out(editor, stack, count);
    return lay_on_ground(editor.change, editor.row().position, incoming, &editor);
}

void drop_everything(ActorEditor& editor) {
    Scratch<OrderedStack> all(editor.change.arena);
    editor.list_in_stack_order(all);
    for (const auto& [order, id] : all) {
        if (const Stack& stack = editor[id]; !is_held(stack->container))
            lay_down(editor, id, stack->item, stack->count);
    }
    for (const Stack& stack : editor.stacks()) {
        const Stack* outermost = &stack;
        while (is_held((*outermost)->container)) outermost = editor.holder((*outermost)->container);
        if (outermost != &stack)
            editor.change.state.ground_contents.insert(outermost->key(), stack.key(), contents_row(editor, stack));
    }
    editor.release_all(all);
}

Outcome run(ActorEditor& editor, const Drop& command) {
    ActorEditor* const owner = owner_of(editor, within_of(command.stack));
    if (owner == nullptr) return Refusal::no_such_actor;
    const auto [stack, count, missing] = portion_of(*owner, command.stack, command.count);
    if (missing != Refusal::none) return missing;
    if (const Refusal refusal = check_exit(*owner, *stack, Exit::drop); refusal != Refusal::none) return refusal;
    return drop(*owner, *stack, count);
}

Outcome run(ActorEditor& editor, const Pickup& command) {
    Change& change = editor.change;
    const State& state = change.state;
    const Item* const item = state.catalogue.items.find(command.item);
    if (item == nullptr) return Refusal::unknown_name;
    if (command.stack) {
        const GroundRow* const stack = state.ground.find(command.stack);
        if (stack == nullptr || stack->item != item->id) return Refusal::no_such_stack;
        if (!change.in_range(editor, stack->position)) return Refusal::out_of_range;
        return pick_up_stack(editor, command.stack, command.partial);
    }
    const SupplyRow* const supply = state.supply.find(item->id);
    if (supply == nullptr || (supply->on_ground == 0 && supply->spawners == 0)) return Refusal::no_such_stack;

    Scratch<Candidate> candidates(change.arena);
    gather_candidates(editor, item->id, candidates);
    // Candidates differ in their ids, so the heap gives them up in one order only.
    std::make_heap(candidates.begin(), candidates.end(), std::greater<>());
    Refusal refusal = Refusal::out_of_range;
    for (; !candidates.empty(); candidates.pop_back()) {
        std::pop_heap(candidates.begin(), candidates.end(), std::greater<>());
        const Candidate nearest = candidates.back();
        const SpawnerRow* const spawner = nearest.spawner ? &state.spawners[SpawnerId{nearest.id}] : nullptr;
        if (!change.in_range(editor,
                             spawner != nullptr ? spawner->position : state.ground[StackId{nearest.id}].position))
            continue;
        if (spawner == nullptr) return pick_up_stack(editor, StackId{nearest.id}, command.partial);
        if (spawner->ready_at <= state.store.frame().value)
            return take_from_spawner(editor, SpawnerId{nearest.id}, command.partial);
        refusal = Refusal::not_ready;
    }
    return refusal;
}

Outcome run(Change& change, const Place& command) {
    State& state = change.state;
    if (state.catalogue.spawners.find(command.kind) == nullptr) return Refusal::unknown_name;
    Outcome outcome;
    keep_name(state, command.kind);
    outcome.spawner = {++state.counters.edit().spawners};
    index_spawner(state, outcome.spawner, state.spawners.insert(outcome.spawner, {command.kind, command.position}));
    change.grew = true;
    return outcome;
}

Outcome run(Change& change, const RemoveSpawner& command) {
    State& state = change.state;
    const SpawnerRow* const spawner = state.spawners.find(command.spawner);
    if (spawner == nullptr) return Refusal::no_such_spawner;
    --supply_of(state, state.catalogue.spawners[spawner->kind].item->id).spawners;
    state.spawner_cells.erase(cell_of(state, spawner->position), command.spawner);
    state.spawners.erase(command.spawner);
    return {};
}

Outcome run(Change& change, const Despawn& command) {
    const GroundRow* const stack = change.state.ground.find(command.stack);
    if (stack == nullptr) return Refusal::no_such_stack;
    describe(change.raise(EventKind::despawned), command.stack, stack->item, stack->count);
    take_from_ground(change.state, command.stack, stack->count, false);
    return {};
}

void index_ground_and_spawners(State& state) {
    state.ground.for_each([&](StackId id, const GroundRow& stack) { index_ground(state, id, stack); });
    state.spawners.for_each([&](SpawnerId id, const SpawnerRow& spawner) { index_spawner(state, id, spawner); });
}

std::vector<StackId> ground_within(const State& state, Vec2 centre, Fixed radius) {
    std::vector<StackId> found;
    if (radius < Fixed{}) return found;
    for_each_near(state, state.ground_cells, centre, radius, [&](const auto& entry) {
        if (distance(centre, state.ground[entry.key()].position) <= radius) found.push_back(entry.key());
    });
    std::sort(found.begin(), found.end());
    return found;
}

}  // namespace lockstow::rules
