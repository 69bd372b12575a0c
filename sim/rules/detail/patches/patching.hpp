#pragma once

#include <lockstow/sim/rules/detail/state/state.hpp>

namespace lockstow::rules {

/// Rules P2 to P5: makes state that was stored under other content, or under rules version 1, fit the world's content.
/// Nothing has checked the state. After an error it is fit only to be thrown away, and the indexes are so in any case.
Status patch_world(State& state, const LoadOptions& options);

}  // namespace lockstow::rules
