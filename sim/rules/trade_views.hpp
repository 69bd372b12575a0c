#pragma once

#include <lockstow/sim/rules/views.hpp>

// What a World's queries about shops and trades return. Each is a copy.

namespace lockstow {

/// What one of an item costs, or fetches, in a shop's currency.
struct Price {
    ItemId item;
    std::uint32_t price = 0;
};

/// The shop that an actor keeps. Both lists are in order of the items' names.
struct ShopView {
    ShopId id;
    ItemId currency;
    std::vector<Price> sells;
    std::vector<Price> buys;
};

/// Some or all of a stack, which is still with the actor who offered it.
struct OfferView {
    StackView stack;
    std::uint32_t count = 0;  ///< how many of it are offered
};

/// What one actor would give, in the order offered, and whether it has agreed to the present revision.
struct TradeSideView {
    std::vector<OfferView> stacks;
    bool accepted = false;
};

/// A trade as one of its actors sees it. Give `Accept` the revision that the player was shown.
struct TradeView {
    std::uint32_t revision = 0;
    TradeSideView own;
    TradeSideView theirs;
};

}  // namespace lockstow
