#include <lockstow/sim/core/fixed_math.hpp>
#include <lockstow/sim/core/vec2.hpp>

#include "precise.hpp"

#include <cmath>

BOOST_AUTO_TEST_SUITE(fixed_math)

using namespace lockstow;

double as_double(Fixed value) { return static_cast<double>(value.raw()) / Fixed::raw_one; }

/// In units of the last place.
double error(Fixed value, double truth) { return std::abs(as_double(value) - truth) * Fixed::raw_one; }

Vec2 vec(std::string_view x, std::string_view y) { return {decimal(x), decimal(y)}; }

BOOST_AUTO_TEST_CASE(sqrt_is_correctly_rounded) {
    double worst = 0;
    for (std::int64_t raw = 0; raw < 200'000; ++raw) {
        const Fixed value = Fixed::from_raw(raw);
        worst = std::max(worst, error(sqrt(value), std::sqrt(as_double(value))));
    }
    BOOST_TEST(worst <= 0.5);
    BOOST_TEST(sqrt(decimal("1e14")) == decimal("1e7"));
    BOOST_TEST(sqrt(Fixed::max()).raw() == 777'472'127'994);
    BOOST_TEST(sqrt(decimal("-4")) == Fixed{});
}

BOOST_AUTO_TEST_CASE(sin_and_cos_are_within_one_place_and_symmetric) {
    Random random = Random::stream(1, "angles");
    double worst = 0;
    bool symmetric = true;
    for (std::int64_t raw = 0; raw < two_pi.raw() + 50'000; ++raw) {
        const Fixed angle = raw <= two_pi.raw() ? Fixed::from_raw(raw) : sample_fixed(random) / 2048;
        worst = std::max(
            {worst, error(sin(angle), std::sin(as_double(angle))), error(cos(angle), std::cos(as_double(angle)))});
        symmetric = symmetric && sin(-angle) == -sin(angle) && cos(-angle) == cos(angle);
    }
    BOOST_TEST_MESSAGE("worst error " << worst);
    BOOST_TEST(worst < 1.0);
    BOOST_TEST(symmetric);
    BOOST_TEST(error(sin(Fixed::max()), -4251.28818 / 65536) < 1.0);
    BOOST_TEST(error(cos(Fixed::max()), -65397.96514 / 65536) < 1.0);
}

BOOST_AUTO_TEST_CASE(atan2_is_within_one_place_at_every_scale) {
    Random random = Random::stream(1, "slopes");
    double worst = 0;
    for (int i = 0; i < 200'000; ++i) {
        const Fixed x = sample_fixed(random);
        const Fixed y = i % 2 == 0 ? sample_fixed(random) : x * random.between(-pi, pi);
        worst = std::max(worst, error(atan2(y, x), std::atan2(as_double(y), as_double(x))));
    }
    BOOST_TEST_MESSAGE("worst error " << worst);
    BOOST_TEST(worst < 1.0);
}

BOOST_AUTO_TEST_CASE(right_angles_are_exact) {
    const Fixed one = Fixed::from_int(1);
    BOOST_TEST(sin(Fixed{}) == Fixed{});
    BOOST_TEST(cos(Fixed{}) == one);
    BOOST_TEST(sin(half_pi) == one);
    BOOST_TEST(cos(half_pi) == Fixed{});
    BOOST_TEST(sin(pi) == Fixed{});
    BOOST_TEST(cos(pi) == -one);
    BOOST_TEST(atan2(Fixed{}, Fixed{}) == Fixed{});
    BOOST_TEST(atan2(Fixed{}, -one) == pi);
    BOOST_TEST(atan2(Fixed::min(), Fixed{}) == -half_pi);
}

BOOST_AUTO_TEST_CASE(asin_and_acos_are_within_one_place_for_every_value) {
    double worst = 0;
    for (std::int64_t raw = -Fixed::raw_one; raw <= Fixed::raw_one; ++raw) {
        const Fixed value = Fixed::from_raw(raw);
        worst = std::max(
            {worst, error(asin(value), std::asin(as_double(value))), error(acos(value), std::acos(as_double(value)))});
    }
    BOOST_TEST(worst < 1.0);
    BOOST_TEST(asin(Fixed::max()) == half_pi);
    BOOST_TEST(acos(Fixed::min()) == pi);
    BOOST_TEST(acos(1_fx) == 0);
}

BOOST_AUTO_TEST_CASE(exp_log_and_pow_keep_to_their_stated_errors) {
    using test::Precise, test::precise;
    const Precise share = ldexp(Precise(1), -52);
    Random random = Random::stream(1, "powers");
    test::WorstError worst;
    test::WorstError logarithm;
    for (int round = 0; round < 400; ++round) {
        const Fixed x = random.between(-13_fx, 33_fx);
        const Precise grown = exp(precise(x));
        worst.note(exp(x), grown, grown * share);

        const Fixed base = std::max(round % 2 == 0 ? abs(sample_fixed(random)) : random.between(0.999_fx, 1.001_fx),
                                    Fixed::from_raw(1));
        const Precise natural = log(precise(base));
        logarithm.note(log(base), natural);

        // The power is chosen to give about e to the x, so that the result is neither zero nor out of range.
        const Fixed power = base == 1 ? x : x / log(base);
        const Precise raised = exp(natural * precise(power));
        worst.note(pow(base, power), raised, raised * share * (1 + precise(abs(power))));
    }
    BOOST_TEST(worst.places <= 0.5);
    BOOST_TEST(logarithm.places < 0.501);
}

BOOST_AUTO_TEST_CASE(powers_have_an_answer_for_every_operand) {
    BOOST_TEST(exp(0_fx) == 1);
    BOOST_TEST(exp(Fixed::max()) == Fixed::max());
    BOOST_TEST(exp(Fixed::min()) == 0);
    BOOST_TEST(log(1_fx) == 0);
    BOOST_TEST(log(0_fx) == Fixed::min());
    BOOST_TEST(log(-1_fx) == Fixed::min());
    BOOST_TEST(pow(10_fx, 9_fx) == 1'000'000'000);
    BOOST_TEST(pow(-3_fx, 3_fx) == -27);
    BOOST_TEST(pow(-2_fx, -2_fx) == 0.25_fx);
    BOOST_TEST(pow(-2_fx, 0.5_fx) == 0);
    BOOST_TEST(pow(-2_fx, 47_fx) == Fixed::min());
    BOOST_TEST(pow(2_fx, 47_fx) == Fixed::max());
    BOOST_TEST(pow(1_fx, Fixed::max()) == 1);
    BOOST_TEST(pow(Fixed::max(), Fixed::min()) == 0);
    BOOST_TEST(pow(0_fx, 0_fx) == 1);
    BOOST_TEST(pow(0_fx, 2_fx) == 0);
    BOOST_TEST(pow(0_fx, -2_fx) == Fixed::max());
}

BOOST_AUTO_TEST_CASE(lerp_meets_both_ends_and_clamp_keeps_within_them) {
    static_assert(lerp(Fixed::min(), Fixed::max(), 0_fx) == Fixed::min());
    static_assert(lerp(Fixed::min(), Fixed::max(), 1_fx) == Fixed::max());
    BOOST_TEST(lerp(2_fx, 4_fx, 1.5_fx) == 5);
    BOOST_CHECK(lerp(vec("0", "8"), vec("4", "0"), 0.25_fx) == vec("1", "6"));
    BOOST_TEST(clamp(-1_fx, 0_fx, 2_fx) == 0);
    BOOST_TEST(clamp(1_fx, 0_fx, 2_fx) == 1);
    BOOST_TEST(clamp(3_fx, 0_fx, 2_fx) == 2);
    BOOST_TEST(clamp(3_fx, 2_fx, 0_fx) == 2);
}

BOOST_AUTO_TEST_CASE(integers_add_and_compare_exactly) {
    using test::Precise, test::precise;
    Random random = Random::stream(1, "integers");
    test::WorstError worst;
    const auto try_with = [&](Fixed a, auto whole) {
        worst.note(a + whole, precise(a) + whole);
        worst.note(a - whole, precise(a) - whole);
        worst.note(whole - a, whole - precise(a));
        BOOST_TEST_REQUIRE(((a < whole) == (precise(a) < whole) && (whole < a) == (whole < precise(a)) &&
                            (a == whole) == (precise(a) == whole) && whole + a == a + whole));
    };
    for (int round = 0; round < 1000; ++round) {
        const Fixed a = sample_fixed(random);
        try_with(a, sample_fixed(random).raw());
        try_with(a, sample_bits(random));
        try_with(a, a.floor());
    }
    try_with(Fixed::min(), std::int64_t{1} << 47);
    BOOST_TEST(worst.places == 0);
    Fixed health = 10_fx;
    BOOST_TEST(((health += 5) -= 2U) == 13);
}

BOOST_AUTO_TEST_CASE(a_literal_is_read_while_compiling) {
    static_assert((0.3_fx).raw() == 19'661 && -2.5_fx == Fixed::from_ratio(-5, 2));
    static_assert(1'000_fx == 1000 && 1.5e3_fx == 1500 && .25_fx * 4 == 1);
    // No `double` holds this number.
    BOOST_TEST(140737488355327.99998_fx == Fixed::max());
}

BOOST_AUTO_TEST_CASE(vector_arithmetic_is_by_component) {
    Vec2 point = vec("1", "-2");
    BOOST_CHECK((point += vec("0.5", "1")) == vec("1.5", "-1"));
    BOOST_CHECK((point *= decimal("4")) == vec("6", "-4"));
    BOOST_CHECK((point -= vec("1", "1")) == vec("5", "-5"));
    BOOST_CHECK((point /= decimal("2")) == -vec("-2.5", "2.5"));
}

BOOST_AUTO_TEST_CASE(vector_measures_do_not_overflow_or_round_on_the_way) {
    BOOST_TEST(length(vec("3e13", "-4e13")) == decimal("5e13"));
    BOOST_TEST(length({Fixed::from_raw(3), Fixed::from_raw(4)}).raw() == 5);
    BOOST_TEST(length(vec("1", "1")).raw() == 92'682);
    BOOST_TEST(length({Fixed::min(), Fixed::min()}) == Fixed::max());
    BOOST_TEST(distance(vec("-1e13", "1"), vec("2e13", "40000000000001")) == decimal("5e13"));
    BOOST_TEST(distance({Fixed::min(), {}}, {Fixed::max(), {}}) == Fixed::max());
    BOOST_TEST(dot(vec("1e13", "1e13"), vec("1e13", "-9999999999999")) == decimal("1e13"));
    BOOST_TEST(dot({Fixed::from_raw(1), Fixed::from_raw(1)}, vec("0.25", "0.25")).raw() == 1);
    BOOST_TEST(dot({Fixed::min(), Fixed::min()}, {Fixed::max(), Fixed::max()}) == Fixed::min());
    BOOST_TEST(cross(vec("2", "1"), vec("1", "3")) == decimal("5"));
    BOOST_TEST(cross(vec("1", "3"), vec("2", "1")) == decimal("-5"));
}

BOOST_AUTO_TEST_CASE(normalizing_is_accurate_at_every_scale) {
    BOOST_CHECK(normalized({}) == Vec2{});
    Random random = Random::stream(1, "directions");
    double worst = 0;
    for (int i = 0; i < 50'000; ++i) {
        const Vec2 vector{sample_fixed(random), sample_fixed(random)};
        if (vector == Vec2{}) continue;
        const double size = std::hypot(as_double(vector.x), as_double(vector.y));
        const Vec2 unit = normalized(vector);
        worst = std::max({worst, error(unit.x, as_double(vector.x) / size), error(unit.y, as_double(vector.y) / size)});
    }
    BOOST_TEST(worst < 0.501);
}

BOOST_AUTO_TEST_CASE(normalizing_rounds_as_a_division_does_even_beside_a_half) {
    Random random = Random::stream(1, "halves");
    for (int i = 0; i < 50'000; ++i) {
        // Components of 31 bits are not scaled. The share of `y` in the length is aimed at a half of the last bit.
        const auto x = static_cast<std::uint64_t>(random.between(1U << 30U, (1U << 31U) - 1));
        const double share = (static_cast<double>(random.below(46'000)) + 0.5) / Fixed::raw_one;
        const auto y = static_cast<std::uint64_t>(static_cast<double>(x) * share / std::sqrt(1 - share * share)) +
                       random.below(128) - 64;
        const std::uint64_t size = wide::square_root({0, x * x + y * y});
        const auto raw = [](std::uint64_t value) { return Fixed::from_raw(static_cast<std::int64_t>(value)); };
        const Vec2 divided{raw(((x << 16U) + size / 2) / size), raw(((y << 16U) + size / 2) / size)};
        BOOST_REQUIRE(normalized({raw(x), raw(y)}) == divided);
    }
}

// Stored replays depend on every one of these bits, on every platform.
BOOST_AUTO_TEST_CASE(results_are_pinned) {
    Random random = Random::stream(1, "pinned");
    Random digest;
    for (int i = 0; i < 20'000; ++i) {
        const Fixed a = sample_fixed(random);
        const Fixed b = sample_fixed(random);
        for (const Fixed result : {a + b, a - b, a * b, a / b, a % b, sqrt(a), sin(a), cos(a), atan2(a, b),
                                   length({a, b}), dot({a, b}, {b, -b}), normalized({a, b}).x, random.between(a, b)}) {
            digest.key = digest.next() ^ static_cast<std::uint64_t>(result.raw());
        }
    }
    BOOST_TEST(digest.key == 4084634852744732609U);
}

BOOST_AUTO_TEST_SUITE_END()
