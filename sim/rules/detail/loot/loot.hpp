#pragma once

#include <lockstow/sim/rules/detail/gate/change.hpp>

namespace lockstow::rules {

// Rules L1 and L2.
Outcome run(ActorEditor& editor, const GrantLoot& command);
Outcome run(Change& change, const Scatter& command);
Outcome run(Change& change, const Lay& command);

}  // namespace lockstow::rules
