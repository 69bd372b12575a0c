#pragma once

#include <lockstow/sim/rules/outcome.hpp>

namespace lockstow {

// Each kind of event. The columns are:
// - its name, and its number, which recordings and C programs store, so a new kind takes the next one;
// - its order: one command's events come from the lowest to the highest, and as they happened where it is the same;
// - its `EventTopic`, its `Audience`, the `Amount` that it carries, and what it says.
// Each event describes the difference that the whole command made.
#define LOCKSTOW_EVENTS(X)                                                                                 \
    X(spawned, 0, 10, inventory, all, none, "a new actor")                                                 \
    X(removed, 1, 20, inventory, all, none, "the actor left the world")                                    \
    X(loaded, 2, 30, inventory, all, none, "a save replaced what the actor had")                           \
    X(load_skipped, 3, 40, inventory, all, none, "part of a save was left out, for `reason`")              \
    X(stack_removed, 4, 50, inventory, all, holder, "the stack, of `count`, is no longer there")           \
    X(stack_moved, 5, 60, inventory, all, holder, "to `container` and `x`, `y`")                           \
    X(stack_added, 6, 70, inventory, all, holder, "a stack is new to the actor, at `container`, `x`, `y`") \
    X(count_changed, 7, 80, inventory, all, old_count, "to `count`")                                       \
    X(trait_changed, 8, 90, inventory, all, trait, "a trait of the stack")                                 \
    X(dropped, 9, 100, inventory, all, none, "the stack now lies on the ground")                           \
    X(picked_up, 10, 110, inventory, all, spawner, "`count` came from a ground stack or a spawner")        \
    X(despawned, 11, 120, inventory, all, none, "a ground stack was destroyed")                            \
    X(combined, 12, 130, inventory, all, none, "a recipe made `count` of the item")                        \
    X(unequipped, 13, 140, equipment, all, holder, "from `container` and `x`, `y`")                        \
    X(stowed, 14, 150, equipment, all, none, "the stack left the hand")                                    \
    X(equipped, 15, 160, equipment, all, holder, "at `container` and `x`, `y`")                            \
    X(drawn, 16, 170, equipment, all, none, "the stack arrived in hand")                                   \
    X(equipped_changed, 17, 180, equipment, all, none, "the count or a trait of an equipped stack")        \
    X(active_slot_changed, 18, 190, equipment, all, none, "to `x` of `container`, with its stack")         \
    X(driver_changed, 19, 200, equipment, all, none, "to the stack, or to none")                           \
    X(belt_changed, 20, 210, belt, owner, slots, "its size or its filters")                                \
    X(slot_left, 21, 220, belt, owner, none, "the stack left `slot`")                                      \
    X(slot_changed, 22, 230, belt, owner, none, "`slot` now holds the stack, or nothing")                  \
    X(slot_count_changed, 23, 240, belt, owner, old_count, "to `count`, on `slot`")                        \
    X(slot_unlit, 24, 250, belt, owner, none, "`slot` is no longer lit")                                   \
    X(slot_lit, 25, 260, belt, owner, none, "`slot` is lit")                                               \
    X(driver_slot_changed, 26, 270, belt, owner, none, "to `slot`, or to none")                            \
    X(wait_began, 27, 280, belt, owner, none, "the stack on `slot` waits for its places")                  \
    X(wait_ended, 28, 290, belt, owner, none, "the stack no longer waits")                                 \
    X(used, 29, 300, belt, owner, consumed, "of the `count` that it held; `slot` if on the belt")          \
    X(stow_began, 30, 310, belt, owner, frames, "a step of a reach")                                       \
    X(draw_began, 31, 310, belt, owner, frames, "a step of a reach")                                       \
    X(reach_cancelled, 32, 310, belt, owner, none, "the step on this stack will not finish")               \
    X(opened, 33, 42, inventory, owner, other, "`container`, or all, of the other actor")                  \
    X(closed, 34, 44, inventory, owner, other, "all that was open of the other actor")                     \
    X(laid, 35, 102, inventory, all, none, "a new stack lies on the ground")                               \
    X(paid, 36, 132, trade, owner, none, "`count` of the item were destroyed")                             \
    X(bought, 37, 134, trade, owner, other, "`count` of the item, from the other actor")                   \
    X(sold, 38, 136, trade, owner, other, "`count` of the item, to the other actor")                       \
    X(trade_changed, 39, 320, trade, owner, other, "its revision is now `count`")                          \
    X(trade_accepted, 40, 330, trade, owner, other, "the actor agreed to revision `count`")                \
    X(traded, 41, 340, trade, owner, other, "both sides changed hands")                                    \
    X(trade_ended, 42, 350, trade, owner, other, "the trade is over")                                      \
    X(stat_changed, 43, 202, equipment, owner, stat, "its base was set")                                   \
    X(use_began, 44, 310, belt, owner, frames, "a step of a reach")                                        \
    X(cooldown_began, 45, 302, belt, owner, frames, "the item must wait")                                  \
    X(rolled, 46, 95, inventory, all, none, "a roll of a loot table gave `count` of the item")

enum class EventKind : std::uint8_t { LOCKSTOW_EVENTS(LOCKSTOW_ENUMERATOR) };
constexpr auto enum_names(EventKind /*kind*/) {
    return std::to_array<std::string_view>({LOCKSTOW_EVENTS(LOCKSTOW_ENUM_NAME)});
}

enum class EventTopic : std::uint8_t { inventory, equipment, belt, trade };
/// Whom a UI should show an event to: everyone, or only the actor's owner.
enum class Audience : std::uint8_t { all, owner };
/// What `Event::amount` means. Each has an accessor of the same name.
enum class Amount : std::uint8_t { none, holder, old_count, trait, spawner, slots, consumed, frames, other, stat };

/// A row of the table of events.
struct EventTraits {
    std::uint8_t number = 0;
    std::uint16_t order = 0;
    EventTopic topic = EventTopic::inventory;
    Audience audience = Audience::all;
    Amount amount = Amount::none;
};

#define LOCKSTOW_EVENT_TRAITS(name, number, order, topic, audience, amount, sentence) \
    {number, order, EventTopic::topic, Audience::audience, Amount::amount},
inline constexpr auto event_table = std::to_array<EventTraits>({LOCKSTOW_EVENTS(LOCKSTOW_EVENT_TRAITS)});
#undef LOCKSTOW_EVENT_TRAITS

constexpr const EventTraits& traits_of(EventKind kind) { return event_table[static_cast<std::size_t>(kind)]; }

/// Something that happened in a world. Fields that its kind does not mention are none.
struct Event {
    static constexpr std::uint16_t event_type = 0xFF00;
    /// For `slot`, `x` and `y`.
    static constexpr std::uint16_t none = 0xFFFF;

    EventKind kind = EventKind::spawned;
    Player player = nobody;  ///< the actor's owner
    std::uint16_t slot = none;
    ActorId actor;
    StackId stack;
    std::uint32_t count = 0;
    ItemId item;
    ContainerId container;
    std::uint32_t amount = 0;  ///< read it through the accessors below
    std::uint16_t x = none;
    std::uint8_t y = 0;
    Refusal reason = Refusal::none;

    LOCKSTOW_SERIALIZE(kind, player, slot, actor, stack, count, item, container, amount, x, y, reason)
    bool operator==(const Event&) const = default;

    /// Whether a UI should show it to the owner alone.
    [[nodiscard]] bool is_private() const { return traits_of(kind).audience == Audience::owner; }
    /// Whether it tells of the belt or the hands. Those have a `slot` and no address, and are private.
    [[nodiscard]] bool is_belt_event() const { return traits_of(kind).topic == EventTopic::belt; }

    // Each of these is none or 0 unless the table of events gives the kind that amount.

    /// The stack that `container` belongs to; none for one of the actor's own.
    [[nodiscard]] StackId holder() const { return {amount_if(Amount::holder)}; }
    [[nodiscard]] std::uint32_t old_count() const { return amount_if(Amount::old_count); }
    [[nodiscard]] TraitId trait() const { return {amount_if(Amount::trait)}; }
    [[nodiscard]] SpawnerId spawner() const { return {amount_if(Amount::spawner)}; }
    /// How many slots the belt has now.
    [[nodiscard]] std::uint32_t slots() const { return amount_if(Amount::slots); }
    /// How many were used up.
    [[nodiscard]] std::uint32_t consumed() const { return amount_if(Amount::consumed); }
    [[nodiscard]] std::uint32_t frames() const { return amount_if(Amount::frames); }
    /// The actor whose containers, shop or side of a trade it is about.
    [[nodiscard]] ActorId other() const { return {amount_if(Amount::other)}; }
    [[nodiscard]] StatId stat() const { return {amount_if(Amount::stat)}; }

private:
    [[nodiscard]] std::uint32_t amount_if(Amount meaning) const {
        return traits_of(kind).amount == meaning ? amount : 0;
    }
};

#define LOCKSTOW_OMISSIONS(X)                      \
    X(not_routed, "was not put in the container")  \
    X(not_on_belt, "stayed off the belt")          \
    X(not_drawn, "did not come to hand")           \
    X(not_refilled, "was not refilled")            \
    X(not_returned, "keeps waiting")               \
    X(not_replaced, "the weapon was not replaced") \
    X(not_taken, "was passed over")

#define LOCKSTOW_REASONS(X)                                                    \
    X(not_accessible, "the container is not accessible")                       \
    X(not_accepted, "the item or the container refuses the other")             \
    X(no_space, "the container has no room for the rest")                      \
    X(auto_populate_off, "auto_populate is off")                               \
    X(auto_draw_off, "auto_draw is off")                                       \
    X(split, "a split is not a new stack")                                     \
    X(product, "a product takes only a slot that its ingredient emptied")      \
    X(belt_blocked, "the belt is blocked")                                     \
    X(belt_full, "every slot that would admit it is taken")                    \
    X(filter, "no slot's filter admits it")                                    \
    X(copy_limit, "the belt holds as many of the item as it may")              \
    X(worn, "a worn item waits for its key")                                   \
    X(place_taken, "a place that it needs is taken")                           \
    X(busy, "a reach or a move is running")                                    \
    X(equipment_blocked, "equipment is blocked")                               \
    X(vetoed, "the game vetoed it")                                            \
    X(not_refillable, "the item does not match the belt's refill list")        \
    X(no_spare, "no other stack of the item is carried and off the belt")      \
    X(unassigned, "its stack was unassigned")                                  \
    X(replacement_off, "there was no spare, and replacement is none")          \
    X(no_weapon, "the search found no weapon")                                 \
    X(no_access, "the container is shut to the actor")                         \
    X(bound, "the item forbids it")                                            \
    X(not_empty, "the stack holds others")                                     \
    X(holder, "a holder enters a held container only by name")                 \
    X(gift, "what another player gives is never put on or drawn")              \
    X(requirements, "the actor does not meet the item's requirements")         \
    X(slot_blocked, "the slot is blocked, or the item would block a full one") \
    X(not_populated, "the item does not match the belt's populate list")       \
    X(slot_kept, "the free slots are kept for other items")                    \
    X(in_hand, "it is in hand, and must be put away first")

enum class Omission : std::uint8_t { LOCKSTOW_OMISSIONS(LOCKSTOW_ENUMERATOR) };
constexpr auto enum_names(Omission /*omission*/) {
    return std::to_array<std::string_view>({LOCKSTOW_OMISSIONS(LOCKSTOW_ENUM_NAME)});
}
constexpr std::string_view sentence(Omission omission) {
    return std::to_array<std::string_view>({LOCKSTOW_OMISSIONS(LOCKSTOW_SENTENCE)})[static_cast<std::size_t>(omission)];
}

enum class Reason : std::uint8_t { LOCKSTOW_REASONS(LOCKSTOW_ENUMERATOR) };
constexpr auto enum_names(Reason /*reason*/) {
    return std::to_array<std::string_view>({LOCKSTOW_REASONS(LOCKSTOW_ENUM_NAME)});
}
constexpr std::string_view sentence(Reason reason) {
    return std::to_array<std::string_view>({LOCKSTOW_REASONS(LOCKSTOW_SENTENCE)})[static_cast<std::size_t>(reason)];
}

/// Why something silently did not happen.
struct Explanation {
    Omission omission = Omission::not_routed;
    Reason reason = Reason::not_accessible;
    ActorId actor;
    StackId stack;
    ItemId item;
    ContainerId container;
    std::uint16_t slot = Event::none;
};

}  // namespace lockstow
