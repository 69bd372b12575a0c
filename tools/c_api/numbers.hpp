#pragma once

#include <lockstow/c/numbers.h>
#include <lockstow/sim/core/quat.hpp>
#include <lockstow/sim/core/vec2.hpp>

namespace lockstow::c_api {

inline Fixed from_c(LockstowFixed value) { return Fixed::from_raw(value); }
inline Vec2 from_c(LockstowVec2 vector) { return {from_c(vector.x), from_c(vector.y)}; }
inline Vec3 from_c(LockstowVec3 vector) { return {from_c(vector.x), from_c(vector.y), from_c(vector.z)}; }
inline Quat from_c(LockstowQuat turn) { return {from_c(turn.x), from_c(turn.y), from_c(turn.z), from_c(turn.w)}; }

inline LockstowFixed to_c(Fixed value) { return value.raw(); }
inline LockstowVec2 to_c(Vec2 vector) { return {to_c(vector.x), to_c(vector.y)}; }
inline LockstowVec3 to_c(Vec3 vector) { return {to_c(vector.x), to_c(vector.y), to_c(vector.z)}; }
inline LockstowQuat to_c(Quat turn) { return {to_c(turn.x), to_c(turn.y), to_c(turn.z), to_c(turn.w)}; }

}  // namespace lockstow::c_api
