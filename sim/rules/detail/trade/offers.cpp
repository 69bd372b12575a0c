#include <lockstow/sim/rules/detail/inventory/incoming_items.hpp>
#include <lockstow/sim/rules/detail/inventory/inventory.hpp>
#include <lockstow/sim/rules/detail/trade/trade.hpp>

namespace lockstow::rules {

namespace {

bool holds_offered_stack(const ActorReader& reader, const Stack& holder, ActorId to) {
    const auto offers = reader.state().trade.offers.of(reader.id());
    return std::any_of(offers.begin(), offers.end(), [&](const auto& offer) {
        return offer->to == to && reader.is_inside(reader[offer->stack]->container, holder.key());
    });
}

/// Adds a row for a stack that is not yet on the side, and begins the trade if there is none.
Refusal add_offer(ActorEditor& editor, const OfferRow& offer) {
    TradeTables& trade = editor.change.state.trade;
    if (trade.sides.find(editor.id(), offer.to) == nullptr) {
        if (std::max(trade.sides.of(editor.id()).size(), trade.sides.of(offer.to).size()) >= limits::trades_per_actor)
            return Refusal::over_limit;
        trade.sides.insert(editor.id(), offer.to);
        trade.sides.insert(offer.to, editor.id());
    }
    const auto offers = trade.offers.of(editor.id());
    const std::uint32_t last = offers.empty() ? 0 : offers.back().key();
    if (offers.size() >= limits::offers_per_actor || last == UINT32_MAX) return Refusal::over_limit;
    trade.offers.insert(editor.id(), last + 1, offer);
    editor.change.grew = true;
    return Refusal::none;
}

/// One actor's part in an exchange.
struct Giver {
    Giver(ActorEditor& own, ActorEditor& other, Acceptance acceptance)
        : editor(own), receiver(other), by_player(acceptance == Acceptance::by_player), lifted(own.change.arena) {}

    /// Calls `visit(stack, count)` for each offer until one is refused.
    template <class Visit>
    Refusal for_each_offer(const Visit& visit) {
        for (const auto& offer : editor.state().trade.offers.of(editor.id())) {
            if (offer->to != receiver.id()) continue;
            if (const Refusal refusal = visit(editor[offer->stack], offer->count); refusal != Refusal::none)
                return refusal;
        }
        return Refusal::none;
    }

    /// A container may have shut since the offer, or a bound item gone into an offered bag.
    Refusal check() {
        const Change::OnBehalfOf giver(editor, by_player);
        return for_each_offer(
            [&](const Stack& stack, std::uint32_t /*count*/) { return check_exit(editor, stack, Exit::give_away); });
    }

    void lift_out() {
        for_each_offer([&](const Stack& stack, std::uint32_t count) {
            lifted.push_back(IncomingItems::lift_out(editor, stack, count));
            return Refusal::none;
        });
    }

    ActorEditor& editor;
    ActorEditor& receiver;
    bool by_player;
    Scratch<IncomingItems> lifted;
};

/// It does not matter who accepted last: if either was a player, both sides are routed as a player's would be.
Refusal exchange(std::array<Giver, 2> givers) {
    for (Giver& giver : givers) {
        if (const Refusal refusal = giver.check(); refusal != Refusal::none) return refusal;
    }
    for (Giver& giver : givers) giver.lift_out();
    for (Giver& giver : givers) {
        const Change::OnBehalfOf receiver(giver.receiver, givers[0].by_player || givers[1].by_player);
        for (IncomingItems& items : giver.lifted) {
            if (const Outcome outcome = hand_over(giver.editor, giver.receiver, items, false); !outcome)
                return outcome.refusal;
        }
        giver.editor.raise(EventKind::traded).amount = giver.receiver.id().value;
    }
    return Refusal::none;
}

}  // namespace

Outcome run(ActorEditor& editor, const Offer& command) {
    const auto [stack, count, missing] = portion_of(editor, command.stack, command.count);
    if (missing != Refusal::none) return missing;
    if (!command.other) return Refusal::no_such_actor;
    if (command.other == editor.id()) return Refusal::invalid_placement;
    if (const auto [other, absent] = partner(editor, command.other); other == nullptr) return absent;
    if (const Refusal shut = check_access(editor, (*stack)->container); shut != Refusal::none) return shut;
    if (!editor.carried_for_spending(*stack)) return Refusal::not_accessible;
    if (const Refusal kept = check_exit(editor, *stack, Exit::give_away); kept != Refusal::none) return kept;
    if (is_in_offered_holder(editor, *stack, command.other) || holds_offered_stack(editor, *stack, command.other))
        return Refusal::invalid_placement;

    const OfferRow offer{command.other, stack->key(), count};
    auto& table = editor.change.state.trade.offers;
    const auto offers = table.of(editor.id());
    const auto earlier = std::find_if(offers.begin(), offers.end(), [&](const auto& one) {
        return one->to == offer.to && one->stack == offer.stack;
    });
    if (earlier == offers.end()) {
        if (const Refusal full = add_offer(editor, offer); full != Refusal::none) return full;
    } else {
        if ((*earlier)->count == offer.count) return {};
        table.edit(editor.id(), offers, *earlier) = offer;
    }
    revise_trade(editor.change, editor.id(), command.other);
    return {};
}

Outcome run(ActorEditor& editor, const Withdraw& command) {
    const State& state = editor.state();
    if (state.actors.find(command.other) == nullptr) return Refusal::no_such_actor;
    if (state.trade.sides.find(editor.id(), command.other) != nullptr)
        end_trade(editor.change, editor.id(), command.other);
    return {};
}

Outcome run(ActorEditor& editor, const Accept& command) {
    if (!command.other) return Refusal::no_such_actor;
    const auto [other, absent] = partner(editor, command.other);
    if (other == nullptr) return absent;
    auto& sides = editor.change.state.trade.sides;
    const TradeSideRow* const own = sides.find(editor.id(), command.other);
    if (own == nullptr) return Refusal::no_trade;
    if (own->revision != command.revision) return Refusal::offer_changed;
    if (own->acceptance != Acceptance::none) return {};

    Event& event = editor.raise(EventKind::trade_accepted);
    event.count = command.revision;
    event.amount = command.other.value;
    const Acceptance acceptance = editor.change.by_player ? Acceptance::by_player : Acceptance::by_game;
    const Acceptance theirs = sides.find(command.other, editor.id())->acceptance;
    if (theirs == Acceptance::none) {
        sides.edit(editor.id(), command.other).acceptance = acceptance;
        return {};
    }
    const Refusal refusal = exchange({Giver(editor, *other, acceptance), Giver(*other, editor, theirs)});
    if (refusal == Refusal::none) end_trade(editor.change, editor.id(), command.other);
    return refusal;
}

}  // namespace lockstow::rules
