#pragma once

#include <lockstow/sim/rules/detail/gate/change.hpp>

namespace lockstow::rules {

Outcome run(ActorEditor& editor, const Give& command);
Outcome run(ActorEditor& editor, const Consume& command);
Outcome run(ActorEditor& editor, const SetTrait& command);
Outcome run(ActorEditor& editor, const Move& command);
Outcome run(ActorEditor& editor, const Transfer& command);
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
Portion portion_of(const ActorReader& reader, const StackRef& named, std::optional<std::uint32_t> count);

/// The other actor of a transfer, an equip or an unequip, or why there can be none. Naming none gives `editor`.
std::pair<ActorEditor*, Refusal> partner(ActorEditor& editor, ActorId other);

/// Puts some or all of a stack on the ground.
Outcome drop(ActorEditor& editor, const Stack& stack, std::uint32_t count);
/// Lays a stack, whose traits are in place, at the actor's feet.
void lay_down(ActorEditor& editor, StackId id, ItemId item, std::uint32_t count);
void index_ground_and_spawners(State& state);
/// The ground stacks within `radius`, in order of id.
std::vector<StackId> ground_within(const State& state, Vec2 centre, Fixed radius);

}  // namespace lockstow::rules
