#include <lockstow/sim/core/fixed.hpp>

#include <algorithm>

namespace lockstow {
namespace {

bool take_minus_sign(std::string_view& text) {
    const bool negative = text.starts_with('-');
    if (negative || text.starts_with('+')) text.remove_prefix(1);
    return negative;
}

std::string_view take_digits(std::string_view& text) {
    const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
    text.remove_prefix(digits.size());
    return digits;
}

// A decimal's significant digits, and how many of them stand before the point.
struct DecimalDigits {
    bool negative = false;
    std::string digits;
    std::int64_t point = 0;

    std::uint64_t number(std::int64_t from, std::int64_t to) const {
        std::uint64_t result = 0;
        for (std::int64_t i = from; i < to; ++i) {
            const bool written = i >= 0 && i < static_cast<std::int64_t>(digits.size());
            result =
                result * 10 + (written ? static_cast<std::uint64_t>(digits[static_cast<std::size_t>(i)] - '0') : 0);
        }
        return result;
    }
};

std::optional<DecimalDigits> split_decimal(std::string_view text) {
    DecimalDigits decimal;
    decimal.negative = take_minus_sign(text);
    decimal.digits = take_digits(text);
    decimal.point = static_cast<std::int64_t>(decimal.digits.size());
    if (text.starts_with('.')) {
        text.remove_prefix(1);
        decimal.digits += take_digits(text);
    }
    if (decimal.digits.empty()) return std::nullopt;
    if (text.starts_with('e') || text.starts_with('E')) {
        text.remove_prefix(1);
        const bool shrinks = take_minus_sign(text);
        const std::string_view digits = take_digits(text);
        if (digits.empty()) return std::nullopt;
        std::int64_t exponent = 0;
        for (const char digit : digits) exponent = std::min(exponent * 10 + (digit - '0'), std::int64_t{1} << 56);
        decimal.point += shrinks ? -exponent : exponent;
    }
    if (!text.empty()) return std::nullopt;

    const std::size_t zeros = std::min(decimal.digits.find_first_not_of('0'), decimal.digits.size());
    decimal.digits.erase(0, zeros);
    decimal.point = decimal.digits.empty() ? 0 : decimal.point - static_cast<std::int64_t>(zeros);
    return decimal;
}

}  // namespace

std::optional<Fixed> parse_fixed(std::string_view text) {
    constexpr std::int64_t most_whole_digits = 15;
    constexpr std::uint64_t five_to_the_17th = 762'939'453'125;
    constexpr std::uint64_t largest_magnitude = std::uint64_t{1} << 63;

    const std::optional<DecimalDigits> decimal = split_decimal(text);
    if (!decimal || decimal->point > most_whole_digits) return std::nullopt;
    const std::uint64_t whole = decimal->number(0, decimal->point);
    if (whole > largest_magnitude >> Fixed::fraction_bits) return std::nullopt;

    // Rounding turns at multiples of 2^-17, which have 17 decimal places, so later digits cannot change the result.
    const std::uint64_t half_steps = decimal->number(decimal->point, decimal->point + 17) / five_to_the_17th;
    const std::uint64_t raw = (whole << Fixed::fraction_bits) + (half_steps + 1) / 2;
    if (raw > largest_magnitude - (decimal->negative ? 0 : 1)) return std::nullopt;
    return Fixed::from_magnitude(decimal->negative, raw);
}

std::string to_string(Fixed value) {
    const std::uint64_t raw = wide::magnitude(value.raw());
    std::string text = value.raw() < 0 ? "-" : "";
    text += std::to_string(raw >> Fixed::fraction_bits);
    const Fixed fraction = abs(value % Fixed::from_int(1));
    if (fraction == Fixed{}) return text;

    // Five places are finer than 2^-16, so the search ends there at the latest.
    for (std::int64_t scale = 10;; scale *= 10) {
        const std::int64_t places = (fraction * scale).round();
        if (Fixed::from_ratio(places, scale) == fraction) return text + '.' + std::to_string(scale + places).substr(1);
    }
}

}  // namespace lockstow
