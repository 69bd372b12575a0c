#pragma once

#include <compare>
#include <cstdint>

/// The 128-bit intermediates of fixed-point arithmetic.
namespace lockstow::wide {

/// An unsigned 128-bit integer. Addition and subtraction wrap.
struct Uint128 {
    std::uint64_t high = 0;
    std::uint64_t low = 0;

    friend constexpr auto operator<=>(const Uint128&, const Uint128&) = default;

    friend constexpr Uint128 operator+(Uint128 a, Uint128 b) {
        const std::uint64_t sum = a.low + b.low;
        return {a.high + b.high + (sum < a.low ? 1U : 0U), sum};
    }
    friend constexpr Uint128 operator-(Uint128 a, Uint128 b) {
        return {a.high - b.high - (a.low < b.low ? 1U : 0U), a.low - b.low};
    }
};

/// `value` times 2 to the `bits`, which is from 1 to 63.
constexpr Uint128 shift_left(std::uint64_t value, int bits) { return {value >> (64 - bits), value << bits}; }

/// The low 64 bits of `value` divided by 2 to the `bits`, which is from 1 to 64.
constexpr std::uint64_t shift_right(Uint128 value, int bits) {
    return (value.high << (64 - bits)) | (value.low >> (bits - 1) >> 1);
}

constexpr std::uint64_t magnitude(std::int64_t value) {
    const auto mask = static_cast<std::uint64_t>(value >> 63);
    return (static_cast<std::uint64_t>(value) ^ mask) - mask;
}

/// What compilers without `__int128` use.
namespace portable {

constexpr Uint128 multiply(std::uint64_t a, std::uint64_t b) {
    constexpr std::uint64_t half = 0xffffffff;
    const std::uint64_t low = (a & half) * (b & half);
    const std::uint64_t first_cross = (a >> 32) * (b & half) + (low >> 32);
    const std::uint64_t second_cross = (a & half) * (b >> 32) + (first_cross & half);
    return {(a >> 32) * (b >> 32) + (first_cross >> 32) + (second_cross >> 32), a * b};
}

constexpr std::uint64_t divide(Uint128 dividend, std::uint64_t divisor) {
    // Long division by bits: the quotient moves into the low half as the dividend moves out of it.
    for (int bit = 0; bit < 64; ++bit) {
        const bool carry = (dividend.high >> 63) != 0;
        dividend = dividend + dividend;
        if (carry || dividend.high >= divisor) {
            dividend.high -= divisor;
            dividend.low |= 1;
        }
    }
    return dividend.low;
}

}  // namespace portable

/// The whole product.
constexpr Uint128 multiply(std::uint64_t a, std::uint64_t b) {
#ifdef __SIZEOF_INT128__
    const __uint128_t product = static_cast<__uint128_t>(a) * b;
    return {static_cast<std::uint64_t>(product >> 64), static_cast<std::uint64_t>(product)};
#else
    return portable::multiply(a, b);
#endif
}

/// The quotient, rounded down. It must fit: `dividend.high < divisor`.
constexpr std::uint64_t divide(Uint128 dividend, std::uint64_t divisor) {
    if (dividend.high == 0) return dividend.low / divisor;
        // clang-cl has the type, but does not link the routine that divides it.
#if defined(__SIZEOF_INT128__) && !defined(_MSC_VER)
    return static_cast<std::uint64_t>(((static_cast<__uint128_t>(dividend.high) << 64) | dividend.low) / divisor);
#else
    return portable::divide(dividend, divisor);
#endif
}

/// The nearest quotient, halves up; the largest value where it does not fit or the divisor is zero.
constexpr std::uint64_t divide_rounded(Uint128 dividend, std::uint64_t divisor) {
    const Uint128 biased = dividend + Uint128{0, divisor / 2};
    return biased.high >= divisor ? UINT64_MAX : divide(biased, divisor);
}

/// The integer nearest to the square root, or 2^63 if that is less.
std::uint64_t square_root(Uint128 value);
/// 2^62 over the square root of a value of at least 2^60, to within one part in 2^27.
std::uint64_t inverse_root(std::uint64_t value);

}  // namespace lockstow::wide
