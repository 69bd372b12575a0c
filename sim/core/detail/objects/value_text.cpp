#include <lockstow/sim/core/detail/objects/layout.hpp>

#include <charconv>
#include <cmath>
#include <cstdio>
#include <cstdlib>

// The floats here are a game's own, in a struct for one build. They are only shown and migrated.

namespace lockstow::detail {

namespace {

template <class Float>
std::string float_text(ByteSpan bytes) {
    const auto value = ByteReader(bytes).raw<Float>();
    std::uint64_t bits = 0;
    std::memcpy(&bits, bytes.data(), sizeof value);
    if (std::isnan(value)) return "nan(0x" + hash_to_string(bits) + ")";
    // So many digits tell any two values apart.
    std::array<char, 32> text{};
    std::snprintf(text.data(), text.size(), "%.*g", std::numeric_limits<Float>::max_digits10,
                  static_cast<double>(value));
    return text.data();
}

std::optional<std::uint64_t> parse_float(const std::string& text, std::size_t size) {
    char* end = nullptr;
    const double wide = std::strtod(text.c_str(), &end);
    if (text.empty() || *end != '\0') return {};
    std::uint64_t bits = 0;
    if (size == sizeof wide) {
        std::memcpy(&bits, &wide, sizeof wide);
        return bits;
    }
    const float narrow = std::strtof(text.c_str(), nullptr);
    std::memcpy(&bits, &narrow, sizeof narrow);
    const bool exact = std::isnan(wide) || static_cast<double>(narrow) == wide ||
                       float_text<float>(bytes_of(bits).first(sizeof narrow)) == text;
    return exact ? std::optional(bits) : std::nullopt;
}

template <class Integer>
std::optional<Integer> parse_integer(const std::string& text) {
    Integer value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{} || end != text.data() + text.size()) return {};
    return value;
}

std::int64_t sign_extended(std::uint64_t bits, std::size_t size) {
    const std::uint64_t sign = std::uint64_t{1} << (size * 8 - 1);
    return static_cast<std::int64_t>(((bits & (sign - 1 + sign)) ^ sign) - sign);
}

}  // namespace

std::string value_text(ValueKind kind, ByteSpan bytes) {
    if (kind == ValueKind::text) return std::string(as_text(bytes));
    if (kind == ValueKind::length) return std::to_string(ByteReader(bytes).varint());
    if (kind == ValueKind::floating) return bytes.size() == 4 ? float_text<float>(bytes) : float_text<double>(bytes);
    if (kind == ValueKind::unnamed) {
        std::string text;
        for (const std::uint8_t byte : bytes) text.append(text.empty() ? "" : " ").append(hash_to_string(byte), 14);
        return text;
    }
    std::uint64_t bits = 0;
    std::memcpy(&bits, bytes.data(), bytes.size());
    if (kind == ValueKind::fixed) return to_string(Fixed::from_raw(static_cast<std::int64_t>(bits)));
    if (kind == ValueKind::signed_integer) return std::to_string(sign_extended(bits, bytes.size()));
    if (kind == ValueKind::boolean && bits <= 1) return bits == 1 ? "true" : "false";
    return std::to_string(bits);
}

std::optional<std::uint64_t> parse_value(const std::string& text, ValueKind kind, std::size_t size) {
    if (kind == ValueKind::floating) return parse_float(text, size);
    if (kind == ValueKind::boolean) {
        if (text != "true" && text != "false") return {};
        return text == "true" ? 1 : 0;
    }
    if (kind == ValueKind::fixed) {
        const auto value = parse_fixed(text);
        if (!value) return {};
        return value->raw();
    }
    if (kind == ValueKind::signed_integer) {
        const auto value = parse_integer<std::int64_t>(text);
        if (!value || sign_extended(static_cast<std::uint64_t>(*value), size) != *value) return {};
        return *value;
    }
    const auto value = parse_integer<std::uint64_t>(text);
    if (!value || (size < 8 && *value >> (size * 8) != 0)) return {};
    return value;
}

}  // namespace lockstow::detail
