#pragma once

#include <lockstow/sim/core/detail/components.hpp>
#include <lockstow/sim/core/fields.hpp>

namespace lockstow {

/// A point or a direction in the plane. Arithmetic is `Fixed`'s, on each component.
struct Vec2 {
    Fixed x;
    Fixed y;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(LOCKSTOW_FIELDS(x, y));
    }

    friend constexpr bool operator==(const Vec2&, const Vec2&) = default;

    friend constexpr Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
    friend constexpr Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
    friend constexpr Vec2 operator-(Vec2 a) { return {-a.x, -a.y}; }
    friend constexpr Vec2 operator*(Vec2 a, Fixed factor) { return {a.x * factor, a.y * factor}; }
    friend constexpr Vec2 operator*(Fixed factor, Vec2 a) { return a * factor; }
    friend constexpr Vec2 operator/(Vec2 a, Fixed divisor) { return {a.x / divisor, a.y / divisor}; }

    constexpr Vec2& operator+=(Vec2 other) { return *this = *this + other; }
    constexpr Vec2& operator-=(Vec2 other) { return *this = *this - other; }
    constexpr Vec2& operator*=(Fixed factor) { return *this = *this * factor; }
    constexpr Vec2& operator/=(Fixed divisor) { return *this = *this / divisor; }
};

// These four are computed exactly, then rounded and saturated once, so nothing overflows on the way.

constexpr Fixed dot(Vec2 a, Vec2 b) { return detail::sum_of(detail::plus(a.x, b.x), detail::plus(a.y, b.y)); }
/// Positive when `b` lies counter-clockwise of `a`.
constexpr Fixed cross(Vec2 a, Vec2 b) { return detail::sum_of(detail::plus(a.x, b.y), detail::minus(a.y, b.x)); }
Fixed length(Vec2 vector);
Fixed distance(Vec2 a, Vec2 b);

/// The vector of length 1 in the same direction, as accurate for the shortest vectors as for the longest. Zero stays
/// zero.
Vec2 normalized(Vec2 vector);

/// `lerp` of each component.
constexpr Vec2 lerp(Vec2 from, Vec2 to, Fixed share) {
    return {detail::between(from.x, to.x, share), detail::between(from.y, to.y, share)};
}

}  // namespace lockstow
