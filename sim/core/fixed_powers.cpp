#include <lockstow/sim/core/fixed_math.hpp>

#include <utility>

// `exp`, `log` and `pow` all go through logarithms to base 2. A table gives the leading bits, and a short series the
// rest. The compiler fills the tables with the same series, so no platform's libm has a say.

namespace lockstow {
namespace {

/// A logarithm to base 2 has this many fraction bits, and so lies between -64 and 64.
constexpr int logarithm_bits = 57;
/// The tables split a factor of two in 2^6 steps.
constexpr int step_bits = 6;
constexpr std::size_t power_steps = 1U << step_bits;

constexpr std::uint64_t ln_2 = 0xb17217f7d1cf79ac;   // with 64 fraction bits
constexpr std::int64_t log2_e = 0x5c551d94ae0bf85e;  // with 62

/// The product of two numbers with 64 fraction bits.
constexpr std::uint64_t times_fraction(std::uint64_t a, std::uint64_t b) { return wide::multiply(a, b).high; }

/// e^x - 1 for x below ln 2, both with 64 fraction bits, by so many terms of its series.
template <std::uint64_t Terms, std::uint64_t Term = 1>
constexpr std::uint64_t exp_minus_one(std::uint64_t x) {
    if constexpr (Term == Terms) {
        return x / Term;
    } else {
        return x / Term + times_fraction(x / Term, exp_minus_one<Terms, Term + 1>(x));
    }
}

/// ln(top / bottom) for a ratio from 1 to below 2, with 64 fraction bits, by so many terms of the series of atanh.
template <std::uint64_t... Term>
constexpr std::uint64_t ln_of_ratio(std::uint64_t top, std::uint64_t bottom,
                                    std::integer_sequence<std::uint64_t, Term...> /*terms*/) {
    std::uint64_t odd_power = wide::divide({top - bottom, 0}, top + bottom);
    const std::uint64_t square = times_fraction(odd_power, odd_power);
    std::uint64_t sum = 0;
    ((sum += odd_power / (2 * Term + 1), odd_power = times_fraction(odd_power, square)), ...);
    return 2 * sum;
}

/// 2^(step / 64) - 1.
constexpr auto power_table = [] {
    std::array<std::uint64_t, power_steps> powers{};
    for (std::size_t step = 0; step < power_steps; ++step)
        powers[step] = exp_minus_one<20>(times_fraction(std::uint64_t{step} << (64 - step_bits), ln_2));
    return powers;
}();

/// ln(1 + step / 64).
constexpr auto logarithm_table = [] {
    std::array<std::uint64_t, power_steps> logarithms{};
    for (std::size_t step = 0; step < power_steps; ++step)
        logarithms[step] =
            ln_of_ratio(power_steps + step, power_steps, std::make_integer_sequence<std::uint64_t, 20>{});
    return logarithms;
}();

/// Of a raw value above 0.
std::int64_t log2_of(std::uint64_t raw) {
    const int zeros = std::countl_zero(raw);
    const std::uint64_t leading = raw << zeros >> 1;  // from 1 to 2, with 62 fraction bits
    const std::uint64_t step = leading >> (62 - step_bits);
    const std::uint64_t natural =
        logarithm_table[static_cast<std::size_t>(step) - power_steps] +
        ln_of_ratio(leading, step << (62 - step_bits), std::make_integer_sequence<std::uint64_t, 4>{});
    const auto fraction = static_cast<std::int64_t>((times_fraction(natural, log2_e) + 16) >> (62 - logarithm_bits));
    return (63 - zeros - Fixed::fraction_bits) * (std::int64_t{1} << logarithm_bits) + fraction;
}

/// The raw value of 2 to the `logarithm`, or the largest there is if it does not fit.
std::uint64_t two_to_the(std::int64_t logarithm) {
    const std::int64_t top_bit = (logarithm >> logarithm_bits) + Fixed::fraction_bits;
    if (top_bit > 62) return UINT64_MAX;
    if (top_bit < -1) return 0;
    const std::uint64_t fraction = static_cast<std::uint64_t>(logarithm) << (64 - logarithm_bits);
    const std::uint64_t coarse = power_table[static_cast<std::size_t>(fraction >> (64 - step_bits))];
    const std::uint64_t fine = exp_minus_one<7>(times_fraction(fraction << step_bits >> step_bits, ln_2));
    // (1 + coarse) (1 + fine), with 63 fraction bits.
    const std::uint64_t leading = (std::uint64_t{1} << 63) + ((coarse + fine + times_fraction(coarse, fine)) >> 1);
    const std::uint64_t halves = leading >> (62 - top_bit);
    return halves / 2 + halves % 2;
}

}  // namespace

Fixed exp(Fixed power) {
    const std::int64_t logarithm =
        wide::rounded_sum<Fixed::fraction_bits + 62 - logarithm_bits>(wide::Product{power.raw(), log2_e});
    return Fixed::from_magnitude(false, two_to_the(logarithm));
}

Fixed log(Fixed value) {
    if (value <= 0) return Fixed::min();
    const std::int64_t logarithm = log2_of(wide::magnitude(value.raw()));
    const std::int64_t natural = wide::saturated(logarithm < 0, times_fraction(wide::magnitude(logarithm), ln_2));
    return Fixed::from_raw(wide::rounded_sum<logarithm_bits - Fixed::fraction_bits>(wide::Product{natural, 1}));
}

Fixed pow(Fixed base, Fixed power) {
    if (power == 0) return 1_fx;
    if (base == 0) return power > 0 ? base : Fixed::max();
    if (base < 0 && power != power.floor()) return {};
    const std::int64_t logarithm =
        wide::rounded_sum<Fixed::fraction_bits>(wide::Product{log2_of(wide::magnitude(base.raw())), power.raw()});
    return Fixed::from_magnitude(base < 0 && power.floor() % 2 != 0, two_to_the(logarithm));
}

}  // namespace lockstow
