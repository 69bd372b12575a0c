#pragma once

#include <lockstow/sim/core/bytes.hpp>
#include <lockstow/sim/core/fields.hpp>

#include <limits>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <variant>

// The compact form of a field list, for commands, headers and messages. Fields follow each other without names.
// Single bytes stand as they are, wider integers as varints (zigzag when signed), and 64-bit ids, which are hashes,
// as eight bytes. Strings, vectors and maps start with their length; optionals and variants with a tag.

namespace lockstow {

/// Appends `value` to `out`.
template <class T>
void encode(ByteWriter& out, const T& value);

/// Fails the reader on a number, bool, enum, tag or length that is out of range. Memory grows only with the bytes
/// actually read.
template <class T>
void decode(ByteReader& in, T& value);

template <class T>
Bytes encoded(const T& value) {
    ByteWriter out;
    encode(out, value);
    return to_bytes(out.span());
}

/// Nothing, unless `bytes` are exactly one `T`.
template <class T>
std::optional<T> decoded(ByteSpan bytes) {
    ByteReader in(bytes);
    T value{};
    decode(in, value);
    if (!in.done()) return std::nullopt;
    return value;
}

namespace detail {

struct Encoder {
    ByteWriter& out;

    template <class... Fields>
    void operator()(Fields&&... fields) {
        (encode(out, fields), ...);
    }
};

struct Decoder {
    ByteReader& in;

    template <class... Fields>
    void operator()(Fields&&... fields) {
        (decode(in, fields), ...);
    }
};

template <class T>
LOCKSTOW_INLINE void decode_integer(ByteReader& in, T& value) {
    const std::uint64_t bits = in.varint();
    if (bits > std::numeric_limits<std::make_unsigned_t<T>>::max()) return in.fail();
    value = static_cast<T>(std::is_signed_v<T> ? (bits >> 1U) ^ (0 - (bits & 1U)) : bits);
}

/// An alternative that is already there is reused, with any memory that it owns.
template <std::size_t Index, class Variant>
auto& alternative_for_decoding(Variant& value) {
    if constexpr (!std::is_trivially_destructible_v<Variant>) {
        if (auto* const held = std::get_if<Index>(&value)) return *held;
    }
    return value.template emplace<Index>();
}

template <class Variant, std::size_t... Index>
void decode_variant(ByteReader& in, Variant& value, std::index_sequence<Index...> /*indexes*/) {
    const std::uint64_t tag = in.varint();
    if (!((tag == Index && (decode(in, alternative_for_decoding<Index>(value)), true)) || ...)) in.fail();
}

template <class Container>
void decode_container(ByteReader& in, Container& container) {
    container.clear();
    const std::uint64_t size = in.varint();
    if (size > in.rest().size()) return in.fail();
    for (std::uint64_t i = 0; i < size && in.ok(); ++i) {
        if constexpr (is_instance<Container, std::map>) {
            typename Container::key_type key{};
            decode(in, key);
            decode(in, container[std::move(key)]);
        } else {
            decode(in, container.emplace_back());
        }
    }
}

}  // namespace detail

template <class T>
void encode(ByteWriter& out, const T& value) {
    if constexpr (detail::is_named_field<T>) {
        encode(out, value.value);
    } else if constexpr (Identifier<T>) {
        sizeof(T) == 8 ? out.raw(value.value) : encode(out, value.value);
    } else if constexpr (std::is_same_v<T, Fixed>) {
        encode(out, value.raw());
    } else if constexpr (std::is_enum_v<T>) {
        encode(out, static_cast<std::underlying_type_t<T>>(value));
    } else if constexpr (std::is_integral_v<T> && sizeof(T) == 1) {
        out.raw(value);
    } else if constexpr (std::is_integral_v<T> && std::is_signed_v<T>) {
        out.varint((static_cast<std::uint64_t>(value) << 1U) ^ (value < 0 ? ~std::uint64_t{0} : 0));
    } else if constexpr (std::is_integral_v<T>) {
        out.varint(value);
    } else if constexpr (std::is_same_v<T, std::string>) {
        out.sized(lockstow::as_bytes(value));
    } else if constexpr (std::is_same_v<T, Bytes>) {
        out.sized(value);
    } else if constexpr (detail::is_std_array<T>) {
        for (const auto& element : value) encode(out, element);
    } else if constexpr (detail::is_instance<T, std::vector> || detail::is_instance<T, std::map>) {
        out.varint(value.size());
        for (const auto& element : value) encode(out, element);
    } else if constexpr (detail::is_instance<T, std::pair>) {
        encode(out, value.first);
        encode(out, value.second);
    } else if constexpr (detail::is_instance<T, std::optional>) {
        encode(out, value.has_value());
        if (value) encode(out, *value);
    } else if constexpr (detail::is_instance<T, std::variant>) {
        out.varint(value.index());
        std::visit([&](const auto& alternative) { encode(out, alternative); }, value);
    } else {
        detail::Encoder encoder{out};
        const_cast<T&>(value).serialize(encoder);
    }
}

template <class T>
void decode(ByteReader& in, T& value) {
    if constexpr (detail::is_named_field<T>) {
        decode(in, value.value);
    } else if constexpr (Identifier<T>) {
        sizeof(T) == 8 ? static_cast<void>(value.value = in.raw<decltype(T::value)>()) : decode(in, value.value);
    } else if constexpr (std::is_same_v<T, Fixed>) {
        std::int64_t raw = 0;
        decode(in, raw);
        value = Fixed::from_raw(raw);
    } else if constexpr (std::is_enum_v<T>) {
        static_assert(NamedEnum<T>, "give this enum an enum_names function, so that its values can be checked");
        std::underlying_type_t<T> number{};
        decode(in, number);
        if (static_cast<std::uint64_t>(number) >= enum_names(T{}).size()) return in.fail();
        value = static_cast<T>(number);
    } else if constexpr (std::is_same_v<T, bool>) {
        const auto byte = in.raw<std::uint8_t>();
        if (byte > 1) return in.fail();
        value = byte == 1;
    } else if constexpr (std::is_integral_v<T> && sizeof(T) == 1) {
        value = in.raw<T>();
    } else if constexpr (std::is_integral_v<T>) {
        detail::decode_integer(in, value);
    } else if constexpr (std::is_same_v<T, std::string>) {
        value = as_text(in.sized());
    } else if constexpr (std::is_same_v<T, Bytes>) {
        const ByteSpan bytes = in.sized();
        value.assign(bytes.begin(), bytes.end());
    } else if constexpr (detail::is_std_array<T>) {
        for (auto& element : value) decode(in, element);
    } else if constexpr (detail::is_instance<T, std::vector> || detail::is_instance<T, std::map>) {
        detail::decode_container(in, value);
    } else if constexpr (detail::is_instance<T, std::pair>) {
        decode(in, value.first);
        decode(in, value.second);
    } else if constexpr (detail::is_instance<T, std::optional>) {
        bool present = false;
        decode(in, present);
        value.reset();
        if (present) decode(in, value.emplace());
    } else if constexpr (detail::is_instance<T, std::variant>) {
        detail::decode_variant(in, value, std::make_index_sequence<std::variant_size_v<T>>{});
    } else {
        detail::Decoder decoder{in};
        value.serialize(decoder);
    }
}

}  // namespace lockstow
