#pragma once

#include <lockstow/sim/core/detail/components.hpp>

namespace lockstow {

inline constexpr Fixed pi = Fixed::from_raw(205'887);
inline constexpr Fixed half_pi = Fixed::from_raw(102'944);
inline constexpr Fixed two_pi = Fixed::from_raw(411'775);

/// `value` if it lies from `low` to `high`, and else the nearer of them; `low` if `high` is less.
constexpr Fixed clamp(Fixed value, Fixed low, Fixed high) {
    return value < low || high < low ? low : high < value ? high : value;
}

/// The value nearest to `from + (to - from) * share`. It is exactly `from` at 0 and `to` at 1, and goes on past both.
constexpr Fixed lerp(Fixed from, Fixed to, Fixed share) { return detail::between(from, to, share); }

/// The value nearest to the root; 0 for a negative number.
Fixed sqrt(Fixed value);

/// Less than 2^-16 from the true value, for every angle however large. `sin(-a)` is exactly `-sin(a)`.
Fixed sin(Fixed radians);
/// Less than 2^-16 from the true value, for every angle however large. `cos(-a)` is exactly `cos(a)`.
Fixed cos(Fixed radians);

/// The angle of the point (x, y), from `-pi` to `pi`, less than 2^-16 from the true one; 0 at the origin.
Fixed atan2(Fixed y, Fixed x);
/// From `-half_pi` to `half_pi`, less than 2^-16 from the true angle. A sine past 1 or -1 counts as that.
Fixed asin(Fixed sine);
/// From 0 to `pi`, less than 2^-16 from the true angle. A cosine past 1 or -1 counts as that.
Fixed acos(Fixed cosine);

/// e to the `power`, saturated. The error is at most half of 2^-16, plus 2^-52 of the result.
Fixed exp(Fixed power);
/// The natural logarithm, less than 2^-16 from the true one; `Fixed::min()` for 0 or less.
Fixed log(Fixed value);
/// `base` to the `power`, saturated. The error is at most half of 2^-16, plus (1 + |power|) times 2^-52 of the result.
/// Anything to the 0 is 1, and 0 to a negative power is `Fixed::max()`. A negative base needs a whole power, and else
/// gives 0.
Fixed pow(Fixed base, Fixed power);

}  // namespace lockstow
