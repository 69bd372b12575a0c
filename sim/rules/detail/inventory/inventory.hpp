#pragma once

#include <lockstow/sim/rules/detail/gate/change.hpp>

namespace lockstow::rules {

Outcome run(Holder& holder, const Give& command);
Outcome run(Holder& holder, const Consume& command);
Outcome run(Holder& holder, const SetTrait& command);
Outcome run(Holder& holder, const Move& command);
Outcome run(Holder& holder, const Transfer& command);
Outcome run(Holder& holder, const Rotate& command);
Outcome run(Holder& holder, const Combine& command);
Outcome run(Holder& holder, const Sort& command);

Outcome run(Holder& holder, const Drop& command);
Outcome run(Holder& holder, const Pickup& command);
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
Portion portion_of(const Holdings& holdings, const StackRef& named, std::optional<std::uint32_t> count);

/// The other actor of a transfer, an equip or an unequip, or why there can be none. Naming none gives `holder`.
std::pair<Holder*, Refusal> partner(Holder& holder, ActorId other);

/// Puts some or all of a stack on the ground.
Outcome drop(Holder& holder, const Stack& stack, std::uint32_t count);
/// Lays a stack, whose traits are in place, at the actor's feet.
void lay_down(Holder& holder, StackId id, ItemId item, std::uint32_t count);
void index_ground_and_spawners(State& state);
/// The ground stacks within `radius`, in order of id.
std::vector<StackId> ground_within(const State& state, Vec2 centre, Fixed radius);

}  // namespace lockstow::rules
