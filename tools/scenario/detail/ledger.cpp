#include <lockstow/scenario/detail/ledger.hpp>
#include <lockstow/sim/rules/actor_save.hpp>

#include <algorithm>

namespace lockstow::scenario {
namespace {

template <class Spec, class NameId>
const Spec& definition(const std::map<std::string, Spec>& section, const World& world, NameId id) {
    return section.at(std::string(world.content().name(id)));
}

ItemId item_or_alias(const Content& content, ItemId id) {
    if (!content.name(id).empty()) return id;
    for (const auto& [name, item] : content.spec().items) {
        for (const std::string& alias : item.aliases) {
            if (id_of<ItemId>(alias) == id) return id_of<ItemId>(name);
        }
    }
    return id;
}

}  // namespace

std::map<StackId, ItemLedger::GroundStack> ItemLedger::ground_of(const World& world) {
    std::map<StackId, GroundStack> ground;
    for (const GroundView& stack : world.ground()) ground[stack.id] = {stack.item, stack.count};
    return ground;
}

void ItemLedger::begin(const World& world) {
    *this = {};
    ground_ = ground_of(world);
    for (const SpawnerView& spawner : world.spawners()) spawners_[spawner.id] = spawner.kind;
}

bool ItemLedger::ground_matches(const World& world) const { return ground_ == ground_of(world); }

void ItemLedger::appeared(ItemId item, std::int64_t count) {
    for (GroundStack& pile : surplus_) {
        if (pile.item != item) continue;
        pile.count += count;
        return;
    }
    surplus_.push_back({item, count});
}

void ItemLedger::open(const World& world, const Command& command) {
    at_stake_.clear();
    const auto* remove = std::get_if<Remove>(&command);
    if ((remove != nullptr && !remove->drop) || std::holds_alternative<Load>(command)) {
        for (const StackView& stack : world.stacks(actor_of(command))) at_stake_.push_back({stack.item, stack.count});
    }
    if (const auto* consume = std::get_if<Consume>(&command)) {
        if (const auto stack = world.stack(consume->actor, consume->stack))
            at_stake_.push_back({stack->item, consume->count});
    } else if (const auto* despawn = std::get_if<Despawn>(&command)) {
        if (const auto pile = ground_.find(despawn->stack); pile != ground_.end()) at_stake_.push_back(pile->second);
    }
    const auto* use = std::get_if<Use>(&command);
    const auto* press = std::get_if<Press>(&command);
    if (use == nullptr && press == nullptr) return;
    const auto stack = world.stack(actor_of(command), use != nullptr ? use->stack : StackRef(press->slot));
    if (!stack) return;
    const ItemSpec& item = *world.content().item(stack->item);
    if (use != nullptr || !item.equip) at_stake_.push_back({stack->item, std::min(item.consumed_on_use, stack->count)});
}

void ItemLedger::declare(const World& world, const Command& command, const Outcome& outcome) {
    const ContentSpec& spec = world.content().spec();
    for (const GroundStack& lost : at_stake_) created(lost.item, -lost.count);
    if (const auto* give = std::get_if<Give>(&command)) {
        created(give->item, std::int64_t{give->count} - outcome.remainder);
    } else if (const auto* equip = std::get_if<EquipNew>(&command)) {
        created(equip->item, equip->count);
    } else if (const auto* spawn = std::get_if<Spawn>(&command)) {
        for (const StartingItem& start : definition(spec.actors, world, spawn->kind).starting_items) {
            created(id_of<ItemId>(start.item), start.count);
        }
    } else if (const auto* combine = std::get_if<Combine>(&command)) {
        const RecipeSpec& recipe = definition(spec.recipes, world, combine->recipe);
        for (const auto& [name, count] : recipe.takes) created(id_of<ItemId>(name), -std::int64_t{count});
        for (const auto& [name, count] : recipe.makes) created(id_of<ItemId>(name), count);
    } else if (const auto* place = std::get_if<Place>(&command)) {
        spawners_[outcome.spawner] = place->kind;
    } else if (const auto* pickup = std::get_if<Pickup>(&command)) {
        declare_pickup(world, *pickup, outcome);
    } else if (const auto* load = std::get_if<Load>(&command)) {
        declare_load(world, *load);
    }
}

void ItemLedger::declare_pickup(const World& world, const Pickup& pickup, const Outcome& outcome) {
    for (const Event event : world.latest_events()) {
        const auto spawner = spawners_.find(SpawnerId{event.amount});
        if (event.kind != EventKind::picked_up || spawner == spawners_.end()) continue;
        const SpawnerSpec& kind = definition(world.content().spec().spawners, world, spawner->second);
        created(pickup.item, std::int64_t{kind.count} - outcome.remainder);
    }
}

void ItemLedger::declare_load(const World& world, const Load& load) {
    const Result<ActorSave> save = ActorSave::from_bytes(load.save);
    if (!save) return;
    for (const SavedStack& stack : save->stacks) created(item_or_alias(world.content(), stack.item), stack.count);
    for (const Event event : world.latest_events()) {
        // With a stack, it is only that stack's slot or place in hand that was skipped.
        if (event.kind != EventKind::load_skipped || event.stack) continue;
        created(item_or_alias(world.content(), event.item), -std::int64_t{event.count});
    }
}

void ItemLedger::observe(const ActorMirror& before, const ActorMirror& after) {
    const auto [old, now] =
        std::mismatch(before.stacks.begin(), before.stacks.end(), after.stacks.begin(), after.stacks.end());
    for (auto stack = old; stack != before.stacks.end(); ++stack) appeared(stack->item, -std::int64_t{stack->count});
    for (auto stack = now; stack != after.stacks.end(); ++stack) appeared(stack->item, stack->count);
}

bool ItemLedger::observe(const Event& event) {
    if (event.kind == EventKind::dropped) {
        appeared(event.item, event.count);
        return ground_.try_emplace(event.stack, GroundStack{event.item, event.count}).second;
    }
    if (event.kind != EventKind::despawned && (event.kind != EventKind::picked_up || event.amount != 0)) return true;
    const auto pile = ground_.find(event.stack);
    if (pile == ground_.end() || pile->second.count < event.count) return false;
    appeared(pile->second.item, -std::int64_t{event.count});
    pile->second.count -= event.count;
    if (pile->second.count == 0) ground_.erase(pile);
    return true;
}

std::optional<std::pair<ItemId, std::int64_t>> ItemLedger::close() {
    std::optional<std::pair<ItemId, std::int64_t>> wrong;
    for (const GroundStack& pile : surplus_) {
        if (pile.count != 0) wrong = {pile.item, pile.count};
    }
    surplus_.clear();
    return wrong;
}

}  // namespace lockstow::scenario
