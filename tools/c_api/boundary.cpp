#include "boundary.hpp"

#include <lockstow/sim/rules/platform_check.hpp>

#include <algorithm>
#include <new>

namespace lockstow::c_api {

namespace {

thread_local std::string error_text;
/// Apart from the text, so that running out of memory can be reported without any.
thread_local const char* last_error = "";

LockstowStatus describe_exception() {
    try {
        throw;
    } catch (const Failure& failure) {
        return remember(failure.status, failure.message.c_str());
    } catch (const std::bad_alloc&) {
        throw;
    } catch (const std::exception& error) {
        return remember(LOCKSTOW_INTERNAL_ERROR, error.what());
    } catch (...) {
        return remember(LOCKSTOW_INTERNAL_ERROR, "a callback threw an exception");
    }
}

}  // namespace

LockstowStatus remember(LockstowStatus status, const char* message) {
    error_text = message;
    last_error = error_text.c_str();
    return status;
}

void fail(LockstowStatus status, std::string message) { throw Failure{status, std::move(message)}; }

LockstowStatus status_of_exception() noexcept {
    try {
        return describe_exception();
    } catch (...) {
        last_error = "out of memory";
        return LOCKSTOW_OUT_OF_MEMORY;
    }
}

ByteSpan span_of(const void* data, std::size_t size) {
    if (size == 0) return {};
    check_range("the size of some bytes", size, 0, PTRDIFF_MAX);
    return {static_cast<const std::uint8_t*>(not_null(data, "data")), size};
}

void check_range(const char* name, std::uint64_t value, std::uint64_t low, std::uint64_t high) {
    if (value >= low && value <= high) return;
    fail(LOCKSTOW_BAD_ARGUMENT, std::string(name) + " is " + std::to_string(value) + ", and must be from " +
                                    std::to_string(low) + " to " + std::to_string(high));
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
    return guarded([] { require(check_platform(), LOCKSTOW_MISMATCH); });
}
