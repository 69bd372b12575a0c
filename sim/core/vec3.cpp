#include <lockstow/sim/core/vec3.hpp>

namespace lockstow {

Fixed length(Vec3 vector) { return detail::length_of(vector.x, vector.y, vector.z); }

Fixed distance(Vec3 a, Vec3 b) { return length(a - b); }

LOCKSTOW_FLATTEN Vec3 normalized(Vec3 vector) { return detail::normalized_as<Vec3>(vector.x, vector.y, vector.z); }

}  // namespace lockstow
