#pragma once

#include <lockstow/sim/core/vec3.hpp>

namespace lockstow {

/// A rotation in space, as a quaternion. By default it turns nothing.
struct Quat {
    Fixed x;
    Fixed y;
    Fixed z;
    Fixed w = 1_fx;

    /// A turn about an axis of any length. A quarter turn about z takes the x axis to the y axis. With a zero axis it
    /// turns nothing.
    static Quat from_axis_angle(Vec3 axis, Fixed radians);

    template <class Archive>
    void serialize(Archive& archive) {
        archive(LOCKSTOW_FIELDS(x, y, z, w));
    }

    friend constexpr bool operator==(const Quat&, const Quat&) = default;

    /// Turns by `b` and then by `a`. Each component is rounded once, so the length drifts over many products: keep it
    /// at 1 with `normalized`.
    friend constexpr Quat operator*(Quat a, Quat b) {
        using detail::minus, detail::plus, detail::sum_of;
        return {sum_of(plus(a.w, b.x), plus(a.x, b.w), plus(a.y, b.z), minus(a.z, b.y)),
                sum_of(plus(a.w, b.y), plus(a.y, b.w), plus(a.z, b.x), minus(a.x, b.z)),
                sum_of(plus(a.w, b.z), plus(a.z, b.w), plus(a.x, b.y), minus(a.y, b.x)),
                sum_of(plus(a.w, b.w), minus(a.x, b.x), minus(a.y, b.y), minus(a.z, b.z))};
    }
    constexpr Quat& operator*=(Quat other) { return *this = *this * other; }
};

/// The opposite turn.
constexpr Quat conjugate(Quat turn) { return {-turn.x, -turn.y, -turn.z, turn.w}; }

constexpr Fixed dot(Quat a, Quat b) {
    using detail::plus;
    return detail::sum_of(plus(a.x, b.x), plus(a.y, b.y), plus(a.z, b.z), plus(a.w, b.w));
}
Fixed length(Quat turn);

// These three take a quaternion of any length for the turn that it points to, and zero for no turn.

/// The same turn, with a length of 1.
Quat normalized(Quat turn);
Vec3 rotate(Quat turn, Vec3 vector);
/// The turn that lies this share of the shorter way between two, at an even speed. `share` is kept from 0 to 1.
Quat slerp(Quat from, Quat to, Fixed share);

}  // namespace lockstow
