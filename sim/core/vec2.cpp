#include <lockstow/sim/core/vec2.hpp>

namespace lockstow {

Fixed length(Vec2 vector) { return detail::length_of(vector.x, vector.y); }

// A component of the difference saturates only where the distance does too.
Fixed distance(Vec2 a, Vec2 b) { return length(a - b); }

LOCKSTOW_FLATTEN Vec2 normalized(Vec2 vector) { return detail::normalized_as<Vec2>(vector.x, vector.y); }

}  // namespace lockstow
