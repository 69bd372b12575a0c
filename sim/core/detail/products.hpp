#pragma once

#include <lockstow/sim/core/detail/inlining.hpp>
#include <lockstow/sim/core/detail/wide.hpp>

#include <array>
#include <concepts>

// Sums of products, which are worked out exactly and rounded once. Multiplying, `dot`, `cross` and `lerp` are all such.

namespace lockstow::wide {

/// `value`, or its negative. Signs come from the data and cannot be predicted, so there is no branch.
constexpr std::int64_t negate_if(bool negate, std::int64_t value) {
    const std::int64_t mask = -static_cast<std::int64_t>(negate);
    return (value ^ mask) - mask;
}

/// A magnitude with a sign, or the nearest value that 64 bits hold.
constexpr std::int64_t saturated(bool negative, std::uint64_t size) {
    if (size > INT64_MAX) return negative ? INT64_MIN : INT64_MAX;
    return negate_if(negative, static_cast<std::int64_t>(size));
}

struct Product {
    std::int64_t a = 0;
    std::int64_t b = 0;
    bool subtracted = false;
};

/// `rounded_sum` for operands of any size. They come one by one, so that the caller can keep them in registers.
template <int Shift, class... Products>
LOCKSTOW_NOINLINE constexpr std::int64_t wide_rounded_sum(decltype(Products::a)... a, decltype(Products::b)... b,
                                                          decltype(Products::subtracted)... subtracted) {
    // What is added, and what is subtracted. Either overflows only if all four products are the largest there is.
    static_assert(sizeof...(Products) <= 4);
    std::array<Uint128, 2> totals{};
    for (const Product& product : {Product{a, b, subtracted}...}) {
        const bool negative = ((product.a ^ product.b) < 0) != product.subtracted;
        Uint128& total = totals[negative ? 1 : 0];
        const Uint128 sum = total + multiply(magnitude(product.a), magnitude(product.b));
        if (sum < total) return saturated(negative, UINT64_MAX);
        total = sum;
    }
    const bool negative = totals[0] < totals[1];
    const Uint128 size = negative ? totals[1] - totals[0] : totals[0] - totals[1];
    const Uint128 biased = size + Uint128{0, std::uint64_t{1} << (Shift - 1)};
    return saturated(negative, biased.high >> Shift == 0 ? shift_right(biased, Shift) : UINT64_MAX);
}

/// The sum of the products over 2 to the `Shift`, to the nearest integer with halves away from zero, saturated.
template <int Shift, std::same_as<Product>... Products>
LOCKSTOW_INLINE constexpr std::int64_t rounded_sum(Products... products) {
#if defined(__SIZEOF_INT128__) && !defined(_MSC_VER)
    // Nearly all of a game's products fit in 64 bits.
    std::int64_t sum = 0;
    std::int64_t term = 0;
    const bool overflows =
        (... ||
         (__builtin_mul_overflow(products.a, products.b, &term) ||
          (products.subtracted ? __builtin_sub_overflow(sum, term, &sum) : __builtin_add_overflow(sum, term, &sum))));
    if (!overflows && !__builtin_add_overflow(sum, (std::int64_t{1} << (Shift - 1)) + (sum >> 63), &sum)) [[likely]] {
        return sum >> Shift;
    }
#endif
    return wide_rounded_sum<Shift, Products...>(products.a..., products.b..., products.subtracted...);
}

}  // namespace lockstow::wide
