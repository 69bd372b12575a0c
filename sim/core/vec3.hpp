#pragma once

#include <lockstow/sim/core/detail/components.hpp>
#include <lockstow/sim/core/fields.hpp>

namespace lockstow {

/// A point or a direction in space. Arithmetic is `Fixed`'s, on each component.
struct Vec3 {
    Fixed x;
    Fixed y;
    Fixed z;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(LOCKSTOW_FIELDS(x, y, z));
    }

    friend constexpr bool operator==(const Vec3&, const Vec3&) = default;

    friend constexpr Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
    friend constexpr Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
    friend constexpr Vec3 operator-(Vec3 a) { return {-a.x, -a.y, -a.z}; }
    friend constexpr Vec3 operator*(Vec3 a, Fixed factor) { return {a.x * factor, a.y * factor, a.z * factor}; }
    friend constexpr Vec3 operator*(Fixed factor, Vec3 a) { return a * factor; }
    friend constexpr Vec3 operator/(Vec3 a, Fixed divisor) { return {a.x / divisor, a.y / divisor, a.z / divisor}; }

    constexpr Vec3& operator+=(Vec3 other) { return *this = *this + other; }
    constexpr Vec3& operator-=(Vec3 other) { return *this = *this - other; }
    constexpr Vec3& operator*=(Fixed factor) { return *this = *this * factor; }
    constexpr Vec3& operator/=(Fixed divisor) { return *this = *this / divisor; }
};

// These are computed exactly, then rounded and saturated once, so nothing overflows on the way.

constexpr Fixed dot(Vec3 a, Vec3 b) {
    using detail::plus;
    return detail::sum_of(plus(a.x, b.x), plus(a.y, b.y), plus(a.z, b.z));
}
/// At right angles to both: the x axis crossed with the y axis is the z axis.
constexpr Vec3 cross(Vec3 a, Vec3 b) {
    using detail::minus, detail::plus, detail::sum_of;
    return {sum_of(plus(a.y, b.z), minus(a.z, b.y)), sum_of(plus(a.z, b.x), minus(a.x, b.z)),
            sum_of(plus(a.x, b.y), minus(a.y, b.x))};
}
Fixed length(Vec3 vector);
Fixed distance(Vec3 a, Vec3 b);
/// `lerp` of each component.
constexpr Vec3 lerp(Vec3 from, Vec3 to, Fixed share) {
    using detail::between;
    return {between(from.x, to.x, share), between(from.y, to.y, share), between(from.z, to.z, share)};
}

/// The vector of length 1 in the same direction, as accurate for the shortest vectors as for the longest. Zero stays
/// zero.
Vec3 normalized(Vec3 vector);

}  // namespace lockstow
