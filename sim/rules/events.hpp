#pragma once

#include <lockstow/sim/rules/outcome.hpp>

namespace lockstow {

// One command's events come in the order of these groups. Each describes the difference that the whole command made.
#define LOCKSTOW_EVENTS(X)                                                                            \
    /* Inventory */                                                                                   \
    X(spawned, "a new actor")                                                                         \
    X(removed, "the actor left the world")                                                            \
    X(loaded, "a save replaced what the actor had")                                                   \
    X(load_skipped, "part of a save was left out, for `reason`")                                      \
    X(stack_removed, "the actor no longer has the stack; `count` is what it held")                    \
    X(stack_moved, "to `container` and `x`, `y`")                                                     \
    X(stack_added, "the actor has a stack that it did not have, at `container` and `x`, `y`")         \
    X(count_changed, "from `amount` to `count`")                                                      \
    X(trait_changed, "the trait whose id is `amount`")                                                \
    X(dropped, "the stack now lies on the ground")                                                    \
    X(picked_up, "`count` were taken from the ground stack, or from the spawner `amount`")            \
    X(despawned, "a ground stack was destroyed")                                                      \
    X(combined, "a recipe made `count` of the item")                                                  \
    /* Equipment that goes */                                                                         \
    X(unequipped, "from `container` and `x`, `y`")                                                    \
    X(stowed, "the stack left the hand")                                                              \
    /* Equipment that comes or changes */                                                             \
    X(equipped, "at `container` and `x`, `y`")                                                        \
    X(drawn, "the stack arrived in hand")                                                             \
    X(equipped_changed, "the count or a trait of an equipped stack")                                  \
    X(active_slot_changed, "to `x` of `container`, with the stack that is there")                     \
    X(driver_changed, "to the stack, or to none")                                                     \
    /* The belt */                                                                                    \
    X(belt_changed, "the belt now has `amount` slots, or other filters")                              \
    X(slot_left, "the stack left `slot`")                                                             \
    X(slot_changed, "`slot` now holds the stack, or nothing")                                         \
    X(slot_count_changed, "the stack on `slot` went from `amount` to `count`")                        \
    X(slot_unlit, "`slot` is no longer lit")                                                          \
    X(slot_lit, "`slot` is lit")                                                                      \
    X(driver_slot_changed, "to `slot`, or to none")                                                   \
    X(wait_began, "the stack on `slot` waits for its places")                                         \
    X(wait_ended, "the stack no longer waits")                                                        \
    X(used, "`amount` were used up of the `count` that the stack held; `slot` if it was on the belt") \
    X(stow_began, "a step of `amount` frames")                                                        \
    X(draw_began, "a step of `amount` frames")                                                        \
    X(reach_cancelled, "the step on this stack will not finish")

enum class EventKind : std::uint8_t { LOCKSTOW_EVENTS(LOCKSTOW_ENUMERATOR) };
constexpr auto enum_names(EventKind /*kind*/) {
    return std::to_array<std::string_view>({LOCKSTOW_EVENTS(LOCKSTOW_ENUM_NAME)});
}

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
    std::uint32_t amount = 0;
    std::uint16_t x = none;
    std::uint8_t y = 0;
    Refusal reason = Refusal::none;

    LOCKSTOW_SERIALIZE(kind, player, slot, actor, stack, count, item, container, amount, x, y, reason)
    bool operator==(const Event&) const = default;

    /// Whether a UI should show it to the owner alone.
    [[nodiscard]] bool is_belt_event() const { return kind >= EventKind::belt_changed; }
};

#define LOCKSTOW_OMISSIONS(X)                     \
    X(not_routed, "was not put in the container") \
    X(not_on_belt, "stayed off the belt")         \
    X(not_drawn, "did not come to hand")          \
    X(not_refilled, "was not refilled")           \
    X(not_returned, "keeps waiting")              \
    X(not_replaced, "the weapon was not replaced")

#define LOCKSTOW_REASONS(X)                                               \
    X(not_accessible, "the container is not accessible")                  \
    X(not_accepted, "the item or the container refuses the other")        \
    X(no_space, "the container has no room for the rest")                 \
    X(auto_populate_off, "auto_populate is off")                          \
    X(auto_draw_off, "auto_draw is off")                                  \
    X(split, "a split is not a new stack")                                \
    X(product, "a product takes only a slot that its ingredient emptied") \
    X(belt_blocked, "the belt is blocked")                                \
    X(belt_full, "every slot that would admit it is taken")               \
    X(filter, "no slot's filter admits it")                               \
    X(copy_limit, "the belt holds as many of the item as it may")         \
    X(worn, "a worn item waits for its key")                              \
    X(place_taken, "a place that it needs is taken")                      \
    X(busy, "a reach or a move is running")                               \
    X(equipment_blocked, "equipment is blocked")                          \
    X(vetoed, "the game vetoed it")                                       \
    X(not_refillable, "the item does not match the belt's refill list")   \
    X(no_spare, "no other stack of the item is carried and off the belt") \
    X(unassigned, "its stack was unassigned")                             \
    X(replacement_off, "there was no spare, and replacement is none")     \
    X(no_weapon, "the search found no weapon")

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
