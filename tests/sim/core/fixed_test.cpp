#include "number_samples.hpp"

#include <boost/multiprecision/cpp_int.hpp>

#include <algorithm>

BOOST_AUTO_TEST_SUITE(fixed_point)

using namespace lockstow;

constexpr Fixed step = Fixed::from_raw(1);
constexpr Fixed half = Fixed::from_ratio(1, 2);
constexpr Fixed zero;

template <class Factor>
concept Scales = requires(Fixed value, Factor factor) {
    value* factor;
};

static_assert(sizeof(Fixed) == 8 && std::is_trivially_copyable_v<Fixed>);
static_assert(Fixed::from_int(3) * half / Fixed::from_int(2) - half == Fixed::from_ratio(1, 4));
static_assert(Scales<int> && !Scales<double>);

BOOST_AUTO_TEST_CASE(halves_round_away_from_zero) {
    BOOST_TEST(step * half == step);
    BOOST_TEST(-step * half == -step);
    BOOST_TEST(step * (half - step) == zero);
    BOOST_TEST(step / Fixed::from_int(-2) == -step);
    BOOST_TEST(step / 3 == zero);
    BOOST_TEST(decimal("2.5").round() == 3);
    BOOST_TEST(decimal("-2.5").round() == -3);
    BOOST_TEST(decimal("-2.25").floor() == -3);
    BOOST_TEST(decimal("-2.25").ceil() == -2);
    BOOST_TEST(decimal("2").ceil() == 2);
}

BOOST_AUTO_TEST_CASE(overflow_saturates) {
    BOOST_TEST(Fixed::max() + step == Fixed::max());
    BOOST_TEST(Fixed::min() - step == Fixed::min());
    BOOST_TEST(-Fixed::min() == Fixed::max());
    BOOST_TEST(abs(Fixed::min()) == Fixed::max());
    BOOST_TEST(Fixed::min() * Fixed::min() == Fixed::max());
    BOOST_TEST(Fixed::min() / -1 == Fixed::max());
    BOOST_TEST(Fixed::from_int(INT64_MIN) == Fixed::min());
    BOOST_TEST(step * UINT64_MAX == Fixed::max());
    BOOST_TEST(Fixed::min() % -step == zero);
}

BOOST_AUTO_TEST_CASE(division_by_zero_is_defined) {
    BOOST_TEST(step / zero == Fixed::max());
    BOOST_TEST(-step / zero == Fixed::min());
    BOOST_TEST(step / 0 == Fixed::max());
    BOOST_TEST(zero / zero == zero);
    BOOST_TEST(step % zero == zero);
}

BOOST_AUTO_TEST_CASE(compound_assignment_matches_the_operators) {
    Fixed value = decimal("7");
    BOOST_TEST((value += half) == decimal("7.5"));
    BOOST_TEST((value *= -3) == decimal("-22.5"));
    BOOST_TEST((value /= half) == decimal("-45"));
    BOOST_TEST((value -= half) == decimal("-45.5"));
    BOOST_TEST((value %= decimal("4")) == decimal("-1.5"));
}

using Int128 = boost::multiprecision::int128_t;

Fixed nearest(const Int128& numerator, const Int128& denominator) {
    Int128 quotient = numerator / denominator;
    const Int128 twice_the_rest = numerator % denominator * 2;
    quotient += twice_the_rest / denominator;
    return Fixed::from_raw(static_cast<std::int64_t>(std::clamp<Int128>(quotient, INT64_MIN, INT64_MAX)));
}

BOOST_AUTO_TEST_CASE(operators_give_the_nearest_value_to_the_exact_result) {
    Random random = Random::stream(1, "operators");
    for (int i = 0; i < 50'000; ++i) {
        const Fixed a = sample_fixed(random);
        const Fixed b = sample_fixed(random);
        const Int128 exact = a.raw();
        BOOST_REQUIRE_EQUAL(a + b, nearest(exact + b.raw(), 1));
        BOOST_REQUIRE_EQUAL(a - b, nearest(exact - b.raw(), 1));
        BOOST_REQUIRE_EQUAL(a * b, nearest(exact * b.raw(), Fixed::raw_one));
        BOOST_REQUIRE_EQUAL(a * b.raw(), nearest(exact * b.raw(), 1));
        if (b == zero) continue;
        BOOST_REQUIRE_EQUAL(a / b, nearest(exact * Fixed::raw_one, b.raw()));
        BOOST_REQUIRE_EQUAL(a / b.raw(), nearest(exact, b.raw()));
        BOOST_REQUIRE_EQUAL(a % b, nearest(exact % b.raw(), 1));
    }
}

BOOST_AUTO_TEST_CASE(decimals_parse_exactly) {
    BOOST_TEST(decimal("0.1").raw() == 6554);
    BOOST_TEST(decimal("-0.1").raw() == -6554);
    BOOST_TEST(decimal("0.00000762939453125") == step);
    BOOST_TEST(decimal("0.00000762939453124999999999999999") == zero);
    BOOST_TEST(decimal("0.99999999") == Fixed::from_int(1));
    BOOST_TEST(decimal("-140737488355328") == Fixed::min());
    BOOST_TEST(decimal("140737488355327.99999") == Fixed::max());
    for (const char* text : {"+.5", "0.50", "5e-1", "0.005E+2", "00000000000000000000.5"})
        BOOST_TEST(decimal(text) == half);
    for (const char* text : {"-0", "0.", "0e99999999999999999999", "1e-99999999999999999999"})
        BOOST_TEST(decimal(text) == zero);
}

BOOST_AUTO_TEST_CASE(other_text_is_refused) {
    for (const char* text :
         {"", "-", ".", "1e", "e1", "1.2.3", "1,5", " 1", "1 ", "--1", "0x10", "nan", "inf", "1e15", "140737488355328",
          "140737488355327.999993", "-140737488355328.00001", "18446744073709551617", "1e99999999999999999999"}) {
        BOOST_TEST(!parse_fixed(text).has_value(), '"' << text << "\" should be refused");
    }
}

BOOST_AUTO_TEST_CASE(printing_is_shortest_and_parses_back) {
    for (const char* text : {"0", "-3", "0.1", "-0.05", "12.345", "0.00002", "-140737488355328"}) {
        BOOST_TEST(to_string(decimal(text)) == text);
    }
    for (int places = 1; places < 10'000; ++places) {
        std::string text = "7." + std::to_string(10'000 + places).substr(1);
        text.erase(text.find_last_not_of('0') + 1);
        BOOST_REQUIRE_EQUAL(to_string(decimal(text)), text);
    }
    Random random = Random::stream(1, "printing");
    for (std::int64_t fraction = 0; fraction < Fixed::raw_one; ++fraction) {
        const Fixed value = Fixed::from_raw(sample_fixed(random).floor() * Fixed::raw_one + fraction);
        BOOST_REQUIRE(parse_fixed(to_string(value)) == value);
    }
}

BOOST_AUTO_TEST_SUITE_END()
