#pragma once

#include <lockstow/sim/core/random.hpp>

#include <boost/test/unit_test.hpp>

#include <ostream>

namespace lockstow {

inline std::ostream& boost_test_print_type(std::ostream& out, Fixed value) { return out << to_string(value); }

/// Bits of any width, often next to a power of two, where carries and limits are.
inline std::uint64_t sample_bits(Random& random) {
    const std::uint64_t shift = random.below(64);
    if (random.chance(1, 4)) return (std::uint64_t{1} << shift) + random.below(5) - 2;
    return random.next() >> shift;
}

inline Fixed sample_fixed(Random& random) {
    const std::uint64_t bits = sample_bits(random);
    return Fixed::from_raw(static_cast<std::int64_t>(random.chance(1, 2) ? bits : 0 - bits));
}

inline Fixed decimal(std::string_view text) {
    const std::optional<Fixed> value = parse_fixed(text);
    BOOST_TEST_REQUIRE(value.has_value(), text << " should parse");
    return *value;
}

}  // namespace lockstow
