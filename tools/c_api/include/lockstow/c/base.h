#pragma once

// What holds for every call:
// - A call that can fail returns a LockstowStatus. Nothing is thrown, and a bad argument is an error.
// - Pointers that you pass are read during the call and not kept, except for callbacks and their contexts.
// - Text is UTF-8 and ends with a zero byte.
// - A list, text or bytes come back in your buffer. `*size` gets the number of elements in the whole answer, without
//   the zero that ends text. A null buffer with a capacity of 0 only asks for that number.
// - A handle belongs to one thread at a time. Content may be shared. One that has been freed, or is of another kind,
//   is LOCKSTOW_BAD_ARGUMENT.
// - A struct that ends in `struct_size` may gain members after it in a later version. See LOCKSTOW_SIZE_OF.

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(LOCKSTOW_BUILDING_C_API)
#define LOCKSTOW_VISIBLE __declspec(dllexport)
#elif defined(_WIN32)
#define LOCKSTOW_VISIBLE __declspec(dllimport)
#else
#define LOCKSTOW_VISIBLE __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
#define LOCKSTOW_API extern "C" LOCKSTOW_VISIBLE
#else
#define LOCKSTOW_API LOCKSTOW_VISIBLE
#endif

/// For an optional frame, slot, position or count that has no value.
#define LOCKSTOW_NONE UINT32_MAX
/// 1.0 as a LockstowFixed.
#define LOCKSTOW_FIXED_ONE INT64_C(65536)

/// For `struct_size`: says how large the struct was when your program was compiled, so that a library of another
/// version reads and writes no more. In a list, set it in the first element. Any other value, such as 0, stands for the
/// members up to `struct_size`. A program that uses this must set or zero the member in every struct that it passes.
#define LOCKSTOW_SIZE_OF(Type) (LOCKSTOW_SIZE_MARK + sizeof(Type))
#define LOCKSTOW_SIZE_MARK UINT64_C(0x4C53E5173A9D0000)

// NOLINTBEGIN(readability-identifier-naming)
typedef enum LockstowStatus {
    LOCKSTOW_OK = 0,
    LOCKSTOW_BAD_ARGUMENT = 1,  ///< null, or out of range
    LOCKSTOW_BAD_DATA = 2,      ///< content, a command, a snapshot or a key that is not valid
    LOCKSTOW_WRONG_STATE = 3,   ///< the call is not allowed now, or not for this game
    LOCKSTOW_NOT_FOUND = 4,
    LOCKSTOW_TOO_SMALL = 5,        ///< `*size` says how much room is needed
    LOCKSTOW_SYSTEM_ERROR = 6,     ///< a file or a socket
    LOCKSTOW_CALLBACK_FAILED = 7,  ///< `create` refused, `step` failed, or `load` refused what `save` wrote
    LOCKSTOW_MISMATCH = 8,         ///< a hash is not the expected one
    LOCKSTOW_OUT_OF_MEMORY = 9,    ///< after this one and the next, the handle can only be freed
    LOCKSTOW_INTERNAL_ERROR = 10
} LockstowStatus;
// NOLINTEND(readability-identifier-naming)

/// A number with 16 fraction bits.
typedef int64_t LockstowFixed;

typedef struct LockstowVec2 {
    LockstowFixed x, y;
} LockstowVec2;

/// Why this thread's last failed call failed. The text lasts until its next one fails.
LOCKSTOW_API const char* lockstow_error(void);
/// The release, as "MAJOR.MINOR.PATCH".
LOCKSTOW_API const char* lockstow_version(void);
/// Whether this build, on this machine, gives the hashes that every other platform does.
LOCKSTOW_API LockstowStatus lockstow_check_platform(void);

/// Hears of a failed assertion, which is a bug in Lockstow. The strings last until it returns.
typedef void (*LockstowAssertionHandler)(const char* message, const char* file, int line);
/// Sets the function that hears of a failed assertion in any thread, to write a log or a crash report. Call it at
/// start-up. The program aborts when the handler returns. Null restores the default, which prints to standard error.
/// Gives the earlier handler, or null for the default.
LOCKSTOW_API LockstowAssertionHandler lockstow_set_assertion_handler(LockstowAssertionHandler handler);
