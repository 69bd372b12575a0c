#include <lockstow/sim/core/fixed_math.hpp>
#include <lockstow/sim/core/quat.hpp>

namespace lockstow {
namespace {

/// Directions are kept with this many fraction bits between the steps, so that only the result is rounded to 16.
constexpr int fine_bits = 30;

using FineQuat = std::array<std::int64_t, 4>;

Quat or_no_turn(Quat turn) { return turn == Quat{{}, {}, {}, {}} ? Quat{} : turn; }

FineQuat fine_direction(Quat turn) {
    turn = or_no_turn(turn);
    return detail::direction_of<fine_bits>(turn.x.raw(), turn.y.raw(), turn.z.raw(), turn.w.raw());
}

std::int64_t fine_dot(const FineQuat& a, const FineQuat& b) {
    using wide::Product;
    return wide::rounded_sum<fine_bits>(Product{a[0], b[0]}, Product{a[1], b[1]}, Product{a[2], b[2]},
                                        Product{a[3], b[3]});
}

}  // namespace

Quat Quat::from_axis_angle(Vec3 axis, Fixed radians) {
    if (axis == Vec3{}) return {};
    const auto direction = detail::direction_of<fine_bits>(axis.x.raw(), axis.y.raw(), axis.z.raw());
    const Fixed half = radians / 2;
    const auto part = [sine = sin(half)](std::int64_t fine) {
        return Fixed::from_raw(wide::rounded_sum<fine_bits>(wide::Product{fine, sine.raw()}));
    };
    return {part(direction[0]), part(direction[1]), part(direction[2]), cos(half)};
}

Fixed length(Quat turn) { return detail::length_of(turn.x, turn.y, turn.z, turn.w); }

Quat normalized(Quat turn) {
    turn = or_no_turn(turn);
    return detail::normalized_as<Quat>(turn.x, turn.y, turn.z, turn.w);
}

Vec3 rotate(Quat turn, Vec3 vector) {
    const auto [x, y, z, w] = fine_direction(turn);
    // One row of the turn's matrix, given with twice the fine bits, times the vector.
    const auto row = [&](std::int64_t along_x, std::int64_t along_y, std::int64_t along_z) {
        const auto term = [](std::int64_t entry, Fixed component) {
            return wide::Product{wide::rounded_sum<fine_bits>(wide::Product{entry, 1}), component.raw()};
        };
        return Fixed::from_raw(
            wide::rounded_sum<fine_bits>(term(along_x, vector.x), term(along_y, vector.y), term(along_z, vector.z)));
    };
    return {row(w * w + x * x - y * y - z * z, 2 * (x * y - w * z), 2 * (x * z + w * y)),
            row(2 * (x * y + w * z), w * w - x * x + y * y - z * z, 2 * (y * z - w * x)),
            row(2 * (x * z - w * y), 2 * (y * z + w * x), w * w - x * x - y * y + z * z)};
}

// The way leads from `start` towards the part of `end` that is at right angles to it.
Quat slerp(Quat from, Quat to, Fixed share) {
    const FineQuat start = fine_direction(from);
    const FineQuat end = fine_direction(to);
    const std::int64_t along = fine_dot(start, end);
    const auto rest = [&](std::size_t at) {
        return end[at] - wide::rounded_sum<fine_bits>(wide::Product{along, start[at]});
    };
    const FineQuat aside = detail::direction_of<fine_bits>(rest(0), rest(1), rest(2), rest(3));
    const Fixed across = detail::length_of(Fixed::from_raw(rest(0)), Fixed::from_raw(rest(1)), Fixed::from_raw(rest(2)),
                                           Fixed::from_raw(rest(3)));

    // A quaternion and its negative are the same turn, and the way is shorter to the one on the same side.
    const Fixed angle = atan2(along < 0 ? -across : across, abs(Fixed::from_raw(along))) * clamp(share, 0_fx, 1_fx);
    const auto part = [&, cosine = cos(angle), sine = sin(angle)](std::size_t at) {
        return Fixed::from_raw(
            wide::rounded_sum<fine_bits>(wide::Product{start[at], cosine.raw()}, wide::Product{aside[at], sine.raw()}));
    };
    return {part(0), part(1), part(2), part(3)};
}

}  // namespace lockstow
