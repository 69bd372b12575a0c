#pragma once

#include <lockstow/sim/core/table.hpp>
#include <lockstow/sim/rules/detail/state/catalogue.hpp>

// What only some games need of equipment and the belt. An actor has rows here only once it has used the feature, so
// the others hash and save nothing for it.

namespace lockstow::rules {

/// Never 0, which is the base of a stat without a row.
struct BaseStatRow {
    Fixed value;

    LOCKSTOW_SERIALIZE(value)
};

/// A row that has run out stays until the actor begins another cooldown.
struct CooldownRow {
    Frame ready_at;

    LOCKSTOW_SERIALIZE(ready_at)
};

/// An empty belt slot that waits for more of the item that ran out there.
struct KeptSlotRow {
    ItemId item;

    LOCKSTOW_SERIALIZE(item)
};

/// The weapons that have driven, for `replacement = "previous"`. The actor may no longer have them.
struct DriverHistoryRow {
    StackId latest;
    StackId earlier;
    StackId wanted;  ///< what was `earlier` when the driver left the belt

    LOCKSTOW_SERIALIZE(latest, earlier, wanted)
};

struct GearTables {
    explicit GearTables(Store& store)
        : base_stats(store, "world.base_stats"),
          cooldowns(store, "world.cooldowns"),
          kept_slots(store, "world.kept_slots"),
          driver_history(store, "world.driver_history") {}

    /// As `State::for_each_hashed_table`. Base stats count towards the limit on traits.
    template <class Visit>
    void for_each_hashed_table(const Visit& visit, const Catalogue& catalogue, std::uint64_t actors) const {
        const Features& uses = catalogue.uses;
        visit(base_stats, 0U);
        visit(cooldowns, uses.cooldowns ? actors * catalogue.items.all().size() : 0);
        visit(kept_slots, uses.remembering_belts ? actors * limits::belt_slots : 0);
        visit(driver_history, uses.previous_replacement ? actors : 0);
    }

    ChildTable<ActorId, StatId, BaseStatRow> base_stats;
    ChildTable<ActorId, CooldownId, CooldownRow> cooldowns;
    ChildTable<ActorId, std::uint8_t, KeptSlotRow> kept_slots;
    Table<ActorId, DriverHistoryRow> driver_history;
};

}  // namespace lockstow::rules
