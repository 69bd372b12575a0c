#pragma once

#include <lockstow/sim/rules/detail/inventory/access.hpp>

namespace lockstow::rules {

Outcome run(ActorEditor& editor, const Give& command);
Outcome run(ActorEditor& editor, const Consume& command);
Outcome run(ActorEditor& editor, const SetTrait& command);
Outcome run(ActorEditor& editor, const Move& command);
Outcome run(ActorEditor& editor, const Transfer& command);
Outcome run(ActorEditor& editor, const TakeAll& command);
Outcome run(ActorEditor& editor, const Fill& command);
Outcome run(ActorEditor& editor, const Rotate& command);
Outcome run(ActorEditor& editor, const Combine& command);
Outcome run(ActorEditor& editor, const Sort& command);

Outcome run(ActorEditor& editor, const Drop& command);
Outcome run(ActorEditor& editor, const Pickup& command);
Outcome run(Change& change, const Place& command);
Outcome run(Change& change, const RemoveSpawner& command);
Outcome run(Change& change, const Despawn& command);

/// Some or all of a stack, unless `refusal` says why not.
struct Portion {
    const Stack* stack = nullptr;
    std::uint32_t count = 0;
    Refusal refusal = Refusal::none;
};
/// Without a count it is the whole stack.
Portion portion_of(ActorEditor& editor, const StackRef& named, std::optional<std::uint32_t> count);

/// The actor whose stack or container a reference means: the one that it is `of`, or else `editor`. Null if there is no
/// such actor. Only the commands that take `of` call this; for all others such a reference names nothing.
inline ActorEditor* owner_of(ActorEditor& editor, const Within* within) {
    return within != nullptr && within->of ? editor.change.editor(within->of) : &editor;
}

/// Which stacks `use_up` may take: those of one item, or else those with a tag.
struct Wanted {
    const Item* item = nullptr;
    const TagSet* tag = nullptr;
    StackId first;  ///< taken before any other
};
/// Rule I10: destroys `count` from carried stacks, in stack order but those in hand last. It passes over what is shut
/// or vetoed, and holders that are not empty. If that leaves too few, it gives `vetoed` or `missing_ingredients`.
Refusal use_up(ActorEditor& editor, const Wanted& wanted, std::uint64_t count, Exit exit);

/// The other actor of a command, if it is there and within range. Naming none gives `editor`.
std::pair<ActorEditor*, Refusal> partner(ActorEditor& editor, ActorId other);

/// Puts some or all of a stack on the ground, with its contents. Ask `check_exit` first.
Outcome drop(ActorEditor& editor, const Stack& stack, std::uint32_t count);
/// Puts all stacks on the ground, in stack order.
void drop_everything(ActorEditor& editor);
/// Lays a stack, whose traits are in place, at the actor's feet.
void lay_down(ActorEditor& editor, StackId id, ItemId item, std::uint32_t count);
void index_ground_and_spawners(State& state);
/// The ground stacks within `radius`, in order of id.
std::vector<StackId> ground_within(const State& state, Vec2 centre, Fixed radius);

}  // namespace lockstow::rules
