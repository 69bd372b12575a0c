#pragma once

#include <lockstow/sim/core/fields.hpp>
#include <lockstow/sim/core/fixed.hpp>

#include <concepts>
#include <cstdint>
#include <string_view>
#include <type_traits>

namespace lockstow {

/// A stream of random numbers that is plain state: keep it in a table row, and it is hashed, saved and rewound with
/// the rest. Any two values of the fields make a sound stream, with a period of 2^64. It is not for secrets.
struct Random {
    std::uint64_t key = 0;
    /// How many numbers `next` has given.
    std::uint64_t position = 0;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(LOCKSTOW_FIELDS(key, position));
    }

    friend constexpr bool operator==(const Random&, const Random&) = default;

    /// The stream of that name under that seed. Streams are independent: give each system its own, and a new draw in
    /// one changes nothing in the others.
    static Random stream(std::uint64_t seed, std::string_view name);

    /// 64 random bits.
    constexpr std::uint64_t next() {
        // The key enters twice, so that no stream is another one shifted.
        return mix(mix(key + ++position * 0x9e3779b97f4a7c15) ^ key);
    }

    /// From 0 to `count` - 1, each equally likely; 0 when `count` is 0.
    constexpr std::uint64_t below(std::uint64_t count) {
        // Lemire's method: the high half of the product is the result, and the low half shows the few draws that
        // would favour some results.
        wide::Uint128 scaled = wide::multiply(next(), count);
        while (scaled.low < count && scaled.low < (0 - count) % count) scaled = wide::multiply(next(), count);
        return scaled.high;
    }

    /// From `low` to `high`, both included, each equally likely; `low` when `high` is less.
    template <std::integral Integer>
    constexpr Integer between(Integer low, std::type_identity_t<Integer> high) {
        const auto start = static_cast<std::uint64_t>(low);  // NOLINT(bugprone-signed-char-misuse): it wraps back.
        const std::uint64_t span = high < low ? 0 : static_cast<std::uint64_t>(high) - start;
        return static_cast<Integer>(start + (span == UINT64_MAX ? next() : below(span + 1)));
    }
    constexpr Fixed between(Fixed low, Fixed high) { return Fixed::from_raw(between(low.raw(), high.raw())); }

    /// True `times` out of `out_of`.
    constexpr bool chance(std::uint64_t times, std::uint64_t out_of) { return below(out_of) < times; }
    /// Never true at 0 or less, always at 1 or more.
    constexpr bool chance(Fixed probability) {
        return between(Fixed{}, Fixed::from_raw(Fixed::raw_one - 1)) < probability;
    }

private:
    /// The finaliser of SplitMix64: a permutation in which each input bit reaches every output bit.
    static constexpr std::uint64_t mix(std::uint64_t bits) {
        bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
        bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
        return bits ^ (bits >> 31);
    }
};

}  // namespace lockstow
