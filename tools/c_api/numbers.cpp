#include "numbers.hpp"

#include "boundary.hpp"

#include <lockstow/sim/core/fixed_math.hpp>
#include <lockstow/sim/core/random.hpp>

namespace lockstow::c_api {

namespace {

template <class Number, class Draw>
LockstowStatus draw_from(LockstowRandom* random, Number* value, Draw draw) {
    return guarded([&] {
        Random stream{LOCKSTOW_AT(random).key, random->position};
        LOCKSTOW_AT(value) = draw(stream);
        random->position = stream.position;
    });
}

}  // namespace

}  // namespace lockstow::c_api

using namespace lockstow;
using namespace lockstow::c_api;

LockstowFixed lockstow_fixed_add(LockstowFixed a, LockstowFixed b) { return to_c(from_c(a) + from_c(b)); }
LockstowFixed lockstow_fixed_subtract(LockstowFixed a, LockstowFixed b) { return to_c(from_c(a) - from_c(b)); }
LockstowFixed lockstow_fixed_multiply(LockstowFixed a, LockstowFixed b) { return to_c(from_c(a) * from_c(b)); }
LockstowFixed lockstow_fixed_divide(LockstowFixed a, LockstowFixed b) { return to_c(from_c(a) / from_c(b)); }
LockstowFixed lockstow_fixed_remainder(LockstowFixed a, LockstowFixed b) { return to_c(from_c(a) % from_c(b)); }
LockstowFixed lockstow_fixed_lerp(LockstowFixed from, LockstowFixed to, LockstowFixed share) {
    return to_c(lerp(from_c(from), from_c(to), from_c(share)));
}
LockstowFixed lockstow_fixed_sqrt(LockstowFixed value) { return to_c(sqrt(from_c(value))); }
LockstowFixed lockstow_fixed_sin(LockstowFixed radians) { return to_c(sin(from_c(radians))); }
LockstowFixed lockstow_fixed_cos(LockstowFixed radians) { return to_c(cos(from_c(radians))); }
LockstowFixed lockstow_fixed_asin(LockstowFixed sine) { return to_c(asin(from_c(sine))); }
LockstowFixed lockstow_fixed_acos(LockstowFixed cosine) { return to_c(acos(from_c(cosine))); }
LockstowFixed lockstow_fixed_atan2(LockstowFixed y, LockstowFixed x) { return to_c(atan2(from_c(y), from_c(x))); }
LockstowFixed lockstow_fixed_exp(LockstowFixed power) { return to_c(exp(from_c(power))); }
LockstowFixed lockstow_fixed_log(LockstowFixed value) { return to_c(log(from_c(value))); }
LockstowFixed lockstow_fixed_pow(LockstowFixed base, LockstowFixed power) {
    return to_c(pow(from_c(base), from_c(power)));
}

LockstowFixed lockstow_vec2_dot(LockstowVec2 a, LockstowVec2 b) { return to_c(dot(from_c(a), from_c(b))); }
LockstowFixed lockstow_vec2_cross(LockstowVec2 a, LockstowVec2 b) { return to_c(cross(from_c(a), from_c(b))); }
LockstowFixed lockstow_vec2_length(LockstowVec2 vector) { return to_c(length(from_c(vector))); }
LockstowVec2 lockstow_vec2_normalized(LockstowVec2 vector) { return to_c(normalized(from_c(vector))); }
LockstowFixed lockstow_vec3_dot(LockstowVec3 a, LockstowVec3 b) { return to_c(dot(from_c(a), from_c(b))); }
LockstowVec3 lockstow_vec3_cross(LockstowVec3 a, LockstowVec3 b) { return to_c(cross(from_c(a), from_c(b))); }
LockstowFixed lockstow_vec3_length(LockstowVec3 vector) { return to_c(length(from_c(vector))); }
LockstowVec3 lockstow_vec3_normalized(LockstowVec3 vector) { return to_c(normalized(from_c(vector))); }

LockstowQuat lockstow_quat_from_axis_angle(LockstowVec3 axis, LockstowFixed radians) {
    return to_c(Quat::from_axis_angle(from_c(axis), from_c(radians)));
}
LockstowQuat lockstow_quat_multiply(LockstowQuat a, LockstowQuat b) { return to_c(from_c(a) * from_c(b)); }
LockstowFixed lockstow_quat_dot(LockstowQuat a, LockstowQuat b) { return to_c(dot(from_c(a), from_c(b))); }
LockstowFixed lockstow_quat_length(LockstowQuat turn) { return to_c(length(from_c(turn))); }
LockstowQuat lockstow_quat_normalized(LockstowQuat turn) { return to_c(normalized(from_c(turn))); }
LockstowVec3 lockstow_quat_rotate(LockstowQuat turn, LockstowVec3 vector) {
    return to_c(rotate(from_c(turn), from_c(vector)));
}
LockstowQuat lockstow_quat_slerp(LockstowQuat from, LockstowQuat to, LockstowFixed share) {
    return to_c(slerp(from_c(from), from_c(to), from_c(share)));
}

LockstowStatus lockstow_fixed_parse(const char* text, LockstowFixed* value) {
    return guarded([&] {
        const std::optional<Fixed> parsed = parse_fixed(LOCKSTOW_TEXT(text));
        if (!parsed) fail(LOCKSTOW_BAD_DATA, "'" + std::string(text) + "' is not a decimal between -2^47 and 2^47");
        LOCKSTOW_AT(value) = to_c(*parsed);
    });
}

LockstowStatus lockstow_fixed_print(LockstowFixed value, char* text, size_t capacity, size_t* size) {
    return guarded([&] { give_text(to_string(from_c(value)), text, capacity, size); });
}

LockstowStatus lockstow_random_stream(uint64_t seed, const char* name, LockstowRandom* random) {
    return guarded([&] {
        const Random stream = Random::stream(seed, LOCKSTOW_TEXT(name));
        LOCKSTOW_AT(random) = {stream.key, stream.position};
    });
}

LockstowStatus lockstow_random_next(LockstowRandom* random, uint64_t* bits) {
    return draw_from(random, bits, [](Random& stream) { return stream.next(); });
}

LockstowStatus lockstow_random_below(LockstowRandom* random, uint64_t count, uint64_t* value) {
    return draw_from(random, value, [&](Random& stream) { return stream.below(count); });
}

LockstowStatus lockstow_random_between(LockstowRandom* random, int64_t low, int64_t high, int64_t* value) {
    return draw_from(random, value, [&](Random& stream) { return stream.between(low, high); });
}
