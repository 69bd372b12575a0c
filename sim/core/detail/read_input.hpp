#pragma once

#include <lockstow/sim/core/bytes.hpp>

#include <array>
#include <utility>

// Any byte may arrive from another machine, but a `bool` may only be 0 or 1. The bools of a struct are found by filling
// it twice, member by member, with values that differ only for a bool.

namespace lockstow::detail {

struct AnyMember {
    template <class T>
    requires(!std::is_aggregate_v<T>) operator T() const {
        if constexpr (std::is_same_v<T, bool>) {
            return for_bool;
        } else if constexpr (std::is_integral_v<T>) {
            return static_cast<T>(-1);
        } else {
            return T{};
        }
    }

    bool for_bool;
};

#ifdef __GNUC__
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-braces"
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
#pragma GCC diagnostic ignored "-Wconversion"
#endif

template <class T, std::size_t... Index>
auto filled(bool for_bool, std::index_sequence<Index...> /*members*/)
    -> decltype(T{AnyMember{(static_cast<void>(Index), for_bool)}...}) {
    return T{AnyMember{(static_cast<void>(Index), for_bool)}...};
}

#ifdef __GNUC__
#pragma GCC diagnostic pop
#endif

/// How many numbers a `T` holds, given that it is at least `Least` and below `Least + 2 * Step`.
template <class T, std::size_t Least = 0, std::size_t Step = std::bit_floor(sizeof(T) + 7)>
constexpr std::size_t count_members() {
    if constexpr (Step == 0) {
        return Least;
    } else if constexpr (requires { filled<T>(true, std::make_index_sequence<Least + Step>{}); }) {
        return count_members<T, Least + Step, Step / 2>();
    } else {
        return count_members<T, Least, Step / 2>();
    }
}

/// `sizeof(T)` bytes as a `T`, in which any byte but 0 is true for a `bool`.
template <class T>
T read_input(ByteSpan input) {
    std::array<std::uint8_t, sizeof(T)> bytes{};
    std::memcpy(bytes.data(), input.data(), sizeof(T));
    if constexpr (std::is_same_v<T, bool>) {
        return bytes[0] != 0;
    } else if constexpr (std::is_aggregate_v<T>) {
        constexpr auto members = std::make_index_sequence<count_members<T>()>{};
        const T with_false = filled<T>(false, members);
        const T with_true = filled<T>(true, members);
        for (std::size_t index = 0; index < sizeof(T); ++index) {
            if (bytes_of(with_false)[index] == 0 && bytes_of(with_true)[index] == 1 && bytes[index] != 0)
                bytes[index] = 1;
        }
    }
    return ByteReader(bytes).raw<T>();
}

}  // namespace lockstow::detail
