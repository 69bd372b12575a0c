#pragma once

#include <lockstow/lockstow.h>
#include <lockstow/sim/core/bytes.hpp>
#include <lockstow/sim/core/result.hpp>

#include <exception>

// Inside the C API a failed check throws, and `guarded` turns that into a status before it can reach C.

namespace lockstow::c_api {

struct Failure {
    LockstowStatus status;
    Error error;
};

/// The status that the C headers document for an error of this kind.
LockstowStatus status_of(ErrorCode code);
/// This thread's latest failure, for C++ code that has called through `guarded`.
Error latest_error();

[[noreturn]] void fail(LockstowStatus status, std::string message);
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

template <class T>
T* not_null(T* pointer, const char* name) {
    if (pointer == nullptr) fail(LOCKSTOW_BAD_ARGUMENT, std::string(name) + " is null");
    return pointer;
}
/// What an argument points at, or an error that names it.
#define LOCKSTOW_AT(argument) (*::lockstow::c_api::not_null(argument, #argument))
#define LOCKSTOW_TEXT(argument) std::string(::lockstow::c_api::not_null(argument, #argument))

ByteSpan span_of(const void* data, std::size_t size);
void check_range(const char* name, std::uint64_t value, std::uint64_t low, std::uint64_t high);

template <class Number>
Number in_range(const char* name, std::uint64_t value, Number low, Number high) {
    check_range(name, value, low, high);
    return static_cast<Number>(value);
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

/// Reports the size of an answer. False if the caller asked for no more than that.
bool has_room(const void* buffer, std::size_t capacity, std::size_t needed, std::size_t* size, std::size_t extra = 0);
void give_text(std::string_view answer, char* text, std::size_t capacity, std::size_t* size);
void give_bytes(ByteSpan answer, void* buffer, std::size_t capacity, std::size_t* size);

template <class Range, class T, class Convert>
void give_list(const Range& answer, T* buffer, std::size_t capacity, std::size_t* size, Convert convert) {
    std::size_t count = 0;
    for (auto element = answer.begin(); element != answer.end(); ++element) ++count;
    if (!has_room(buffer, capacity, count, size)) return;
    for (const auto& element : answer) *buffer++ = convert(element);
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
