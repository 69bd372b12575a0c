#pragma once

#include <lockstow/sim/core/bytes.hpp>
#include <lockstow/sim/core/fields.hpp>

#include <cereal/cereal.hpp>

// A value can be copied whole if saving it number by number would give the bytes that it has in memory: it has no
// padding, and its field list names every member in order. A field list is code, and may have branches, so it is run
// on each value with an archive that only compares addresses. Where it has no branches, the optimiser removes all that.

namespace lockstow::detail {

template <class T>
inline constexpr bool is_any_array = std::is_array_v<T> || is_std_array<T>;

template <class T>
inline constexpr bool is_plain_number = std::is_integral_v<T>;

template <class T>
const std::uint8_t* address_of(const T& value) {
    return reinterpret_cast<const std::uint8_t*>(std::addressof(value));
}

template <class Saver, class T>
bool can_copy_whole(const T& value);
template <class Saver, class T>
bool can_copy_all(const T* values, std::size_t count);

/// Its base is empty, and there so that calls find the functions of cereal's namespace, as they do for `Saver`.
template <class Saver>
struct AddressCheck : cereal::access {
    using is_loading = std::false_type;
    using is_saving = std::true_type;

    explicit AddressCheck(const std::uint8_t* first) : next(first) {}

    template <class... Fields>
    LOCKSTOW_INLINE AddressCheck& operator()(const Fields&... fields) {
        (see(fields), ...);
        return *this;
    }
    template <class Field>
    LOCKSTOW_INLINE AddressCheck& operator&(const Field& field) {
        return (*this)(field);
    }
    template <class Field>
    LOCKSTOW_INLINE AddressCheck& operator<<(const Field& field) {
        return (*this)(field);
    }

    template <class T>
    LOCKSTOW_INLINE void see(const T& value) {
        if constexpr (is_named_field<T>) {
            see(value.value);
        } else {
            in_order = in_order && address_of(value) == next && can_copy_whole<Saver>(value);
            if (in_order) next += sizeof value;
        }
    }

    const std::uint8_t* next;
    bool in_order = true;
};

/// Whether cereal would save a `T` with the one function that `Has` looks for, and that function takes any archive.
template <template <class, class> class Has, class T, class Saver>
inline constexpr bool saved_by = std::conjunction_v<Has<T, Saver>, Has<T, AddressCheck<Saver>>,
                                                    std::negation<cereal::traits::is_specialized<T, Saver>>>;

template <class Saver, class T>
LOCKSTOW_INLINE bool can_copy_whole([[maybe_unused]] const T& value) {
    namespace traits = cereal::traits;
    if constexpr (!std::has_unique_object_representations_v<T> || std::is_pointer_v<T>) {
        return false;
    } else if constexpr (is_plain_number<T>) {
        return true;
    } else if constexpr (is_any_array<T>) {
        return can_copy_all<Saver>(std::data(value), std::size(value));
    } else if constexpr (saved_by<traits::has_non_member_save_minimal, T, Saver>) {
        const auto saved = save_minimal(AddressCheck<Saver>(nullptr), value);
        if constexpr (is_plain_number<decltype(saved)> && sizeof saved == sizeof value) {
            return std::memcmp(&saved, address_of(value), sizeof saved) == 0;
        }
        return false;
    } else {
        AddressCheck<Saver> addresses(address_of(value));
        if constexpr (saved_by<traits::has_member_serialize, T, Saver>) {
            cereal::access::member_serialize(addresses, const_cast<T&>(value));
        } else if constexpr (saved_by<traits::has_non_member_serialize, T, Saver>) {
            serialize(addresses, const_cast<T&>(value));
        }
        return addresses.in_order && addresses.next == address_of(value) + sizeof value;
    }
}

/// The largest value that is tried as a copy on the stack.
inline constexpr std::size_t largest_tried_copy = 4096;

/// Whether `bytes` begin with `count` values that can be copied whole. Each is tried as a copy, since the bytes may not
/// be aligned, and since GCC then sees early enough that the loop does nothing.
template <class Saver, class T>
LOCKSTOW_FLATTEN bool holds_whole_values(ByteSpan bytes, std::size_t count) {
    if constexpr (!std::has_unique_object_representations_v<T> || sizeof(T) > largest_tried_copy) {
        return false;
    } else {
        if (count > bytes.size() / sizeof(T)) return false;
        bool all = true;
        for (std::size_t index = 0; index < count && !is_plain_number<T>; ++index) {
            alignas(T) std::array<std::uint8_t, sizeof(T)> copy;
            std::memcpy(copy.data(), bytes.data() + index * sizeof(T), sizeof(T));
            all &= can_copy_whole<Saver>(*reinterpret_cast<const T*>(copy.data()));
        }
        return all;
    }
}

template <class Saver, class T>
bool can_copy_all(const T* values, std::size_t count) {
    if constexpr (sizeof(T) > largest_tried_copy) {
        return std::all_of(values, values + count, [](const T& value) { return can_copy_whole<Saver>(value); });
    } else {
        return count == 0 || (can_copy_whole<Saver>(*values) &&
                              holds_whole_values<Saver, T>({address_of(*values), count * sizeof(T)}, count));
    }
}

}  // namespace lockstow::detail
