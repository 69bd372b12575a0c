#include <lockstow/sim/rules/detail/inventory/incoming_items.hpp>
#include <lockstow/sim/rules/detail/loot/loot.hpp>

namespace lockstow::rules {

namespace {

const LootEntry& pick_entry(const Loot& loot, Random& random) {
    std::uint64_t point = random.below(loot.total_weight);
    const LootEntry* entry = loot.entries.data();
    for (; point >= entry->weight; ++entry) point -= entry->weight;
    return *entry;
}

/// The content has been checked, so this keeps within `limits::loot_depth` and `limits::loot_rolls`.
void roll_table(const Catalogue& catalogue, const Loot& loot, Random& random, Scratch<Amount>& rolled) {
    for (std::uint32_t roll = 0; roll < loot.rolls; ++roll) {
        const LootEntry& entry = pick_entry(loot, random);
        if (entry.loot) roll_table(catalogue, catalogue.loot[entry.loot], random, rolled);
        if (entry.item == nullptr) continue;
        const std::uint32_t count = random.between(entry.least, entry.most);
        if (count != 0) rolled.push_back({entry.item, count});
    }
}

/// Rolls a table, and has `place(items)` put each roll somewhere. The events are about `receiver`, unless it is null.
template <class Place>
Outcome roll_and_place(Change& change, LootId id, ActorEditor* receiver, const Place& place) {
    State& state = change.state;
    const Loot* const loot = state.catalogue.loot.find(id);
    if (loot == nullptr) return Refusal::unknown_name;
    // The stream starts at its first use, so that a world without loot has nothing more to hash.
    Random& random = state.loot_stream.edit();
    if (random == Random{}) random = Random::stream(state.settings->seed, "loot");
    Scratch<Amount> rolled(change.arena);
    roll_table(state.catalogue, *loot, random, rolled);

    const std::size_t on_ground = state.ground.size();
    Outcome all;
    for (const Amount& amount : rolled) {
        Event& event = receiver != nullptr ? receiver->raise(EventKind::rolled) : change.raise(EventKind::rolled);
        event.item = amount.item->id;
        event.count = amount.count;
        IncomingItems items = IncomingItems::create(change, *amount.item, amount.count);
        const Outcome outcome = place(items);
        if (!outcome) return outcome;
        if (state.ground.size() - on_ground > limits::stacks_per_actor) return Refusal::over_limit;
        all.remainder += std::min(outcome.remainder, UINT32_MAX - all.remainder);
        if (all.stack) continue;
        all.stack = outcome.stack;
        all.container = outcome.container;
    }
    return all;
}

}  // namespace

Outcome run(ActorEditor& editor, const GrantLoot& command) {
    return roll_and_place(editor.change, command.loot, &editor,
                          [&](IncomingItems& items) { return route_or_drop(editor, items); });
}

Outcome run(Change& change, const Scatter& command) {
    return roll_and_place(change, command.loot, nullptr, [&](IncomingItems& items) {
        return lay_on_ground(change, command.position, items, nullptr);
    });
}

Outcome run(Change& change, const Lay& command) {
    const Item* const item = change.state.catalogue.items.find(command.item);
    if (item == nullptr) return Refusal::unknown_name;
    if (command.count == 0) return Refusal::bad_count;
    IncomingItems items = IncomingItems::create(change, *item, command.count, command.traits);
    return lay_on_ground(change, command.position, items, nullptr);
}

}  // namespace lockstow::rules
