#pragma once

#include <lockstow/sim/rules/detail/gate/change.hpp>

namespace lockstow::rules {

Outcome run(Change& change, const Spawn& command);
Outcome run(Change& change, const Remove& command);
Outcome run(ActorEditor& editor, const SetOwner& command);
Outcome run(ActorEditor& editor, const Teleport& command);
Outcome run(ActorEditor& editor, const Tag& command);
Outcome run(ActorEditor& editor, const Untag& command);
Outcome run(ActorEditor& editor, const SetStyle& command);

inline bool is_player_or_nobody(const State& state, Player player) {
    return player == nobody || player.value < state.settings->players;
}

}  // namespace lockstow::rules
