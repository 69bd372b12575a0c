#pragma once

#include <lockstow/sim/rules/detail/gate/change.hpp>

// Who may put in, take out and rearrange (A1), what may not leave (A6), and what the game vetoes (A7). A rule asks
// before it writes. Commands that the game issues pass A1 and A6, so no rule needs to ask who issued it.

namespace lockstow::rules {

Outcome run(ActorEditor& editor, const Open& command);
Outcome run(ActorEditor& editor, const Close& command);
/// Ends what was opened for an actor, and what was opened of it.
void close_all(ActorEditor& editor);
void index_openings(State& state);

/// Rule A1: why one of `owner`'s containers is shut to `actor`. It gives `out_of_range` if that depends on distance.
Refusal access_from_afar(const ActorReader& owner, ContainerIndex index, const ActorReader& actor);
Refusal check_restricted_access(ActorEditor& owner, ContainerIndex index, bool for_owner);

/// Rule A1: why the container is shut to the command's actor, or with `for_owner` to the actor that has it.
LOCKSTOW_INLINE Refusal check_access(ActorEditor& owner, ContainerIndex index, bool for_owner = false) {
    const bool plainly_open =
        !owner.change.by_player || (&owner == &owner.change.actor() && !owner.state().catalogue.uses.access);
    return plainly_open ? Refusal::none : check_restricted_access(owner, index, for_owner);
}

inline bool is_open(ActorEditor& owner, ContainerIndex index) { return check_access(owner, index) == Refusal::none; }

/// How a stack leaves an actor's containers, other than for another container.
enum class Exit : std::uint8_t {
    drop,
    give_away,  ///< to a shop, or to an actor that routes it
    use,
    combine,
    spend,  ///< destroyed in payment
};

/// Rules A1, A6 and A7, in that order, for some or all of a stack that leaves.
Refusal check_exit(ActorEditor& owner, const Stack& stack, Exit exit);
/// The same for a stack that goes to a container of `to`, which may be `from`. Without `into` it is to be routed. Ask
/// for each stack that a command moves, those that it swaps or displaces too.
Refusal check_move(ActorEditor& from, const Stack& stack, ActorEditor& to, std::optional<ContainerIndex> into);

}  // namespace lockstow::rules
