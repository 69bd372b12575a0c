#pragma once

#include <lockstow/sim/core/detail/field_macros.hpp>
#include <lockstow/sim/core/fixed.hpp>
#include <lockstow/sim/core/ids.hpp>

#include <cereal/details/helpers.hpp>

#include <array>
#include <cstddef>
#include <type_traits>

/// `archive(LOCKSTOW_FIELDS(x, y))` is `archive(CEREAL_NVP(x), CEREAL_NVP(y))`, for up to 64 fields, without the
/// parts of cereal that need exceptions.
#define LOCKSTOW_FIELDS(...) LOCKSTOW_NAME_EACH(, __VA_ARGS__)
/// The same for the members of `object`.
#define LOCKSTOW_MEMBERS(object, ...) LOCKSTOW_NAME_EACH((object)., __VA_ARGS__)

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
