#pragma once

#include <lockstow/sim/rules/detail/state/limits.hpp>
#include <lockstow/sim/rules/ids.hpp>

#include <span>

namespace lockstow {

// Each refusal, with a sentence fit for a player. Recordings store the position, so add new ones at the end.
#define LOCKSTOW_REFUSALS(X)                                                  \
    X(none, "Done.")                                                          \
    X(not_owner, "That is not yours to command.")                             \
    X(not_authority, "Only the game can do that.")                            \
    X(no_such_actor, "There is no such character.")                           \
    X(no_such_player, "There is no such player.")                             \
    X(no_such_stack, "That is not there.")                                    \
    X(no_such_container, "There is no such container.")                       \
    X(no_such_slot, "There is no such slot.")                                 \
    X(no_such_spawner, "There is no such spawner.")                           \
    X(unknown_name, "The game has nothing by that name.")                     \
    X(bad_count, "That is not a possible amount.")                            \
    X(bad_save, "That save is damaged, or from a newer version.")             \
    X(over_limit, "That is more than the game can keep track of.")            \
    X(no_space, "There is no room for that.")                                 \
    X(not_accepted, "That does not go there.")                                \
    X(too_heavy, "That is too heavy.")                                        \
    X(invalid_placement, "That does not fit in that position.")               \
    X(over_total, "You cannot carry any more of that.")                       \
    X(out_of_range, "That is too far away.")                                  \
    X(not_ready, "That has not come back yet.")                               \
    X(missing_ingredients, "You do not have the ingredients.")                \
    X(not_equippable, "That cannot be equipped.")                             \
    X(not_equipped, "That is not equipped.")                                  \
    X(occupied, "Something is already there.")                                \
    X(not_hotbar, "That is not a hotbar.")                                    \
    X(not_drawable, "That cannot be held.")                                   \
    X(busy, "You are in the middle of something.")                            \
    X(equipment_blocked, "You cannot change what you are holding right now.") \
    X(vetoed, "You cannot do that right now.")                                \
    X(not_accessible, "That is not within reach.")                            \
    X(no_belt, "You have no belt.")                                           \
    X(belt_blocked, "You cannot use your belt right now.")                    \
    X(empty_slot, "That slot is empty.")                                      \
    X(filter, "That slot is for something else.")                             \
    X(copy_limit, "Your belt cannot hold any more of that.")                  \
    X(weapon_keeps_place, "Put your weapon away first.")                      \
    X(no_weapon, "There is no other weapon on your belt.")                    \
    X(no_access, "That is shut to you.")                                      \
    X(bound, "You cannot part with that.")                                    \
    X(not_empty, "Empty it first.")                                           \
    X(cannot_pay, "You cannot afford that.")                                  \
    X(not_sold, "That is not traded here.")                                   \
    X(no_trade, "There is no trade to answer.")                               \
    X(offer_changed, "The offer has changed.")                                \
    X(cooling_down, "You cannot use that again yet.")                         \
    X(requirements, "You do not meet its requirements.")                      \
    X(in_hand, "Put it away first.")

#define LOCKSTOW_ENUMERATOR(name, ...) name,
#define LOCKSTOW_ENUM_NAME(name, ...) #name,
#define LOCKSTOW_SENTENCE(name, sentence) sentence,

enum class Refusal : std::uint8_t { LOCKSTOW_REFUSALS(LOCKSTOW_ENUMERATOR) };
constexpr auto enum_names(Refusal /*refusal*/) {
    return std::to_array<std::string_view>({LOCKSTOW_REFUSALS(LOCKSTOW_ENUM_NAME)});
}
constexpr std::string_view sentence(Refusal refusal) {
    return std::to_array<std::string_view>({LOCKSTOW_REFUSALS(LOCKSTOW_SENTENCE)})[static_cast<std::size_t>(refusal)];
}

/// How a command ended. It is true unless the command was refused.
struct Outcome {
    Outcome() = default;
    Outcome(Refusal reason) : refusal(reason) {}

    Refusal refusal = Refusal::none;
    bool waiting = false;         ///< a drawn weapon is in the way, and the stack will come out after it
    std::uint32_t remainder = 0;  ///< how many were left behind by a partial command or a top-up
    ActorId actor;                ///< made by `Spawn`
    SpawnerId spawner;            ///< made by `Place`
    StackId stack;                ///< the first stack that received items, or the one that was dropped
    ContainerId container;        ///< the first container that received items

    explicit operator bool() const { return refusal == Refusal::none; }
    bool operator==(const Outcome&) const = default;
};

/// What a step of a reach does. `Predicates::allows` is asked about the first two.
enum class HandAction : std::uint8_t { draw, stow, use };
constexpr auto enum_names(HandAction /*action*/) { return std::to_array<std::string_view>({"draw", "stow", "use"}); }

/// What `Predicates::permits` is asked about.
enum class ItemAction : std::uint8_t { take, drop, equip, unequip, use, combine };
constexpr auto enum_names(ItemAction /*action*/) {
    return std::to_array<std::string_view>({"take", "drop", "equip", "unequip", "use", "combine"});
}

struct ReachStep {
    HandAction action = HandAction::draw;
    StackId stack;
    ItemId item;
    std::uint32_t frames = 0;

    bool operator==(const ReachStep&) const = default;
};

/// What a command would do now.
struct Preview {
    Outcome outcome;
    std::array<ReachStep, limits::places_per_item + 1> reach{};
    std::size_t reach_size = 0;

    /// The steps of the reach that the command would begin. The span points into this preview.
    [[nodiscard]] std::span<const ReachStep> steps() const { return {reach.data(), reach_size}; }
};

}  // namespace lockstow
