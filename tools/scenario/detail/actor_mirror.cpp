#include <lockstow/scenario/detail/actor_mirror.hpp>

#include <algorithm>
#include <set>

namespace lockstow::scenario {
namespace {

template <class Stacks>
auto position_of(Stacks& stacks, StackId id) {
    return std::partition_point(stacks.begin(), stacks.end(), [&](const ActorMirror::Stack& s) { return s.id < id; });
}

/// Adds to or takes from an ordered set. False if it was so already.
bool set_member(std::vector<StackId>& set, StackId id, bool member) {
    const auto at = std::lower_bound(set.begin(), set.end(), id);
    if ((at != set.end() && *at == id) == member) return false;
    member ? set.insert(at, id) : set.erase(at);
    return true;
}

bool follow_inventory(std::vector<ActorMirror::Stack>& stacks, const Event& event) {
    const auto at = position_of(stacks, event.stack);
    const bool known = at != stacks.end() && at->id == event.stack;
    const ActorMirror::Stack told{event.stack, event.item, event.count,   event.container,
                                  event.x,     event.y,    event.holder()};
    if (event.kind == EventKind::stack_added) {
        if (!known) stacks.insert(at, told);
        return !known;
    }
    if (!known || at->item != event.item) return false;
    if (event.kind == EventKind::count_changed) return std::exchange(at->count, event.count) == event.old_count();
    if (event.kind == EventKind::stack_moved) {
        *at = {at->id, at->item, at->count, told.container, told.x, told.y, told.holder};
    } else {
        stacks.erase(at);
    }
    return true;
}

bool follow_slot(std::vector<ActorMirror::BeltSlot>& belt, const Event& event) {
    // A belt that shrinks says so before its lost slots say what left them.
    if (event.slot >= belt.size()) return event.kind == EventKind::slot_left || event.kind == EventKind::slot_unlit;
    ActorMirror::BeltSlot& slot = belt[event.slot];
    switch (event.kind) {
        case EventKind::slot_left: return slot.stack == event.stack;
        case EventKind::slot_changed: slot = {event.stack, event.count, slot.lit}; return true;
        case EventKind::slot_count_changed: return std::exchange(slot.count, event.count) == event.old_count();
        case EventKind::slot_lit: return !std::exchange(slot.lit, true);
        default: return std::exchange(slot.lit, false);
    }
}

bool follow_trade(std::map<ActorId, ActorMirror::Trade>& trades, const Event& event) {
    if (event.kind == EventKind::trade_ended) return trades.erase(event.other()) == 1;
    ActorMirror::Trade& trade = trades[event.other()];
    if (event.kind == EventKind::trade_accepted) return (trade.accepted = trade.revision == event.count);
    return std::exchange(trade, {event.count}).revision + 1 == event.count;
}

/// Splitting and merging inside a holder leave it as it is.
Hash digest_of(const World& world, ActorId actor, const StackView& stack) {
    Hash digest = hash_text(as_text(encoded(std::pair(stack.item, world.traits(stack.id))))) * stack.count;
    for (const StackView& inner : world.contents(actor, stack)) digest += 3 * digest_of(world, actor, inner);
    return digest;
}

ActorMirror::Trade trade_with(const World& world, ActorId actor, ActorId other) {
    const TradeView trade = world.trade(actor, other).value_or(TradeView{});
    Hash side = 0;
    for (const OfferView& offer : trade.own.stacks)
        side = side * 31 + digest_of(world, actor, offer.stack) + offer.count;
    return {trade.revision, trade.own.accepted, side};
}

template <class T>
bool same_in_any_order(const std::vector<T>& a, const std::vector<T>& b) {
    return std::is_permutation(a.begin(), a.end(), b.begin(), b.end());
}

/// What some stacks grant between them.
struct Granted {
    std::vector<std::pair<std::string_view, StackId>> abilities;
    std::vector<std::pair<const Attachment*, StackId>> shown;
    std::map<std::string_view, Fixed> stats;
    /// Stats with a term so large that their sum may saturate, and then depends on the order of adding.
    std::set<std::string_view> extreme;

    void add(std::string_view stat, Fixed term) {
        stats[stat] += term;
        if (abs(term) > Fixed::max() / (2 * limits::stacks_per_actor)) extreme.insert(stat);
    }
    void add(const World& world, const EquipSpec& equip, StackId source, bool shows) {
        for (const std::string& ability : equip.abilities) abilities.emplace_back(ability, source);
        for (const auto& [name, value] : equip.stats) add(name, value);
        for (const auto& [name, trait] : equip.trait_stats)
            add(name, world.trait(source, id_of<TraitId>(trait)).value_or(Fixed{}));
        for (std::size_t i = 0; shows && i < equip.attach.size(); ++i) shown.emplace_back(&equip.attach[i], source);
    }
};

}  // namespace

void ActorMirror::take(const World& world, ActorId actor) {
    const ActorView view = world.actor(actor).value_or(ActorView{});
    kind = view.kind;
    driver = view.driver;
    driver_slot = static_cast<std::uint16_t>(world.driver_slot(actor).value_or(Slot{Event::none}).value);
    stacks.clear();
    for (std::vector<StackId>* set : {&equipped, &drawn, &waiting}) set->clear();
    for (const StackView& stack : world.stacks(actor)) {
        const Address address = stack.address.value_or(Address{{}, Event::none});
        stacks.push_back({stack.id, stack.item, stack.count, stack.container, static_cast<std::uint16_t>(address.x),
                          static_cast<std::uint8_t>(address.y), stack.holder});
        if (stack.equipped) set_member(equipped, stack.id, true);
        if (stack.drawn) set_member(drawn, stack.id, true);
        if (stack.waiting) set_member(waiting, stack.id, true);
    }
    std::sort(stacks.begin(), stacks.end(), [](const Stack& a, const Stack& b) { return a.id < b.id; });

    active_slots.clear();
    for (const ContainerId container : world.containers(actor)) {
        if (const auto slot = world.active_slot(actor, container)) active_slots.emplace_back(container, *slot);
    }
    std::sort(active_slots.begin(), active_slots.end());
    trades.clear();
    for (const ActorId other : world.trade_partners(actor)) trades[other] = trade_with(world, actor, other);
    belt.clear();
    for (const SlotView& slot : world.belt(actor)) {
        belt.push_back(slot.stack ? BeltSlot{slot.stack->id, slot.stack->count, slot.lit} : BeltSlot{{}, 0, slot.lit});
    }
}

bool ActorMirror::follow(const Event& event) {
    switch (event.kind) {
        case EventKind::stack_added:
        case EventKind::stack_removed:
        case EventKind::stack_moved:
        case EventKind::count_changed: return follow_inventory(stacks, event);
        case EventKind::equipped:
        case EventKind::unequipped: return set_member(equipped, event.stack, event.kind == EventKind::equipped);
        case EventKind::drawn:
        case EventKind::stowed: return set_member(drawn, event.stack, event.kind == EventKind::drawn);
        case EventKind::wait_began:
        case EventKind::wait_ended: return set_member(waiting, event.stack, event.kind == EventKind::wait_began);
        case EventKind::slot_left:
        case EventKind::slot_changed:
        case EventKind::slot_count_changed:
        case EventKind::slot_lit:
        case EventKind::slot_unlit: return follow_slot(belt, event);
        case EventKind::trade_changed:
        case EventKind::trade_accepted:
        case EventKind::trade_ended: return follow_trade(trades, event);
        case EventKind::driver_changed: return std::exchange(driver, event.stack) != event.stack;
        case EventKind::driver_slot_changed: return std::exchange(driver_slot, event.slot) != event.slot;
        case EventKind::belt_changed: belt.resize(event.slots()); return true;
        case EventKind::active_slot_changed:
            std::erase_if(active_slots, [&](const auto& slot) { return slot.first == event.container; });
            if (event.x != Event::none) active_slots.emplace_back(event.container, event.x);
            std::sort(active_slots.begin(), active_slots.end());
            return true;
        default: return true;
    }
}

std::string_view ActorMirror::difference(const ActorMirror& other) const {
    if (stacks != other.stacks) return "the stacks";
    if (equipped != other.equipped) return "what is equipped";
    if (drawn != other.drawn) return "what is drawn";
    if (waiting != other.waiting) return "what waits";
    if (active_slots != other.active_slots) return "the active slots";
    if (belt != other.belt) return "the belt";
    const auto same_trade = [](const auto& a, const auto& b) {
        return a.first == b.first && a.second.revision == b.second.revision && a.second.accepted == b.second.accepted &&
               (!a.second.side || a.second.side == b.second.side);
    };
    if (!std::equal(trades.begin(), trades.end(), other.trades.begin(), other.trades.end(), same_trade))
        return "a trade";
    if (driver != other.driver) return "the driver";
    return driver_slot != other.driver_slot ? "the driver's slot" : "";
}

std::string ActorMirror::wrong_grant(const World& world, ActorId actor) const {
    const Content& content = world.content();
    Granted due;
    for (const std::vector<StackId>* set : {&equipped, &drawn}) {
        for (const StackId id : *set) {
            const Stack& stack = *position_of(stacks, id);
            const std::optional<EquipSpec>& equip = content.item(stack.item)->equip;
            if (!equip) continue;
            const std::pair<ContainerId, std::uint32_t> slot{stack.container, stack.x};
            const bool hidden = equip->show_only_when_active && content.container(stack.container)->hotbar &&
                                !std::binary_search(active_slots.begin(), active_slots.end(), slot);
            due.add(world, *equip, id, !hidden);
        }
    }
    if (kind && !driver) {
        const ContentSpec& spec = content.spec();
        const auto item = spec.items.find(spec.actors.at(std::string(content.name(kind))).default_item);
        if (item != spec.items.end() && item->second.equip) {
            for (const std::string& ability : item->second.equip->abilities)
                due.abilities.emplace_back(ability, StackId{});
        }
    }

    Granted reported;
    for (const Grant& grant : world.abilities(actor)) reported.abilities.emplace_back(grant.ability, grant.source);
    for (const Shown& shown : world.shown(actor)) reported.shown.emplace_back(shown.attachment, shown.source);
    if (!same_in_any_order(due.abilities, reported.abilities)) return "abilities";
    if (!same_in_any_order(due.shown, reported.shown)) return "attachments";
    // The world adds stats as the decimals that they were written as, so each term may be off by one step here.
    const Fixed rounding = Fixed::from_raw(1) * (equipped.size() + drawn.size());
    for (const auto& [name, value] : due.stats) {
        if (due.extreme.contains(name)) continue;
        if (abs(world.stat(actor, name) - (world.base_stat(actor, name) + value)) > rounding)
            return "stat " + std::string(name);
    }
    return {};
}

}  // namespace lockstow::scenario
