#include <lockstow/sim/rules/detail/trade/trade.hpp>

namespace lockstow::rules {

namespace {

/// A trade's two actors, the lower id first.
using Traders = std::pair<ActorId, ActorId>;

/// The partner need not be part of the command, so this goes without an editor.
Event& raise_for_trader(Change& change, EventKind kind, ActorId actor, ActorId other) {
    Event& event = change.raise(kind);
    event.player = change.state.actors[actor].player;
    event.actor = actor;
    event.amount = other.value;
    return event;
}

template <class Test>
void erase_offers_if(State& state, ActorId actor, const Test& test) {
    auto& offers = state.trade.offers;
    for (std::size_t position = offers.of(actor).size(); position-- > 0;) {
        const auto all = offers.of(actor);
        if (test(all[position].row)) offers.erase(actor, all, all[position]);
    }
}

/// Adds the holders around a container. One that has left the actor ends the walk, and was noted as a change itself.
void add_holders(const ActorReader& reader, ContainerIndex index, Scratch<StackId>& altered) {
    while (is_held(index) && reader.state().held_containers.find(reader.id(), index) != nullptr) {
        const Stack* const holder = reader.holder(index);
        if (holder == nullptr) return;
        altered.push_back(holder->key());
        index = (*holder)->container;
    }
}

/// The stacks whose count, traits or contents the command changed, in order of id.
void list_altered(const ActorEditor& editor, Scratch<StackId>& altered) {
    for (const StackBefore& before : editor.edits.stacks) {
        const Stack* const now = editor.now(before);
        const bool same = before.existed == (now != nullptr) &&
                          (now == nullptr || ((*now)->count == before.row.count && !before.trait_changed));
        if (same && (now == nullptr || (*now)->container == before.row.container)) continue;
        if (!same) altered.push_back(before.id);
        if (before.existed) add_holders(editor, before.row.container, altered);
        if (now != nullptr) add_holders(editor, (*now)->container, altered);
    }
    std::sort(altered.begin(), altered.end());
}

void review_offers(const ActorEditor& editor, Scratch<Traders>& changed) {
    Scratch<StackId> altered(editor.change.arena);
    list_altered(editor, altered);
    erase_offers_if(editor.change.state, editor.id(), [&](const OfferRow& offer) {
        const bool stands = offer_stands(editor, offer);
        if (!stands || std::binary_search(altered.begin(), altered.end(), offer.stack))
            changed.emplace_back(std::min(editor.id(), offer.to), std::max(editor.id(), offer.to));
        return !stands;
    });
}

}  // namespace

bool is_in_offered_holder(const ActorReader& reader, const Stack& stack, ActorId to) {
    const auto offers = reader.state().trade.offers.of(reader.id());
    for (const Stack* outer = reader.holder(stack->container); outer != nullptr;
         outer = reader.holder((*outer)->container)) {
        const auto is_outer = [&](const auto& offer) { return offer->to == to && offer->stack == outer->key(); };
        if (std::any_of(offers.begin(), offers.end(), is_outer)) return true;
    }
    return false;
}

bool offer_stands(const ActorReader& reader, const OfferRow& offer) {
    const Stack* const stack = reader.find(offer.stack);
    return stack != nullptr && (*stack)->count >= offer.count && reader.carried_for_spending(*stack) &&
           !is_in_offered_holder(reader, *stack, offer.to);
}

void revise_trade(Change& change, ActorId one, ActorId other) {
    auto& sides = change.state.trade.sides;
    const std::uint32_t revision = sides.find(one, other)->revision;
    // A revision that came round again could be taken for the one that a player saw.
    if (revision == UINT32_MAX) return end_trade(change, one, other);
    for (const auto& [actor, its_partner] : {Traders{one, other}, Traders{other, one}}) {
        sides.edit(actor, its_partner) = {revision + 1};
        raise_for_trader(change, EventKind::trade_changed, actor, its_partner).count = revision + 1;
    }
}

void withdraw_offers(State& state, ActorId actor, ActorId to) {
    erase_offers_if(state, actor, [&](const OfferRow& offer) { return offer.to == to; });
}

void end_trade(Change& change, ActorId one, ActorId other) {
    for (const Traders& side : {Traders{one, other}, Traders{other, one}}) {
        withdraw_offers(change.state, side.first, side.second);
        change.state.trade.sides.erase(side.first, side.second);
        raise_for_trader(change, EventKind::trade_ended, side.first, side.second);
    }
}

void end_trades(ActorEditor& editor) {
    const auto& sides = editor.state().trade.sides;
    while (!sides.of(editor.id()).empty()) end_trade(editor.change, editor.id(), sides.of(editor.id()).front().key());
}

LOCKSTOW_NOINLINE void review_trades(Change& change, std::span<const std::optional<ActorEditor>> editors) {
    Scratch<Traders> changed(change.arena);
    for (const std::optional<ActorEditor>& editor : editors) {
        if (editor && !editor->edits.stacks.empty() && !change.state.trade.offers.of(editor->id()).empty())
            review_offers(*editor, changed);
    }
    std::sort(changed.begin(), changed.end());
    changed.erase(std::unique(changed.begin(), changed.end()), changed.end());
    for (const auto& [one, other] : changed) revise_trade(change, one, other);
}

const char* check_trades(const ActorReader& reader) {
    const TradeTables& trade = reader.state().trade;
    const auto sides = trade.sides.of(reader.id());
    const auto offers = trade.offers.of(reader.id());
    if (sides.size() > limits::trades_per_actor || offers.size() > limits::offers_per_actor)
        return "it has too many trades or offers";
    for (const auto& side : sides) {
        const TradeSideRow* const theirs = trade.sides.find(side.key(), reader.id());
        if (side.key() == reader.id() || theirs == nullptr || reader.state().actors.find(side.key()) == nullptr)
            return "a trade has no other side";
        if (side->revision == 0 || side->revision != theirs->revision) return "a trade's revision is impossible";
        if (side->acceptance != Acceptance::none && theirs->acceptance != Acceptance::none)
            return "a trade that both accepted was not made";
    }
    for (const auto& offer : offers) {
        if (trade.sides.find(reader.id(), offer->to) == nullptr) return "an offer belongs to no trade";
        if (offer->count == 0 || !offer_stands(reader, offer.row)) return "an offer is of something it cannot give";
        const auto is_same = [&](const auto& one) { return one->to == offer->to && one->stack == offer->stack; };
        if (std::any_of(offers.data(), &offer, is_same)) return "a stack is offered twice";
    }
    return nullptr;
}

}  // namespace lockstow::rules
