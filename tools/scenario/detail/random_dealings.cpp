#include <lockstow/scenario/detail/queries.hpp>
#include <lockstow/scenario/detail/random_choices.hpp>

namespace lockstow::scenario {

namespace {

class RandomDealer : RandomChoices {
public:
    explicit RandomDealer(const RandomChoices& choices) : RandomChoices(choices) {}

    Choice think() {
        switch (random_.below(world_.settings().cheats ? 10 : 8)) {
            case 0:
            case 1: return holder_command();
            case 2:
            case 3: return access_command();
            case 4: return shop_command();
            case 5:
            case 6: return trade_command();
            case 7: return recipe_command();
            default: return game_command();
        }
    }

private:
    /// An actor whose id is close to this one's, so that the search does not grow with the world.
    ActorId acquaintance() { return {std::max(id_.value, 5U) - 4 + random_.between(0U, 8U)}; }

    /// One within range that passes `test`, else the neighbour.
    template <class Test>
    ActorId partner(Test test) {
        for (int tries = 0; tries < 16; ++tries) {
            const std::optional<ActorView> other = world_.actor(acquaintance());
            if (!other || other->id == id_ || !test(catalogue_.kinds[other->kind])) continue;
            if (distance(other->position, actor_.position) <= catalogue_.kinds[actor_.kind].spec->pickup_range)
                return other->id;
        }
        return neighbour();
    }
    ActorId partner() {
        return partner([](const rules::Kind& kind) { return !kind.containers.empty(); });
    }

    /// A stack by its id, or by the addresses of itself and its holders.
    StackRef name(ActorId owner, const StackView& view) {
        const StackRef reference = one_in(2) ? StackRef(view) : place_of(world_, owner, view);
        return stack_of(reference, owner != id_ ? owner : ActorId{});
    }

    ContainerId container_of(ActorId owner) {
        const std::vector<ContainerId> containers = world_.containers(owner);
        return containers.empty() ? ContainerId{} : *any_of(containers, random_);
    }

    StackView holder() {
        return stack([&](const StackView& view) { return catalogue_.items[view.item].is_holder(); });
    }

    Choice holder_command() {
        const StackView outer = holder();
        if (!outer.id || !catalogue_.items[outer.item].is_holder()) return {};
        const rules::Container& inner = **any_of(catalogue_.items[outer.item].containers, random_);
        const Within within{{plain_name(outer)}};
        const Address place{inner.id, static_cast<std::uint32_t>(random_.below(std::min(inner.width, 8U))),
                            static_cast<std::uint32_t>(random_.below(inner.height))};
        const StackView chosen = stack();
        switch (random_.below(10)) {
            case 0: return Sort{id_, inner.id, within};
            case 1: return Equip{id_, gear(), place, {}, within};
            case 2: return TakeAll{id_, inner.id, within};
            case 3:
            case 4: return Fill{id_, name(id_, outer)};
            case 5: return Move{id_, NestedStack{place, within}, address()};
            case 6:
            case 7: return Move{id_, name(id_, chosen), NestedTarget{place, within}, part_of(chosen)};
            default: return Move{id_, chosen, NestedTarget{inner.id, within}, part_of(chosen), one_in(2)};
        }
    }

    Choice access_command() {
        const ActorId other = partner();
        const Within there{{}, other};
        const std::vector<StackView> theirs = world_.stacks(other);
        if (theirs.empty() || one_in(4)) {
            const StackView own = stack();
            return Move{id_, own, NestedTarget{container_of(other), there}, part_of(own), one_in(2)};
        }
        const StackView& wanted = *any_of(theirs, random_);
        switch (random_.below(10)) {
            case 0: return Sort{id_, container_of(other), there};
            case 1: return Rotate{id_, name(other, wanted)};
            case 2: return Drop{id_, name(other, wanted), part_of(wanted)};
            case 3: return Equip{id_, name(other, wanted)};
            case 4: return TakeAll{id_, container_of(other), there};
            case 5:
            case 6: return swap_with(other, wanted);
            case 7: return Move{id_, name(other, wanted), address()};
            default: return Move{id_, name(other, wanted), Anywhere{}, part_of(wanted), one_in(2)};
        }
    }

    Choice swap_with(ActorId other, const StackView& wanted) {
        if (!wanted.address) return {};
        Within within{{}, other};
        if (wanted.holder) within.in.emplace_back(StackById{wanted.holder});
        return Move{id_, stack(), NestedTarget{*wanted.address, within}};
    }

    Choice shop_command() {
        const std::optional<ActorView> keeper =
            world_.actor(partner([](const rules::Kind& kind) { return kind.shop != nullptr; }));
        const rules::Shop* const shop = keeper ? catalogue_.kinds[keeper->kind].shop : nullptr;
        if (shop == nullptr) return {};
        if (shop->sells.empty() || one_in(2)) {
            const StackView goods = stack([&](const StackView& view) { return shop->buys.contains(view.item); });
            return Sell{id_, goods, keeper->id, part_of(goods)};
        }
        const auto goods =
            std::next(shop->sells.begin(), static_cast<std::ptrdiff_t>(random_.below(shop->sells.size())));
        return Buy{id_, goods->first, keeper->id, one_in(4) ? random_.between(2U, 5U) : 1U};
    }

    Choice trade_command() {
        const std::vector<ActorId> partners = world_.trade_partners(id_);
        const ActorId other = partners.empty() || one_in(8) ? partner() : *any_of(partners, random_);
        if (const auto trade = world_.trade(id_, other)) {
            if (one_in(12)) return Withdraw{id_, other};
            if (!trade->own.accepted && !one_in(3)) return Accept{id_, other, trade->revision};
            if (trade->own.accepted && !one_in(4)) return {};
        }
        const StackView goods = stack([](const StackView& view) { return view.carried; });
        return Offer{id_, name(id_, goods), other, part_of(goods)};
    }

    Choice recipe_command() {
        Combine combine{id_, any_id(catalogue_.recipes, random_), random_.between(1U, 3U)};
        if (one_in(2)) combine.first = stack();
        return combine;
    }

    Choice set_stat() {
        const rules::Item* const item = any_of(catalogue_.items.all(), random_);
        if (item == nullptr) return {};
        const rules::StatAmount* const stat =
            any_of(item->requirements.empty() ? item->stats : item->requirements, random_);
        if (stat == nullptr) return {};
        return SetStat{id_, stat->id, stat->value + Fixed::from_int(random_.between(-2, 4))};
    }

    Choice game_command() {
        const ActorId other = one_in(3) ? id_ : partner();
        switch (random_.below(12)) {
            case 0: return Close{id_, other};
            case 1:
            case 2:
            case 3: return Open{id_, other, one_in(2) ? container_of(other) : ContainerId{}};
            case 4: {
                const StackView coins = stack();
                return Pay{id_, coins.item, random_.between(1U, coins.count + 1)};
            }
            case 5: return GrantLoot{id_, any_id(catalogue_.loot, random_)};
            case 6: return Scatter{any_id(catalogue_.loot, random_), actor_.position};
            case 7: return Lay{any_id(catalogue_.items, random_), random_.between(1U, 3U), actor_.position};
            case 8: {
                const std::optional<ActorView> host = world_.actor(acquaintance());
                return host ? Choice(Teleport{id_, host->position}) : std::nullopt;
            }
            default: return set_stat();
        }
    }
};

}  // namespace

Choice random_dealing(const RandomChoices& choices) { return RandomDealer(choices).think(); }

}  // namespace lockstow::scenario
