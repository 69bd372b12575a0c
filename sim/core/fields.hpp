#pragma once

#include <lockstow/sim/core/fixed.hpp>
#include <lockstow/sim/core/ids.hpp>

#include <cereal/details/helpers.hpp>

#include <array>
#include <cstddef>
#include <type_traits>

/// `archive(LOCKSTOW_FIELDS(x, y))` is `archive(CEREAL_NVP(x), CEREAL_NVP(y))`, for up to 24 fields, without the
/// parts of cereal that need exceptions.
#define LOCKSTOW_FIELDS(...)                                                                                          \
    LOCKSTOW_EXPAND(LOCKSTOW_PICK(__VA_ARGS__, LOCKSTOW_24, LOCKSTOW_23, LOCKSTOW_22, LOCKSTOW_21, LOCKSTOW_20,       \
                                  LOCKSTOW_19, LOCKSTOW_18, LOCKSTOW_17, LOCKSTOW_16, LOCKSTOW_15, LOCKSTOW_14,       \
                                  LOCKSTOW_13, LOCKSTOW_12, LOCKSTOW_11, LOCKSTOW_10, LOCKSTOW_9, LOCKSTOW_8,         \
                                  LOCKSTOW_7, LOCKSTOW_6, LOCKSTOW_5, LOCKSTOW_4, LOCKSTOW_3, LOCKSTOW_2, LOCKSTOW_1, \
                                  none)(__VA_ARGS__))

// MSVC's traditional preprocessor passes __VA_ARGS__ on as one argument unless it is expanded again.
#define LOCKSTOW_EXPAND(x) x
#define LOCKSTOW_PICK(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, name, ...) name
#define LOCKSTOW_1(field) ::cereal::NameValuePair<decltype((field))>(#field, field)
#define LOCKSTOW_2(field, ...) LOCKSTOW_1(field), LOCKSTOW_EXPAND(LOCKSTOW_1(__VA_ARGS__))
#define LOCKSTOW_3(field, ...) LOCKSTOW_1(field), LOCKSTOW_EXPAND(LOCKSTOW_2(__VA_ARGS__))
#define LOCKSTOW_4(field, ...) LOCKSTOW_1(field), LOCKSTOW_EXPAND(LOCKSTOW_3(__VA_ARGS__))
#define LOCKSTOW_5(field, ...) LOCKSTOW_1(field), LOCKSTOW_EXPAND(LOCKSTOW_4(__VA_ARGS__))
#define LOCKSTOW_6(field, ...) LOCKSTOW_1(field), LOCKSTOW_EXPAND(LOCKSTOW_5(__VA_ARGS__))
#define LOCKSTOW_7(field, ...) LOCKSTOW_1(field), LOCKSTOW_EXPAND(LOCKSTOW_6(__VA_ARGS__))
#define LOCKSTOW_8(field, ...) LOCKSTOW_1(field), LOCKSTOW_EXPAND(LOCKSTOW_7(__VA_ARGS__))
#define LOCKSTOW_9(field, ...) LOCKSTOW_1(field), LOCKSTOW_EXPAND(LOCKSTOW_8(__VA_ARGS__))
#define LOCKSTOW_10(field, ...) LOCKSTOW_1(field), LOCKSTOW_EXPAND(LOCKSTOW_9(__VA_ARGS__))
#define LOCKSTOW_11(field, ...) LOCKSTOW_1(field), LOCKSTOW_EXPAND(LOCKSTOW_10(__VA_ARGS__))
#define LOCKSTOW_12(field, ...) LOCKSTOW_1(field), LOCKSTOW_EXPAND(LOCKSTOW_11(__VA_ARGS__))
#define LOCKSTOW_13(field, ...) LOCKSTOW_1(field), LOCKSTOW_EXPAND(LOCKSTOW_12(__VA_ARGS__))
#define LOCKSTOW_14(field, ...) LOCKSTOW_1(field), LOCKSTOW_EXPAND(LOCKSTOW_13(__VA_ARGS__))
#define LOCKSTOW_15(field, ...) LOCKSTOW_1(field), LOCKSTOW_EXPAND(LOCKSTOW_14(__VA_ARGS__))
#define LOCKSTOW_16(field, ...) LOCKSTOW_1(field), LOCKSTOW_EXPAND(LOCKSTOW_15(__VA_ARGS__))
#define LOCKSTOW_17(field, ...) LOCKSTOW_1(field), LOCKSTOW_EXPAND(LOCKSTOW_16(__VA_ARGS__))
#define LOCKSTOW_18(field, ...) LOCKSTOW_1(field), LOCKSTOW_EXPAND(LOCKSTOW_17(__VA_ARGS__))
#define LOCKSTOW_19(field, ...) LOCKSTOW_1(field), LOCKSTOW_EXPAND(LOCKSTOW_18(__VA_ARGS__))
#define LOCKSTOW_20(field, ...) LOCKSTOW_1(field), LOCKSTOW_EXPAND(LOCKSTOW_19(__VA_ARGS__))
#define LOCKSTOW_21(field, ...) LOCKSTOW_1(field), LOCKSTOW_EXPAND(LOCKSTOW_20(__VA_ARGS__))
#define LOCKSTOW_22(field, ...) LOCKSTOW_1(field), LOCKSTOW_EXPAND(LOCKSTOW_21(__VA_ARGS__))
#define LOCKSTOW_23(field, ...) LOCKSTOW_1(field), LOCKSTOW_EXPAND(LOCKSTOW_22(__VA_ARGS__))
#define LOCKSTOW_24(field, ...) LOCKSTOW_1(field), LOCKSTOW_EXPAND(LOCKSTOW_23(__VA_ARGS__))

/// A whole `serialize` member that lists these fields.
#define LOCKSTOW_SERIALIZE(...)                \
    template <class Archive>                   \
    void serialize(Archive& archive) {         \
        archive(LOCKSTOW_FIELDS(__VA_ARGS__)); \
    }

namespace lockstow {

/// An enum whose values run from 0, with an `enum_names(E)` function beside it that returns an array of their
/// names. Its values are checked when loaded and printed by name.
template <class E>
concept NamedEnum = std::is_enum_v<E> && requires(E value) {
    enum_names(value).size();
};

template <NamedEnum E>
constexpr std::string_view name_of(E value) {
    return enum_names(value)[static_cast<std::size_t>(value)];
}

namespace detail {

template <class T, template <class...> class Template>
inline constexpr bool is_instance = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool is_instance<Template<Arguments...>, Template> = true;

template <class T>
inline constexpr bool is_std_array = false;
template <class T, std::size_t Size>
inline constexpr bool is_std_array<std::array<T, Size>> = true;

template <class T>
inline constexpr bool is_named_field = is_instance<std::remove_cvref_t<T>, cereal::NameValuePair>;

}  // namespace detail

// To cereal's archives, a Fixed or an id is one number.

template <class Archive>
std::int64_t save_minimal(const Archive& /*archive*/, const Fixed& value) {
    return value.raw();
}
template <class Archive>
void load_minimal(const Archive& /*archive*/, Fixed& value, const std::int64_t& raw) {
    value = Fixed::from_raw(raw);
}
template <class Archive, Identifier T>
decltype(T::value) save_minimal(const Archive& /*archive*/, const T& id) {
    return id.value;
}
template <class Archive, Identifier T>
void load_minimal(const Archive& /*archive*/, T& id, const decltype(T::value)& value) {
    id.value = value;
}

}  // namespace lockstow
