#include <lockstow/sim/rules/detail/gate/gate.hpp>
#include <lockstow/sim/rules/detail/inventory/access.hpp>

namespace lockstow {

namespace {

std::vector<Price> price_list(const std::map<std::string, std::uint32_t>& prices) {
    std::vector<Price> list;
    list.reserve(prices.size());
    for (const auto& [item, price] : prices) list.push_back({id_of<ItemId>(item), price});
    return list;
}

TradeSideView side_view(const rules::State& state, ActorId actor, ActorId other) {
    const rules::ActorReader reader(state, actor, state.actors[actor]);
    TradeSideView side{.accepted = state.trade.sides.find(actor, other)->acceptance != rules::Acceptance::none};
    for (const auto& offer : state.trade.offers.of(actor)) {
        if (offer->to == other) side.stacks.push_back({reader.view_of(reader[offer->stack]), offer->count});
    }
    return side;
}

}  // namespace

std::optional<ShopView> World::shop(ActorId keeper) const {
    const auto reader = rules::reader_of(gate_->state, keeper);
    if (!reader || reader->kind().shop == nullptr) return {};
    const rules::Shop& own = *reader->kind().shop;
    const ShopSpec& spec = content().spec().shops.at(std::string(content().name(own.id)));
    return ShopView{own.id, own.currency->id, price_list(spec.sells), price_list(spec.buys)};
}

std::uint64_t World::spendable(ActorId actor, ItemId item) const {
    const auto reader = rules::reader_of(gate_->state, actor);
    if (!reader) return 0;
    std::uint64_t total = 0;
    for (const rules::Stack& one : reader->stacks()) {
        if (one->item == item && reader->carried_for_spending(one) && !reader->has_contents(one) &&
            rules::access_from_afar(*reader, one->container, *reader) == Refusal::none)
            total += one->count;
    }
    return total;
}

std::optional<TradeView> World::trade(ActorId actor, ActorId other) const {
    const rules::State& state = gate_->state;
    const rules::TradeSideRow* const own = state.trade.sides.find(actor, other);
    if (own == nullptr) return {};
    return TradeView{own->revision, side_view(state, actor, other), side_view(state, other, actor)};
}

std::vector<ActorId> World::trade_partners(ActorId actor) const {
    std::vector<ActorId> partners;
    for (const auto& side : gate_->state.trade.sides.of(actor)) partners.push_back(side.key());
    return partners;
}

}  // namespace lockstow
