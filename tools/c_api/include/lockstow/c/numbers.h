#pragma once

#include <lockstow/c/base.h>

// Fixed-point maths and random streams, with the same bits as in C++. Any thread may call these at any time.

typedef struct LockstowVec3 {
    LockstowFixed x, y, z;
} LockstowVec3;

/// A rotation. No turn is `w` at LOCKSTOW_FIXED_ONE and the rest at 0.
typedef struct LockstowQuat {
    LockstowFixed x, y, z, w;
} LockstowQuat;

// Numbers. Results are rounded to the nearest value, and saturate.

LOCKSTOW_API LockstowFixed lockstow_fixed_add(LockstowFixed a, LockstowFixed b);
LOCKSTOW_API LockstowFixed lockstow_fixed_subtract(LockstowFixed a, LockstowFixed b);
LOCKSTOW_API LockstowFixed lockstow_fixed_multiply(LockstowFixed a, LockstowFixed b);
LOCKSTOW_API LockstowFixed lockstow_fixed_divide(LockstowFixed a, LockstowFixed b);
LOCKSTOW_API LockstowFixed lockstow_fixed_remainder(LockstowFixed a, LockstowFixed b);
LOCKSTOW_API LockstowFixed lockstow_fixed_lerp(LockstowFixed from, LockstowFixed to, LockstowFixed share);
LOCKSTOW_API LockstowFixed lockstow_fixed_sqrt(LockstowFixed value);
LOCKSTOW_API LockstowFixed lockstow_fixed_sin(LockstowFixed radians);
LOCKSTOW_API LockstowFixed lockstow_fixed_cos(LockstowFixed radians);
LOCKSTOW_API LockstowFixed lockstow_fixed_asin(LockstowFixed sine);
LOCKSTOW_API LockstowFixed lockstow_fixed_acos(LockstowFixed cosine);
LOCKSTOW_API LockstowFixed lockstow_fixed_atan2(LockstowFixed y, LockstowFixed x);
LOCKSTOW_API LockstowFixed lockstow_fixed_exp(LockstowFixed power);
LOCKSTOW_API LockstowFixed lockstow_fixed_log(LockstowFixed value);
LOCKSTOW_API LockstowFixed lockstow_fixed_pow(LockstowFixed base, LockstowFixed power);

// Vectors. To add or scale one, work on each component.

LOCKSTOW_API LockstowFixed lockstow_vec2_dot(LockstowVec2 a, LockstowVec2 b);
LOCKSTOW_API LockstowFixed lockstow_vec2_cross(LockstowVec2 a, LockstowVec2 b);
LOCKSTOW_API LockstowFixed lockstow_vec2_length(LockstowVec2 vector);
LOCKSTOW_API LockstowVec2 lockstow_vec2_normalized(LockstowVec2 vector);
LOCKSTOW_API LockstowFixed lockstow_vec3_dot(LockstowVec3 a, LockstowVec3 b);
LOCKSTOW_API LockstowVec3 lockstow_vec3_cross(LockstowVec3 a, LockstowVec3 b);
LOCKSTOW_API LockstowFixed lockstow_vec3_length(LockstowVec3 vector);
LOCKSTOW_API LockstowVec3 lockstow_vec3_normalized(LockstowVec3 vector);

// Rotations. The product turns by `b`, and then by `a`.

LOCKSTOW_API LockstowQuat lockstow_quat_from_axis_angle(LockstowVec3 axis, LockstowFixed radians);
LOCKSTOW_API LockstowQuat lockstow_quat_multiply(LockstowQuat a, LockstowQuat b);
LOCKSTOW_API LockstowFixed lockstow_quat_dot(LockstowQuat a, LockstowQuat b);
LOCKSTOW_API LockstowFixed lockstow_quat_length(LockstowQuat turn);
LOCKSTOW_API LockstowQuat lockstow_quat_normalized(LockstowQuat turn);
LOCKSTOW_API LockstowVec3 lockstow_quat_rotate(LockstowQuat turn, LockstowVec3 vector);
LOCKSTOW_API LockstowQuat lockstow_quat_slerp(LockstowQuat from, LockstowQuat to, LockstowFixed share);

// Text

/// The value nearest to a decimal such as "-0.25" or "1.5e3". LOCKSTOW_BAD_DATA for other text, or out of range.
LOCKSTOW_API LockstowStatus lockstow_fixed_parse(const char* text, LockstowFixed* value);
/// The shortest decimal that parses back to the value.
LOCKSTOW_API LockstowStatus lockstow_fixed_print(LockstowFixed value, char* text, size_t capacity, size_t* size);

// Random streams

/// Plain state: keep it in your struct, so that it is hashed, saved and rewound. It is not for secrets.
typedef struct LockstowRandom {
    uint64_t key, position;
} LockstowRandom;

/// The stream of that name under that seed. Give each system its own.
LOCKSTOW_API LockstowStatus lockstow_random_stream(uint64_t seed, const char* name, LockstowRandom* random);
/// Draws 64 bits.
LOCKSTOW_API LockstowStatus lockstow_random_next(LockstowRandom* random, uint64_t* bits);
/// Draws from 0 to `count` - 1, each equally likely; 0 if `count` is 0.
LOCKSTOW_API LockstowStatus lockstow_random_below(LockstowRandom* random, uint64_t count, uint64_t* value);
/// Draws an integer or a LockstowFixed, with both ends included; `low` if `high` is less.
LOCKSTOW_API LockstowStatus lockstow_random_between(LockstowRandom* random, int64_t low, int64_t high, int64_t* value);
