#pragma once

#include <lockstow/sim/core/detail/decimal.hpp>

#include <compare>
#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace lockstow {

/// A signed number with 16 fraction bits in one 64-bit integer, which gives the same bits on every platform.
///
/// Every result is the value nearest to the exact one, with halves rounded away from zero. A result out of range
/// saturates to `min()` or `max()`. So does division by zero, by the dividend's sign; 0 / 0 is 0.
class Fixed {
public:
    static constexpr int fraction_bits = 16;
    static constexpr std::int64_t raw_one = std::int64_t{1} << fraction_bits;

    constexpr Fixed() = default;

    /// `raw` / 65536.
    static constexpr Fixed from_raw(std::int64_t raw) {
        Fixed result;
        result.raw_ = raw;
        return result;
    }
    static constexpr Fixed from_int(std::int64_t value) { return from_parts(value, 0); }
    /// `numerator` / `denominator`: the way to write a constant such as 0.3 without a float.
    static constexpr Fixed from_ratio(std::int64_t numerator, std::int64_t denominator) {
        return from_raw(numerator) / from_raw(denominator);
    }
    /// A sign and a raw magnitude, saturated.
    static constexpr Fixed from_magnitude(bool negative, std::uint64_t raw) {
        return from_raw(wide::saturated(negative, raw));
    }
    static constexpr Fixed max() { return from_raw(INT64_MAX); }
    static constexpr Fixed min() { return from_raw(INT64_MIN); }

    constexpr std::int64_t raw() const { return raw_; }
    constexpr std::int64_t floor() const { return raw_ >> fraction_bits; }
    constexpr std::int64_t ceil() const { return floor() + (raw_ % raw_one != 0 ? 1 : 0); }
    constexpr std::int64_t round() const { return (*this / from_int(raw_one)).raw_; }

    friend constexpr auto operator<=>(const Fixed&, const Fixed&) = default;
    friend constexpr bool operator==(const Fixed&, const Fixed&) = default;

    friend constexpr Fixed operator+(Fixed a, Fixed b) {
        const auto sum = static_cast<std::int64_t>(a.bits() + b.bits());
        return ((a.raw_ ^ sum) & (b.raw_ ^ sum)) < 0 ? a.limit() : from_raw(sum);
    }
    friend constexpr Fixed operator-(Fixed a, Fixed b) {
        const auto difference = static_cast<std::int64_t>(a.bits() - b.bits());
        return ((a.raw_ ^ b.raw_) & (a.raw_ ^ difference)) < 0 ? a.limit() : from_raw(difference);
    }
    friend constexpr Fixed operator-(Fixed a) { return Fixed{} - a; }
    friend constexpr Fixed operator*(Fixed a, Fixed b) {
        return from_raw(wide::rounded_sum<fraction_bits>(wide::Product{a.raw_, b.raw_}));
    }
    friend constexpr Fixed operator/(Fixed a, Fixed b) {
        if (a.raw_ == 0) return a;
        const wide::Uint128 dividend = wide::shift_left(a.magnitude(), fraction_bits);
        return from_magnitude((a.raw_ ^ b.raw_) < 0, wide::divide_rounded(dividend, b.magnitude()));
    }
    /// Exact, with the sign of `a`; 0 when `b` is 0.
    friend constexpr Fixed operator%(Fixed a, Fixed b) {
        return b.raw_ == 0 ? b : from_magnitude(a.raw_ < 0, a.magnitude() % b.magnitude());
    }

    // With an integer on either side. A float does not compile, where it would otherwise be cut to an integer.

    template <std::integral Integer>
    friend constexpr std::strong_ordering operator<=>(Fixed a, Integer b) {
        return a.floor() != bounded(b) ? a.floor() <=> bounded(b) : a.fraction() <=> 0;
    }
    template <std::integral Integer>
    friend constexpr bool operator==(Fixed a, Integer b) {
        return a.floor() == bounded(b) && a.fraction() == 0;
    }
    template <std::integral Integer>
    friend constexpr Fixed operator+(Fixed a, Integer b) {
        return from_parts(a.floor() + bounded(b), a.fraction());
    }
    template <std::integral Integer>
    friend constexpr Fixed operator+(Integer a, Fixed b) {
        return b + a;
    }
    template <std::integral Integer>
    friend constexpr Fixed operator-(Fixed a, Integer b) {
        return from_parts(a.floor() - bounded(b), a.fraction());
    }
    template <std::integral Integer>
    friend constexpr Fixed operator-(Integer a, Fixed b) {
        return from_parts(bounded(a) - b.ceil(), (raw_one - b.fraction()) % raw_one);
    }
    template <std::integral Integer>
    friend constexpr Fixed operator*(Fixed a, Integer count) {
        const wide::Uint128 product = wide::multiply(a.magnitude(), magnitude_of(count));
        return from_magnitude((a.raw_ < 0) == (count > 0), product.high == 0 ? product.low : UINT64_MAX);
    }
    template <std::integral Integer>
    friend constexpr Fixed operator*(Integer count, Fixed a) {
        return a * count;
    }
    template <std::integral Integer>
    friend constexpr Fixed operator/(Fixed a, Integer count) {
        if (count == 0) return a / Fixed{};
        return from_magnitude((a.raw_ < 0) == (count > 0),
                              wide::divide_rounded({0, a.magnitude()}, magnitude_of(count)));
    }

    constexpr Fixed& operator+=(Fixed other) { return *this = *this + other; }
    constexpr Fixed& operator-=(Fixed other) { return *this = *this - other; }
    template <std::integral Integer>
    constexpr Fixed& operator+=(Integer other) {
        return *this = *this + other;
    }
    template <std::integral Integer>
    constexpr Fixed& operator-=(Integer other) {
        return *this = *this - other;
    }
    constexpr Fixed& operator%=(Fixed other) { return *this = *this % other; }
    template <class Factor>
    constexpr Fixed& operator*=(Factor factor) {
        return *this = *this * factor;
    }
    template <class Divisor>
    constexpr Fixed& operator/=(Divisor divisor) {
        return *this = *this / divisor;
    }

private:
    template <std::integral Integer>
    static constexpr std::uint64_t magnitude_of(Integer value) {
        return value > 0 ? static_cast<std::uint64_t>(value) : 0 - static_cast<std::uint64_t>(value);
    }
    /// An integer far out of range is cut to one that is still out of range when any value is added to it.
    template <std::integral Integer>
    static constexpr std::int64_t bounded(Integer value) {
        constexpr std::uint64_t beyond = std::uint64_t{1} << 50;
        return magnitude_of(value) < beyond ? static_cast<std::int64_t>(value) : wide::saturated(!(value > 0), beyond);
    }
    static constexpr Fixed from_parts(std::int64_t whole, std::int64_t fraction) {
        return whole > max().floor() ? max() : whole < min().floor() ? min() : from_raw(whole * raw_one + fraction);
    }
    constexpr std::int64_t fraction() const { return raw_ & (raw_one - 1); }
    constexpr std::uint64_t bits() const { return static_cast<std::uint64_t>(raw_); }
    constexpr std::uint64_t magnitude() const { return wide::magnitude(raw_); }
    constexpr Fixed limit() const { return raw_ < 0 ? min() : max(); }

    std::int64_t raw_ = 0;
};

constexpr Fixed abs(Fixed value) { return value < Fixed{} ? -value : value; }

/// The value nearest to a decimal such as `12`, `-0.25`, `+.5` or `1.5e3`, however many digits it has. Nothing if the
/// text is anything else, spaces included, or the value is out of range.
std::optional<Fixed> parse_fixed(std::string_view text);

inline namespace literals {

/// `9.81_fx` is the value nearest to that decimal. The compiler reads the digits, and no float is made on the way.
template <char... Characters>
constexpr Fixed operator""_fx() {
    constexpr std::optional<std::int64_t> raw = [] {
        std::array<char, sizeof...(Characters)> digits{};
        std::size_t size = 0;
        for (const char character : {Characters...}) {
            if (character != '\'') digits[size++] = character;
        }
        return detail::parse_decimal({digits.data(), size});
    }();
    static_assert(raw.has_value(), "a _fx number is a decimal below 2^47");
    return Fixed::from_raw(*raw);
}

}  // namespace literals

/// The shortest decimal that `parse_fixed` turns back into `value`.
std::string to_string(Fixed value);

}  // namespace lockstow
