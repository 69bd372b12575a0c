#include "number_samples.hpp"

#include <cmath>

BOOST_AUTO_TEST_SUITE(wide_integers)

using namespace lockstow;

BOOST_AUTO_TEST_CASE(portable_arithmetic_has_known_results) {
    static_assert(wide::portable::multiply(UINT64_MAX, UINT64_MAX) == wide::Uint128{UINT64_MAX - 1, 1});
    BOOST_TEST(wide::portable::divide({UINT64_MAX - 1, 1}, UINT64_MAX) == UINT64_MAX);
    BOOST_TEST(wide::portable::divide({1, 0}, 3) == 0x5555555555555555U);
}

BOOST_AUTO_TEST_CASE(portable_and_native_arithmetic_agree) {
    Random random = Random::stream(1, "wide");
    for (int i = 0; i < 50'000; ++i) {
        const std::uint64_t quotient = sample_bits(random);
        const std::uint64_t divisor = std::max<std::uint64_t>(sample_bits(random), 1);
        const wide::Uint128 product = wide::multiply(quotient, divisor);
        const wide::Uint128 dividend = product + wide::Uint128{0, sample_bits(random) % divisor};
        BOOST_REQUIRE(wide::portable::multiply(quotient, divisor) == product);
        BOOST_REQUIRE_EQUAL(wide::portable::divide(dividend, divisor), quotient);
        BOOST_REQUIRE_EQUAL(wide::divide(dividend, divisor), quotient);
    }
}

BOOST_AUTO_TEST_CASE(square_root_turns_exactly_halfway_between_roots) {
    Random random = Random::stream(1, "roots");
    for (std::uint64_t i = 0; i < 100'000; ++i) {
        const std::uint64_t root = i < 5'000 ? i : sample_bits(random) >> 1;
        const wide::Uint128 last = wide::multiply(root, root + 1);
        BOOST_REQUIRE_EQUAL(wide::square_root(wide::multiply(root, root)), root);
        BOOST_REQUIRE_EQUAL(wide::square_root(last - wide::Uint128{0, random.below(2 * root)}), root);
        BOOST_REQUIRE_EQUAL(wide::square_root(last), root);
        BOOST_REQUIRE_EQUAL(wide::square_root(last + wide::Uint128{0, 1}), root + 1);
    }
    BOOST_TEST(wide::square_root({0, UINT64_MAX}) == std::uint64_t{1} << 32);
    BOOST_TEST(wide::square_root({UINT64_MAX, UINT64_MAX}) == std::uint64_t{1} << 63);
}

BOOST_AUTO_TEST_CASE(the_inverse_root_is_within_its_bound) {
    Random random = Random::stream(1, "inverse roots");
    double worst = 0;
    for (std::uint64_t i = 0; i < 100'000; ++i) {
        // The first are at the ends of the table's steps.
        const std::uint64_t bits = i < 2048 ? (i / 2 << 54) - i % 2 : random.below(UINT64_MAX) >> (i % 4);
        const std::uint64_t value = std::max(bits, std::uint64_t{1} << 60);
        const double product = static_cast<double>(wide::inverse_root(value)) * std::sqrt(static_cast<double>(value));
        worst = std::max(worst, std::abs(std::ldexp(product, -62) - 1));
    }
    BOOST_TEST(worst < std::ldexp(1.0, -27));
}

BOOST_AUTO_TEST_SUITE_END()
