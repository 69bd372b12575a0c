#pragma once

#include <lockstow/sim/core/fixed.hpp>

namespace lockstow {

inline constexpr Fixed pi = Fixed::from_raw(205'887);
inline constexpr Fixed half_pi = Fixed::from_raw(102'944);
inline constexpr Fixed two_pi = Fixed::from_raw(411'775);

/// The value nearest to the root; 0 for a negative number.
Fixed sqrt(Fixed value);

/// Less than 2^-16 from the true value, for every angle however large. `sin(-a)` is exactly `-sin(a)`.
Fixed sin(Fixed radians);
/// Less than 2^-16 from the true value, for every angle however large. `cos(-a)` is exactly `cos(a)`.
Fixed cos(Fixed radians);

/// The angle of the point (x, y), from `-pi` to `pi`, less than 2^-16 from the true one; 0 at the origin.
Fixed atan2(Fixed y, Fixed x);

}  // namespace lockstow
