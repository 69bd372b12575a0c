#include "handles.hpp"

using namespace lockstow;
using namespace lockstow::c_api;

namespace {

StackView holder_of(const World& world, uint32_t actor, uint32_t holder) {
    const std::optional<StackView> stack = world.stack({actor}, StackById{{holder}});
    if (!stack) fail(LOCKSTOW_NOT_FOUND, "the actor has no stack " + std::to_string(holder));
    return *stack;
}

}  // namespace

LockstowStatus lockstow_held_containers(LockstowGame* game, uint32_t actor, uint32_t holder,
                                        LockstowContainer* containers, size_t capacity, size_t* size) {
    return guarded([&] {
        const World& world = world_with(game, actor);
        const StackView stack = holder_of(world, actor, holder);
        give_list(world.content().item(stack.item)->containers, containers, capacity, size,
                  [&](const std::string& name) {
                      const auto id = id_of<ContainerId>(name);
                      return LockstowContainer{id.value, world.weight({actor}, id, {{StackById{stack.id}}}).thousandths,
                                               LOCKSTOW_NONE};
                  });
    });
}

LockstowStatus lockstow_contents(LockstowGame* game, uint32_t actor, uint32_t holder, LockstowStack* stacks,
                                 size_t capacity, size_t* size) {
    return guarded([&] {
        const World& world = world_with(game, actor);
        give_list(world.contents({actor}, holder_of(world, actor, holder)), stacks, capacity, size, stack_to_c);
    });
}

LockstowStatus lockstow_ground_contents(LockstowGame* game, uint32_t holder, LockstowStack* stacks, size_t capacity,
                                        size_t* size) {
    return guarded([&] { give_list(world_of(game).ground_contents({holder}), stacks, capacity, size, stack_to_c); });
}

LockstowStatus lockstow_access(LockstowGame* game, uint32_t actor, uint32_t owner, uint32_t holder, uint64_t container,
                               uint32_t* refusal) {
    return guarded([&] {
        GameHandle& handle = GameHandle::of(game);
        world_with(handle, owner);
        Within within{{}, {owner}};
        if (holder != 0) within.in.emplace_back(StackById{{holder}});
        LOCKSTOW_AT(refusal) = static_cast<uint32_t>(world_with(handle, actor).access({actor}, {container}, within));
    });
}

LockstowStatus lockstow_openings(LockstowGame* game, uint32_t actor, LockstowOpening* openings, size_t capacity,
                                 size_t* size) {
    return guarded([&] {
        give_list(world_with(game, actor).openings({actor}), openings, capacity, size, [](const OpeningView& one) {
            return LockstowOpening{one.owner.value, one.container.value};
        });
    });
}

LockstowStatus lockstow_prices(LockstowGame* game, uint32_t keeper, LockstowPrice* prices, size_t capacity,
                               size_t* size) {
    return guarded([&] {
        const ShopView shop = world_with(game, keeper).shop({keeper}).value_or(ShopView{});
        std::vector<LockstowPrice> all;
        for (const bool sells : {true, false}) {
            for (const Price& one : sells ? shop.sells : shop.buys)
                all.push_back({one.item.value, shop.currency.value, one.price, sells});
        }
        give_list(all, prices, capacity, size, std::identity());
    });
}

LockstowStatus lockstow_spendable(LockstowGame* game, uint32_t actor, uint64_t item, uint64_t* count) {
    return guarded([&] { LOCKSTOW_AT(count) = world_with(game, actor).spendable({actor}, {item}); });
}

LockstowStatus lockstow_trades(LockstowGame* game, uint32_t actor, LockstowTrade* trades, size_t capacity,
                               size_t* size) {
    return guarded([&] {
        const World& world = world_with(game, actor);
        give_list(world.trade_partners({actor}), trades, capacity, size, [&](ActorId other) {
            const TradeView trade = world.trade({actor}, other).value_or(TradeView{});
            return LockstowTrade{other.value, trade.revision, trade.own.accepted, trade.theirs.accepted};
        });
    });
}

LockstowStatus lockstow_offers(LockstowGame* game, uint32_t actor, uint32_t other, LockstowOffer* offers,
                               size_t capacity, size_t* size) {
    return guarded([&] {
        const TradeView trade = world_with(game, actor).trade({actor}, {other}).value_or(TradeView{});
        give_list(trade.own.stacks, offers, capacity, size, [](const OfferView& offer) {
            return LockstowOffer{stack_to_c(offer.stack), offer.count};
        });
    });
}
