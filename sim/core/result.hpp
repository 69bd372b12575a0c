#pragma once

#include <optional>
#include <string>
#include <utility>

namespace lockstow {

/// Prints the broken condition and aborts.
[[noreturn]] void assertion_failed(const char* condition, const char* file, int line);

/// For programming errors, never for bad input. It stays on in release builds.
#define LOCKSTOW_ASSERT(condition) \
    ((condition) ? static_cast<void>(0) : ::lockstow::assertion_failed(#condition, __FILE__, __LINE__))

/// What is wrong with some bytes or text, and where.
struct Error {
    std::string message;

    /// The same error, as seen from a file or a part of one: "place: message".
    [[nodiscard]] Error in(const std::string& place) const { return {place + ": " + message}; }
};

/// A value, or the error that prevented it.
template <class T>
class [[nodiscard]] Result {
public:
    template <class Value = T>
    requires std::is_convertible_v<Value&&, T> Result(Value&& value)
        : value_(std::in_place, std::forward<Value>(value)) {}
    Result(Error error) : error_(std::move(error)) {}

    explicit operator bool() const { return value_.has_value(); }
    T& operator*() & { return *operator->(); }
    const T& operator*() const& { return *operator->(); }
    T&& operator*() && { return std::move(*operator->()); }
    T* operator->() {
        LOCKSTOW_ASSERT(value_.has_value());
        return &*value_;
    }
    const T* operator->() const {
        LOCKSTOW_ASSERT(value_.has_value());
        return &*value_;
    }
    [[nodiscard]] const Error& error() const { return error_; }

private:
    std::optional<T> value_;
    Error error_;
};

/// Success, which is the default, or an error.
class [[nodiscard]] Status {
public:
    Status() = default;
    Status(Error error) : error_(std::move(error)) {}

    explicit operator bool() const { return !error_.has_value(); }
    [[nodiscard]] const Error& error() const {
        LOCKSTOW_ASSERT(error_.has_value());
        return *error_;
    }

private:
    std::optional<Error> error_;
};

}  // namespace lockstow
