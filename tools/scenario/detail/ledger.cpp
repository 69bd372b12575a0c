#include <lockstow/scenario/detail/ledger.hpp>
#include <lockstow/sim/rules/actor_save.hpp>
#include <lockstow/sim/rules/detail/state/catalogue.hpp>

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

/// Whether one roll of the table can give just that.
bool can_roll(const rules::Catalogue& catalogue, LootId loot, ItemId item, std::uint32_t count) {
    std::set<LootId> seen{loot};
    for (std::vector<LootId> left{loot}; !left.empty();) {
        const rules::Loot& table = catalogue.loot[left.back()];
        left.pop_back();
        for (const rules::LootEntry& entry : table.entries) {
            if (entry.loot && seen.insert(entry.loot).second) left.push_back(entry.loot);
            if (entry.item != nullptr && entry.item->id == item && count >= entry.least && count <= entry.most)
                return true;
        }
    }
    return false;
}

LootId loot_of(const LoggedCommand& step) {
    if (!step.command) return {};
    if (const auto* grant = std::get_if<GrantLoot>(&*step.command)) return grant->loot;
    const auto* const scatter = std::get_if<Scatter>(&*step.command);
    return scatter != nullptr ? scatter->loot : LootId{};
}

}  // namespace

ItemLedger::GroundStack ItemLedger::with_contents(const World& world, StackId id, ItemId item, std::uint32_t count) {
    GroundStack all{{item, count}};
    for (const StackView& inner : world.ground_contents(id)) all.push_back({inner.item, inner.count});
    return all;
}

void ItemLedger::begin(const World& world) {
    *this = {};
    for (const GroundView& stack : world.ground())
        ground_[stack.id] = with_contents(world, stack.id, stack.item, stack.count);
    for (const SpawnerView& spawner : world.spawners()) spawners_[spawner.id] = spawner.kind;
    for (const ActorId actor : world.actors()) {
        const std::optional<ReachStep> step = world.actor(actor).value_or(ActorView{}).step;
        if (step && step->action == HandAction::use) using_at_start_.insert(actor);
    }
}

bool ItemLedger::ground_matches(const World& world) const {
    const std::vector<GroundView> ground = world.ground();
    return ground.size() == ground_.size() && std::all_of(ground.begin(), ground.end(), [&](const GroundView& stack) {
               const auto followed = ground_.find(stack.id);
               return followed != ground_.end() &&
                      followed->second == with_contents(world, stack.id, stack.item, stack.count);
           });
}

void ItemLedger::appeared(ItemId item, std::int64_t count) {
    for (Tally& pile : surplus_) {
        if (pile.item != item) continue;
        pile.count += count;
        return;
    }
    surplus_.push_back({item, count});
}

void ItemLedger::stake(const World& world, ActorId actor, const StackView& stack, std::uint32_t count) {
    at_stake_.push_back({stack.item, count});
    for (const StackView& inner : world.contents(actor, stack)) stake(world, actor, inner, inner.count);
}

void ItemLedger::open(const World& world, const Command& command) {
    at_stake_.clear();
    const auto* remove = std::get_if<Remove>(&command);
    if ((remove != nullptr && !remove->drop) || std::holds_alternative<Load>(command)) {
        for (const StackView& stack : world.stacks(actor_of(command))) at_stake_.push_back({stack.item, stack.count});
    } else if (const auto* consume = std::get_if<Consume>(&command)) {
        if (const auto stack = world.stack(consume->actor, consume->stack))
            stake(world, consume->actor, *stack, consume->count);
    } else if (const auto* sell = std::get_if<Sell>(&command)) {
        if (const auto stack = world.stack(sell->actor, sell->stack))
            at_stake_.push_back({stack->item, sell->count.value_or(stack->count)});
    } else if (const auto* despawn = std::get_if<Despawn>(&command)) {
        if (const auto pile = ground_.find(despawn->stack); pile != ground_.end()) at_stake_ = pile->second;
    }
}

void ItemLedger::declare(const World& world, const Command& command, const Outcome& outcome) {
    const ContentSpec& spec = world.content().spec();
    for (const Tally& lost : at_stake_) created(lost.item, -lost.count);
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
        for (const auto& [name, count] : recipe.takes)
            created(id_of<ItemId>(name), -std::int64_t{count} * combine->count);
        for (const auto& [name, count] : recipe.makes)
            created(id_of<ItemId>(name), std::int64_t{count} * combine->count);
        combine_ = combine;
    } else if (const auto* place = std::get_if<Place>(&command)) {
        spawners_[outcome.spawner] = place->kind;
    } else if (const auto* pickup = std::get_if<Pickup>(&command)) {
        declare_pickup(world, *pickup, outcome);
    } else if (const auto* load = std::get_if<Load>(&command)) {
        declare_load(world, *load);
    } else if (const auto* lay = std::get_if<Lay>(&command)) {
        created(lay->item, lay->count);
    } else {
        declare_deal(world, command);
    }
}

void ItemLedger::declare_deal(const World& world, const Command& command) {
    const auto shop_of = [&](ActorId keeper) -> const ShopSpec& {
        const ContentSpec& spec = world.content().spec();
        return spec.shops.at(definition(spec.actors, world, world.actor(keeper).value_or(ActorView{}).kind).shop);
    };
    if (const auto* pay = std::get_if<Pay>(&command)) {
        created(pay->item, -std::int64_t{pay->count});
    } else if (const auto* buy = std::get_if<Buy>(&command)) {
        const ShopSpec& shop = shop_of(buy->other);
        created(buy->item, buy->count);
        created(id_of<ItemId>(shop.currency), -std::int64_t{buy->count} * definition(shop.sells, world, buy->item));
    } else if (const auto* sell = std::get_if<Sell>(&command); sell != nullptr && !at_stake_.empty()) {
        const ShopSpec& shop = shop_of(sell->other);
        created(id_of<ItemId>(shop.currency), at_stake_[0].count * definition(shop.buys, world, at_stake_[0].item));
    }
}

void ItemLedger::declare_pickup(const World& world, const Pickup& pickup, const Outcome& outcome) {
    for (const Event event : world.latest_events()) {
        const auto spawner = spawners_.find(event.spawner());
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

bool ItemLedger::observe(const World& world, const LoggedCommand& step, const Event& event) {
    switch (event.kind) {
        case EventKind::dropped:
        case EventKind::laid: {
            GroundStack pile = with_contents(world, event.stack, event.item, event.count);
            for (const Tally& part : pile) appeared(part.item, part.count);
            return ground_.try_emplace(event.stack, std::move(pile)).second;
        }
        case EventKind::despawned:
            // What a holder held goes with it, and has events of its own.
            if (ground_.contains(event.stack)) return observe_taking(event);
            return std::find(at_stake_.begin(), at_stake_.end(), Tally{event.item, event.count}) != at_stake_.end();
        case EventKind::picked_up: return event.spawner() || observe_taking(event);
        case EventKind::used: return observe_use(world, step, event);
        case EventKind::rolled:
            created(event.item, event.count);
            return loot_of(step) && can_roll(world.content().catalogue(), loot_of(step), event.item, event.count);
        default: return true;
    }
}

bool ItemLedger::observe_taking(const Event& event) {
    const auto found = ground_.find(event.stack);
    if (found == ground_.end() || found->second[0].count < event.count) return false;
    GroundStack& pile = found->second;
    appeared(pile[0].item, -std::int64_t{event.count});
    pile[0].count -= event.count;
    if (pile[0].count != 0) return true;
    for (const Tally& inner : pile) appeared(inner.item, -inner.count);
    ground_.erase(found);
    return true;
}

/// A use that takes time ends with the timers, so it is the event that declares it.
bool ItemLedger::observe_use(const World& world, const LoggedCommand& step, const Event& event) {
    const ItemSpec& item = *world.content().item(event.item);
    const std::uint32_t consumed = std::min(item.consumed_on_use, event.count);
    created(event.item, -std::int64_t{consumed});
    if (!item.leaves.empty()) created(id_of<ItemId>(item.leaves), consumed);
    if (event.consumed() != consumed) return false;
    if (!step.command) return using_at_start_.erase(event.actor) != 0 || item.use_frames != 0;
    return std::holds_alternative<Use>(*step.command) || std::holds_alternative<Press>(*step.command);
}

std::optional<std::pair<ItemId, std::int64_t>> ItemLedger::settle_tagged(const Content& content) {
    const rules::Catalogue& catalogue = content.catalogue();
    const std::vector<rules::TaggedAmount>& wanted = catalogue.recipes[combine_->recipe].takes_tagged;
    const auto passes = [&](const rules::TaggedAmount& part, ItemId item) {
        return catalogue.items[item].tags.meets(part.tag);
    };
    std::int64_t owed = 0;
    for (const rules::TaggedAmount& part : wanted) owed += std::int64_t{part.count} * combine_->count;
    ItemId suspect;
    for (Tally& pile : surplus_) {
        if (pile.count >= 0 ||
            std::none_of(wanted.begin(), wanted.end(), [&](const auto& part) { return passes(part, pile.item); }))
            continue;
        owed += std::exchange(pile.count, 0);
        suspect = pile.item;
    }
    return owed != 0 ? std::optional(std::pair(suspect, owed)) : std::nullopt;
}

std::optional<std::pair<ItemId, std::int64_t>> ItemLedger::close(const Content& content) {
    std::optional<std::pair<ItemId, std::int64_t>> wrong = combine_ != nullptr ? settle_tagged(content) : std::nullopt;
    combine_ = nullptr;
    for (const Tally& pile : surplus_) {
        if (pile.count != 0) wrong = {pile.item, pile.count};
    }
    surplus_.clear();
    return wrong;
}

}  // namespace lockstow::scenario
