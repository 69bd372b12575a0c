#pragma once

#include <lockstow/sim/core/fixed.hpp>

#include <bit>
#include <tuple>

// What vectors and quaternions share, over any number of components up to four.

namespace lockstow::detail {

/// A product that `sum_of` adds, or subtracts.
constexpr wide::Product plus(Fixed a, Fixed b) { return {a.raw(), b.raw()}; }
constexpr wide::Product minus(Fixed a, Fixed b) { return {a.raw(), b.raw(), true}; }

/// Exact, then rounded and saturated once.
template <std::same_as<wide::Product>... Products>
LOCKSTOW_INLINE constexpr Fixed sum_of(Products... products) {
    return Fixed::from_raw(wide::rounded_sum<Fixed::fraction_bits>(products...));
}

constexpr Fixed between(Fixed from, Fixed to, Fixed share) {
    return sum_of(plus(to, share), minus(from, share), plus(from, 1_fx));
}

template <std::same_as<Fixed>... Components>
Fixed length_of(Components... components) {
    wide::Uint128 total;
    for (const std::uint64_t size : {wide::magnitude(components.raw())...}) {
        total = total + wide::multiply(size, size);
        if (total.high >> 62 != 0) return Fixed::max();
    }
    return Fixed::from_magnitude(false, wide::square_root(total));
}

/// Raw components scaled to a length of 1, with `Bits` fraction bits, at most 30. Zero stays zero.
template <int Bits, std::same_as<std::int64_t>... Components>
LOCKSTOW_INLINE std::array<std::int64_t, sizeof...(Components)> direction_of(Components... components) {
    const std::uint64_t bits = (... | wide::magnitude(components));
    if (bits == 0) return {};
    // At 31 bits the length is 15 bits finer than a `Fixed`, and its square still fits in 64.
    const int shift = std::countl_zero(bits);
    const auto scaled = [shift](std::int64_t component) { return wide::magnitude(component) << shift >> 33; };
    const std::uint64_t square = (... + (scaled(components) * scaled(components)));
    if constexpr (Bits <= Fixed::fraction_bits) {
        // Multiplying is quicker than dividing, and rounds the same way unless a result is very near a half.
        constexpr std::uint64_t unit = std::uint64_t{1} << (62 - Bits);
        constexpr std::uint64_t doubt = std::uint64_t{1} << 36;
        const std::uint64_t inverse = wide::inverse_root(square);
        const auto raised = [&](std::int64_t component) { return scaled(component) * inverse + unit / 2 + doubt; };
        if ((... && (raised(components) % unit >= 2 * doubt))) [[likely]] {
            return {wide::negate_if(components < 0, static_cast<std::int64_t>(raised(components) / unit))...};
        }
    }
    const std::uint64_t size = wide::square_root({0, square});
    return {wide::negate_if(components < 0,
                            static_cast<std::int64_t>(((scaled(components) << Bits) + size / 2) / size))...};
}

/// A `Vector` of length 1, or zero.
template <class Vector, std::same_as<Fixed>... Components>
LOCKSTOW_INLINE Vector normalized_as(Components... components) {
    return std::apply([](auto... raw) { return Vector{Fixed::from_raw(raw)...}; },
                      direction_of<Fixed::fraction_bits>(components.raw()...));
}

}  // namespace lockstow::detail
