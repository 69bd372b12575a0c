#pragma once

#include <lockstow/sim/core/table.hpp>
#include <lockstow/sim/rules/ids.hpp>

// A trade is two `TradeSideRow`s, one under each of its actors, with the same revision. An offer only points at its
// stack, which stays where it lies, so ending a trade has nothing to give back.

namespace lockstow::rules {

/// Whether an actor has accepted, and who said so: the exchange holds a player's side to a player's rules.
enum class Acceptance : std::uint32_t { none, by_game, by_player };
constexpr auto enum_names(Acceptance /*acceptance*/) {
    return std::to_array<std::string_view>({"none", "by_game", "by_player"});
}

struct TradeSideRow {
    std::uint32_t revision = 0;
    Acceptance acceptance = Acceptance::none;

    LOCKSTOW_SERIALIZE(revision, acceptance)
};

struct OfferRow {
    ActorId to;
    StackId stack;
    std::uint32_t count = 0;

    LOCKSTOW_SERIALIZE(to, stack, count)
};

struct TradeTables {
    explicit TradeTables(Store& store) : sides(store, "world.trades"), offers(store, "world.offers") {}

    /// A world has at most as many trades as it may have actors, and as many offers as it may have stacks.
    [[nodiscard]] bool within(std::uint64_t most_actors, std::uint64_t most_stacks) const {
        return sides.size() <= 2 * most_actors && offers.size() <= most_stacks;
    }
    /// As `State::for_each_hashed_table`.
    template <class Visit>
    void for_each_hashed_table(const Visit& visit, std::uint64_t most_actors, std::uint64_t most_stacks) const {
        visit(sides, 2 * most_actors);
        visit(offers, most_stacks);
    }

    /// By actor, and then by its partner.
    ChildTable<ActorId, ActorId, TradeSideRow> sides;
    /// By actor, in the order offered.
    ChildTable<ActorId, std::uint32_t, OfferRow> offers;
};

}  // namespace lockstow::rules
