#include <lockstow/sim/rules/detail/inventory/incoming_items.hpp>
#include <lockstow/sim/rules/detail/inventory/inventory.hpp>

namespace lockstow::rules {

namespace {

using Candidate = Change::Candidate;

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

/// If the stack has gone to a new owner, its traits have gone with it.
void take_from_ground(State& state, StackId id, std::uint32_t count, bool has_new_owner) {
    const GroundRow stack = state.ground[id];
    supply_of(state, stack.item).on_ground -= count;
    if (count < stack.count) {
        state.ground.edit(id).count -= count;
        return;
    }
    if (!has_new_owner) state.traits.erase_all(id);
    state.ground_cells.erase(cell_of(state, stack.position), id);
    state.ground.erase(id);
}

Event& raise_picked_up(ActorEditor& editor, const IncomingItems& incoming) {
    Event& event = editor.raise(EventKind::picked_up);
    event.stack = incoming.source;
    event.item = incoming.item->id;
    event.count = incoming.delivered();
    return event;
}

Outcome pick_up_stack(ActorEditor& editor, StackId id, const Item& item, bool partial) {
    State& state = editor.change.state;
    const std::uint32_t count = state.ground[id].count;
    IncomingItems incoming =
        IncomingItems::take(editor.change, nullptr, id, item, count, count, state.traits.of(id).size());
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

void gather_candidates(ActorEditor& editor, ItemId item, std::vector<Candidate>& candidates) {
    const State& state = editor.state();
    const Vec2 centre = editor.row().position;
    const Fixed radius = editor.change.search_radius(editor);
    const auto consider = [&](Vec2 position, Candidate candidate) {
        candidate.distance = distance(centre, position);
        if (candidate.distance <= radius) candidates.push_back(candidate);
    };
    candidates.clear();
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
    State& state = editor.change.state;
    const std::uint32_t drop_number = ++state.counters.edit().drops;
    index_ground(state, id, state.ground.insert(id, {item, editor.row().position, count, drop_number}));
    editor.change.grew = true;
    Event& event = editor.raise(EventKind::dropped);
    event.stack = id;
    event.item = item;
    event.count = count;
}

Outcome drop(ActorEditor& editor, const Stack& stack, std::uint32_t count) {
    const ItemId item = stack->item;
    Outcome outcome;
    if (count == stack->count) {
        outcome.stack = stack.key();
        editor.release(stack);
    } else {
        outcome.stack = editor.change.new_stack_id();
        IncomingItems::take(editor, stack, count);
        write_traits(editor.change, outcome.stack);
        editor.reduce(stack, count);
    }
    lay_down(editor, outcome.stack, item, count);
    return outcome;
}

Outcome run(ActorEditor& editor, const Drop& command) {
    const auto [stack, count, missing] = portion_of(editor, command.stack, command.count);
    if (missing != Refusal::none) return missing;
    return drop(editor, *stack, count);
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
        return pick_up_stack(editor, command.stack, *item, command.partial);
    }
    const SupplyRow* const supply = state.supply.find(item->id);
    if (supply == nullptr || (supply->on_ground == 0 && supply->spawners == 0)) return Refusal::no_such_stack;

    std::vector<Candidate>& candidates = change.candidates;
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
        if (spawner == nullptr) return pick_up_stack(editor, StackId{nearest.id}, *item, command.partial);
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
    Event& event = change.raise(EventKind::despawned);
    event.stack = command.stack;
    event.count = stack->count;
    event.item = stack->item;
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
