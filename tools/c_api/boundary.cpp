#include "boundary.hpp"

#include <lockstow/sim/rules/platform_check.hpp>

#include <algorithm>
#include <atomic>
#include <new>

namespace lockstow::c_api {

namespace {

thread_local std::string error_text;
/// Apart from the text, so that running out of memory can be reported without any.
thread_local const char* last_error = "";
thread_local ErrorCode last_code = ErrorCode::other;

std::atomic<LockstowAssertionHandler> c_assertion_handler{nullptr};

void call_c_assertion_handler(const FailedAssertion& failed) {
    if (const LockstowAssertionHandler handler = c_assertion_handler.load())
        handler(failed.message, failed.file, failed.line);
}

LockstowStatus describe_exception() {
    try {
        throw;
    } catch (const Failure& failure) {
        return remember(failure.status, failure.error.message.c_str(), failure.error.code);
    } catch (const std::bad_alloc&) {
        throw;
    } catch (const std::exception& error) {
        return remember(LOCKSTOW_INTERNAL_ERROR, error.what());
    } catch (...) {
        return remember(LOCKSTOW_INTERNAL_ERROR, "a callback threw an exception");
    }
}

}  // namespace

LockstowStatus status_of(ErrorCode code) {
    switch (code) {
        case ErrorCode::bad_argument: return LOCKSTOW_BAD_ARGUMENT;
        case ErrorCode::bad_text:
        case ErrorCode::damaged:
        case ErrorCode::newer_format:
        case ErrorCode::over_limit:
        case ErrorCode::wrong_game:
        case ErrorCode::other_rules_version:
        case ErrorCode::data_loss:
        case ErrorCode::invalid_state: return LOCKSTOW_BAD_DATA;
        case ErrorCode::not_found:
        case ErrorCode::already_exists:
        case ErrorCode::io:
        case ErrorCode::network:
        case ErrorCode::refused: return LOCKSTOW_SYSTEM_ERROR;
        case ErrorCode::unsupported:
        case ErrorCode::wrong_time: return LOCKSTOW_WRONG_STATE;
        case ErrorCode::mismatch: return LOCKSTOW_MISMATCH;
        case ErrorCode::other: return LOCKSTOW_CALLBACK_FAILED;
    }
    return LOCKSTOW_INTERNAL_ERROR;
}

Error latest_error() { return {last_error, last_code}; }

LockstowStatus remember(LockstowStatus status, const char* message, ErrorCode code) {
    last_code = code;
    error_text = message;
    last_error = error_text.c_str();
    return status;
}

void fail(LockstowStatus status, std::string message) {
    throw Failure{status,
                  {std::move(message), status == LOCKSTOW_BAD_ARGUMENT ? ErrorCode::bad_argument : ErrorCode::other}};
}

void fail(LockstowStatus status, const char* message) { fail(status, std::string(message)); }

void fail(const Error& error, std::optional<LockstowStatus> every_error) {
    throw Failure{every_error.value_or(status_of(error.code)), error};
}

LockstowStatus status_of_exception() noexcept {
    try {
        return describe_exception();
    } catch (...) {
        last_error = "out of memory";
        last_code = ErrorCode::other;
        return LOCKSTOW_OUT_OF_MEMORY;
    }
}

ByteSpan span_of(const void* data, std::size_t size) {
    if (size == 0) return {};
    check_range("the size of some bytes", size, 0, PTRDIFF_MAX);
    return {static_cast<const std::uint8_t*>(not_null(data, "data")), size};
}

void fail_null(const char* name) { fail(LOCKSTOW_BAD_ARGUMENT, std::string(name) + " is null"); }

void fail_range(const char* name, std::uint64_t value, std::uint64_t low, std::uint64_t high) {
    fail(LOCKSTOW_BAD_ARGUMENT, std::string(name) + " is " + std::to_string(value) + ", and must be from " +
                                    std::to_string(low) + " to " + std::to_string(high));
}

std::size_t size_given(std::uint64_t struct_size, std::size_t first_size) {
    if (!is_size(struct_size)) return first_size;
    const std::uint64_t size = struct_size & UINT16_MAX;
    if (size < first_size || size % alignof(std::uint64_t) != 0)
        fail(LOCKSTOW_BAD_ARGUMENT, "struct_size is the size of another struct");
    return static_cast<std::size_t>(size);
}

void check_no_later_members(const void* given, std::size_t known_size, std::size_t size) {
    const ByteSpan later = span_of(given, size).subspan(std::min(known_size, size));
    if (std::all_of(later.begin(), later.end(), [](std::uint8_t byte) { return byte == 0; })) return;
    fail(LOCKSTOW_BAD_ARGUMENT, "the struct sets a member that Lockstow " LOCKSTOW_VERSION " does not have");
}

bool has_room(const void* buffer, std::size_t capacity, std::size_t needed, std::size_t* size, std::size_t extra) {
    LOCKSTOW_AT(size) = needed;
    if (buffer == nullptr && capacity == 0) return false;
    not_null(buffer, "the buffer");
    if (needed + extra <= capacity) return true;
    fail(LOCKSTOW_TOO_SMALL,
         "the capacity is " + std::to_string(capacity) + ", and the answer needs " + std::to_string(needed + extra));
}

void give_text(std::string_view answer, char* text, std::size_t capacity, std::size_t* size) {
    if (has_room(text, capacity, answer.size(), size, 1)) *std::copy(answer.begin(), answer.end(), text) = '\0';
}

void give_bytes(ByteSpan answer, void* buffer, std::size_t capacity, std::size_t* size) {
    if (!has_room(buffer, capacity, answer.size(), size)) return;
    std::copy(answer.begin(), answer.end(), static_cast<std::uint8_t*>(buffer));
}

}  // namespace lockstow::c_api

using namespace lockstow;
using namespace lockstow::c_api;

const char* lockstow_error() { return last_error; }

const char* lockstow_version() { return LOCKSTOW_VERSION; }

LockstowStatus lockstow_check_platform() {
    return guarded([] { require(check_platform()); });
}

LockstowAssertionHandler lockstow_set_assertion_handler(LockstowAssertionHandler handler) {
    const LockstowAssertionHandler earlier = c_assertion_handler.exchange(handler);
    set_assertion_handler(handler != nullptr ? call_c_assertion_handler : nullptr);
    return earlier;
}
