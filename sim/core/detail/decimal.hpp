#pragma once

#include <lockstow/sim/core/detail/products.hpp>

#include <optional>
#include <string_view>

// Reads a decimal into 16 fraction bits, while compiling as well as at run time.

namespace lockstow::detail {

constexpr bool take_minus_sign(std::string_view& text) {
    const bool negative = text.starts_with('-');
    if (negative || text.starts_with('+')) text.remove_prefix(1);
    return negative;
}

constexpr std::string_view take_digits(std::string_view& text) {
    std::size_t count = 0;
    while (count < text.size() && text[count] >= '0' && text[count] <= '9') ++count;
    const std::string_view digits = text.substr(0, count);
    text.remove_prefix(count);
    return digits;
}

/// The digits of `whole` and then of `fraction`, of which `point` stand before the point once the exponent is applied.
struct DecimalDigits {
    bool negative = false;
    std::string_view whole;
    std::string_view fraction;
    std::int64_t point = 0;

    [[nodiscard]] constexpr std::int64_t size() const {
        return static_cast<std::int64_t>(whole.size() + fraction.size());
    }
    /// 0 outside the written ones.
    [[nodiscard]] constexpr std::uint64_t digit(std::int64_t place) const {
        if (place < 0 || place >= size()) return 0;
        const auto at = static_cast<std::size_t>(place);
        return static_cast<std::uint64_t>((at < whole.size() ? whole[at] : fraction[at - whole.size()]) - '0');
    }
    [[nodiscard]] constexpr std::uint64_t number(std::int64_t from, std::int64_t to) const {
        std::uint64_t result = 0;
        for (std::int64_t place = from; place < to; ++place) result = result * 10 + digit(place);
        return result;
    }
};

constexpr std::optional<DecimalDigits> split_decimal(std::string_view text) {
    DecimalDigits decimal;
    decimal.negative = take_minus_sign(text);
    decimal.whole = take_digits(text);
    decimal.point = decimal.size();
    if (text.starts_with('.')) {
        text.remove_prefix(1);
        decimal.fraction = take_digits(text);
    }
    if (decimal.size() == 0) return std::nullopt;
    if (text.starts_with('e') || text.starts_with('E')) {
        text.remove_prefix(1);
        const bool shrinks = take_minus_sign(text);
        const std::string_view digits = take_digits(text);
        if (digits.empty()) return std::nullopt;
        constexpr std::int64_t far_out_of_range = std::int64_t{1} << 56;
        std::int64_t exponent = 0;
        for (const char digit : digits)
            exponent = exponent < far_out_of_range ? exponent * 10 + (digit - '0') : exponent;
        decimal.point += shrinks ? -exponent : exponent;
    }
    if (!text.empty()) return std::nullopt;
    return decimal;
}

/// The nearest number of 65,536ths. Nothing if the text is no decimal, or the value is out of range.
constexpr std::optional<std::int64_t> parse_decimal(std::string_view text) {
    constexpr std::int64_t most_whole_digits = 15;
    constexpr std::uint64_t five_to_the_17th = 762'939'453'125;
    constexpr std::uint64_t largest_magnitude = std::uint64_t{1} << 63;

    const std::optional<DecimalDigits> decimal = split_decimal(text);
    if (!decimal) return std::nullopt;
    std::int64_t first = 0;
    while (first < decimal->size() && decimal->digit(first) == 0) ++first;
    if (first == decimal->size()) return 0;
    if (decimal->point - first > most_whole_digits) return std::nullopt;
    const std::uint64_t whole = decimal->number(first, decimal->point);
    if (whole > largest_magnitude >> 16) return std::nullopt;

    // Rounding turns at multiples of 2^-17, which have 17 decimal places, so later digits cannot change the result.
    const std::uint64_t half_steps = decimal->number(decimal->point, decimal->point + 17) / five_to_the_17th;
    const std::uint64_t raw = (whole << 16) + (half_steps + 1) / 2;
    if (raw > largest_magnitude - (decimal->negative ? 0 : 1)) return std::nullopt;
    return wide::saturated(decimal->negative, raw);
}

}  // namespace lockstow::detail
