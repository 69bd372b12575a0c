#pragma once

#include <lockstow/lockstow.h>
#include <lockstow/sim/core/bytes.hpp>
#include <lockstow/sim/core/fields.hpp>
#include <lockstow/sim/core/result.hpp>

#include <cstring>
#include <exception>

// Inside the C API a failed check throws, and `guarded` turns that into a status before it can reach C.

namespace lockstow::c_api {

struct Failure : std::exception {
    Failure(LockstowStatus given_status, Error given_error) : status(given_status), error(std::move(given_error)) {}
    [[nodiscard]] const char* what() const noexcept override { return error.message.c_str(); }

    LockstowStatus status;
    Error error;
};

/// The status that the C headers document for an error of this kind.
LockstowStatus status_of(ErrorCode code);
/// This thread's latest failure, for C++ code that has called through `guarded`.
Error latest_error();

[[noreturn]] void fail(LockstowStatus status, std::string message);
/// The same, with no string for the caller to make, which keeps a check small.
[[noreturn]] void fail(LockstowStatus status, const char* message);
/// For a failure that is an everyday answer, which throwing would make slow: keeps the message, and returns `status`.
LockstowStatus remember(LockstowStatus status, const char* message, ErrorCode code = ErrorCode::other);
/// Call it in a catch block: keeps the message for `lockstow_error`.
LockstowStatus status_of_exception() noexcept;

template <class Body>
LockstowStatus guarded(Body body) noexcept {
    try {
        if constexpr (std::is_void_v<decltype(body())>) {
            body();
            return LOCKSTOW_OK;
        } else {
            return body();
        }
    } catch (...) {
        return status_of_exception();
    }
}

[[noreturn]] void fail_null(const char* name);

template <class T>
T* not_null(T* pointer, const char* name) {
    if (pointer == nullptr) fail_null(name);
    return pointer;
}
/// What an argument points at, or an error that names it.
#define LOCKSTOW_AT(argument) (*::lockstow::c_api::not_null(argument, #argument))
#define LOCKSTOW_TEXT(argument) std::string(::lockstow::c_api::not_null(argument, #argument))

ByteSpan span_of(const void* data, std::size_t size);

[[noreturn]] void fail_range(const char* name, std::uint64_t value, std::uint64_t low, std::uint64_t high);
inline void check_range(const char* name, std::uint64_t value, std::uint64_t low, std::uint64_t high) {
    if (value < low || value > high) fail_range(name, value, low, high);
}

template <class Number>
Number in_range(const char* name, std::uint64_t value, Number low, Number high) {
    check_range(name, value, low, high);
    return static_cast<Number>(value);
}

template <NamedEnum E>
constexpr std::uint32_t last_of = static_cast<std::uint32_t>(enum_names(E{}).size() - 1);

template <NamedEnum E>
E enum_of(const char* name, std::uint32_t value) {
    return static_cast<E>(in_range<std::uint32_t>(name, value, 0, last_of<E>));
}

// `require` fails the call if there is an error. The status follows from the error's code, unless the call gives one
// status for `every_error`: `lockstow_verify` reports a missing file as bad data, for example.

[[noreturn]] void fail(const Error& error, std::optional<LockstowStatus> every_error = {});

inline void require(const Status& status, std::optional<LockstowStatus> every_error = {}) {
    if (!status) fail(status.error(), every_error);
}

template <class T>
T require(Result<T> result, std::optional<LockstowStatus> every_error = {}) {
    if (!result) fail(result.error(), every_error);
    return std::move(*result);
}

inline bool is_size(std::uint64_t struct_size) {
    return struct_size >> 16U == LOCKSTOW_SIZE_MARK >> 16U && struct_size != LOCKSTOW_SIZE_MARK;
}
/// The size that a `struct_size` gives, or else `first_size`, that of the members up to it.
std::size_t size_given(std::uint64_t struct_size, std::size_t first_size);
/// Fails the call unless a struct's members past those that this version knows are zero.
void check_no_later_members(const void* given, std::size_t known_size, std::size_t size);

/// How large the caller's struct is.
template <class T>
std::size_t callers_size(const T* given) {
    if constexpr (requires { given->struct_size; }) {
        return size_given(given->struct_size, offsetof(T, struct_size) + sizeof given->struct_size);
    } else {
        return sizeof(T);
    }
}

/// A copy of the caller's struct, with zero for any member that it lacks.
template <class T>
T read_struct(const T* given, const char* name) {
    const std::size_t size = callers_size(not_null(given, name));
    check_no_later_members(given, sizeof(T), size);
    T copy{};
    std::memcpy(&copy, given, std::min(size, sizeof(T)));
    return copy;
}
#define LOCKSTOW_READ(argument) ::lockstow::c_api::read_struct(argument, #argument)

/// Fills the caller's struct, with zero for any member that this version lacks. `first` says how large it is.
template <class T>
void fill_struct(void* into, const T* first, T value) {
    const std::size_t size = callers_size(first);
    // A program that gave no size gets none, since one left on its stack could later be taken for another struct's.
    if constexpr (requires { value.struct_size; })
        value.struct_size = is_size(first->struct_size) ? first->struct_size : 0;
    std::memcpy(into, &value, std::min(size, sizeof(T)));
    if (size > sizeof(T)) std::memset(static_cast<std::uint8_t*>(into) + sizeof(T), 0, size - sizeof(T));
}

template <class T>
void give_struct(const T& answer, T* into) {
    fill_struct(not_null(into, "the struct for the answer"), into, answer);
}

/// Reports the size of an answer. False if the caller asked for no more than that.
bool has_room(const void* buffer, std::size_t capacity, std::size_t needed, std::size_t* size, std::size_t extra = 0);
void give_text(std::string_view answer, char* text, std::size_t capacity, std::size_t* size);
void give_bytes(ByteSpan answer, void* buffer, std::size_t capacity, std::size_t* size);

template <class Range, class T, class Convert>
void give_list(const Range& answer, T* buffer, std::size_t capacity, std::size_t* size, Convert convert) {
    std::size_t count = 0;
    for (auto element = answer.begin(); element != answer.end(); ++element) ++count;
    if (!has_room(buffer, capacity, count, size) || count == 0) return;
    const std::size_t stride = callers_size(buffer);
    auto* into = reinterpret_cast<std::uint8_t*>(buffer);
    for (const auto& element : answer) fill_struct<T>(std::exchange(into, into + stride), buffer, convert(element));
}

/// Gives a variable another value until the end of the scope.
template <class T>
class Scoped {
public:
    Scoped(T& variable, T value) : variable_(variable), before_(std::exchange(variable, value)) {}
    ~Scoped() { variable_ = before_; }
    Scoped(const Scoped&) = delete;
    Scoped& operator=(const Scoped&) = delete;

private:
    T& variable_;
    T before_;
};

}  // namespace lockstow::c_api
