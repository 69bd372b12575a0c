#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>

namespace lockstow {

/// A broken rule of the API, or a bug in Lockstow. The strings live until the handler returns.
struct FailedAssertion {
    const char* message;  ///< the condition that was false, or what was done wrong
    const char* file;
    int line;
};
using AssertionHandler = void (*)(const FailedAssertion&);

/// Sets the function that hears of a failed assertion in any thread, to write a log or a crash report. Call it at
/// start-up. Null restores the default, which prints to standard error. The program aborts if the handler returns.
/// Gives the earlier handler.
AssertionHandler set_assertion_handler(AssertionHandler handler);

/// Calls the assertion handler, and aborts.
[[noreturn]] void assertion_failed(const char* message, const char* file, int line);

/// For programming errors, never for bad input. It stays on in release builds.
#define LOCKSTOW_ASSERT(condition) \
    ((condition) ? static_cast<void>(0) : ::lockstow::assertion_failed(#condition, __FILE__, __LINE__))

/// The kind of an `Error`, for a program to act on. Messages may be reworded in any release; codes keep their meaning.
enum class ErrorCode : std::uint8_t {
    other,                ///< the game's own code gave no code, or threw
    bad_argument,         ///< a setting or an argument is out of range, or contradicts another
    bad_text,             ///< content, a scenario or a command does not parse or does not make sense
    damaged,              ///< bytes are cut short, corrupt, or not of the expected format
    newer_format,         ///< a later release wrote it
    over_limit,           ///< it passes a limit in the manual's list
    not_found,            ///< there is no such file, folder or frame
    already_exists,       ///< a file is in the way
    io,                   ///< the system could not read or write
    wrong_game,           ///< another game made it
    other_rules_version,  ///< this game made it, under rules that may give other hashes
    unsupported,          ///< the game, the recording or this build lacks an optional part that is needed
    invalid_state,        ///< well-formed state that the game could not have reached, or cannot hold
    mismatch,             ///< running it again gave another result
    wrong_time,           ///< the call is not allowed in the present state
    network,              ///< a socket failed, or nobody answered
    refused,              ///< the host turned this peer away
    data_loss,            ///< going on would lose stored values
};

/// What went wrong, and where.
struct Error {
    std::string message;  ///< for people
    ErrorCode code = ErrorCode::other;

    /// The same error, as seen from a file or a part of one: "place: message".
    [[nodiscard]] Error in(const std::string& place) const { return {place + ": " + message, code}; }
    /// The same error, with `more` after its message.
    [[nodiscard]] Error followed_by(const std::string& more) const { return {message + more, code}; }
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
