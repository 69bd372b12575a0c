#include <lockstow/sim/core/fixed.hpp>

namespace lockstow {

std::optional<Fixed> parse_fixed(std::string_view text) {
    const std::optional<std::int64_t> raw = detail::parse_decimal(text);
    return raw ? std::optional(Fixed::from_raw(*raw)) : std::nullopt;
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
