#pragma once

// Hints for the few functions that every command runs through. None changes a result.

#ifdef __GNUC__
#define LOCKSTOW_INLINE inline __attribute__((always_inline))
#define LOCKSTOW_NOINLINE __attribute__((noinline))
/// Inlines all that the function calls.
#define LOCKSTOW_FLATTEN __attribute__((flatten))
#else
#define LOCKSTOW_INLINE inline
#define LOCKSTOW_NOINLINE
#define LOCKSTOW_FLATTEN
#endif
