#pragma once

// LOCKSTOW_THIS_BUILD is a string literal that names what decides the results of floating point in the file that uses
// it.

#if defined(__clang__)
#define LOCKSTOW_BUILD_COMPILER "clang " __clang_version__
#elif defined(__GNUC__)
#define LOCKSTOW_BUILD_COMPILER "GCC " __VERSION__
#else
#define LOCKSTOW_BUILD_QUOTE(text) #text
#define LOCKSTOW_BUILD_TEXT(macro) LOCKSTOW_BUILD_QUOTE(macro)
#define LOCKSTOW_BUILD_COMPILER "MSVC " LOCKSTOW_BUILD_TEXT(_MSC_FULL_VER)
#endif

#if defined(__x86_64__) || defined(_M_X64)
#define LOCKSTOW_BUILD_PROCESSOR "x86-64"
#elif defined(__aarch64__) || defined(_M_ARM64)
#define LOCKSTOW_BUILD_PROCESSOR "arm64"
#elif defined(__i386__) || defined(_M_IX86)
#define LOCKSTOW_BUILD_PROCESSOR "x86"
#elif defined(__wasm__)
#define LOCKSTOW_BUILD_PROCESSOR "wasm"
#else
#define LOCKSTOW_BUILD_PROCESSOR "another processor"
#endif

#if defined(_WIN32)
#define LOCKSTOW_BUILD_SYSTEM "Windows"
#elif defined(__APPLE__)
#define LOCKSTOW_BUILD_SYSTEM "Apple"
#elif defined(__linux__)
#define LOCKSTOW_BUILD_SYSTEM "Linux"
#else
#define LOCKSTOW_BUILD_SYSTEM "another system"
#endif

#if defined(__OPTIMIZE__) || (defined(_MSC_VER) && !defined(_DEBUG))
#define LOCKSTOW_BUILD_OPTIMISED ", optimised"
#else
#define LOCKSTOW_BUILD_OPTIMISED ""
#endif

#if defined(__FAST_MATH__) || defined(_M_FP_FAST)
#define LOCKSTOW_BUILD_FAST_MATH ", fast math"
#else
#define LOCKSTOW_BUILD_FAST_MATH ""
#endif

#if defined(__FMA__) || defined(__AVX2__)
#define LOCKSTOW_BUILD_FUSED ", fused multiply-add"
#else
#define LOCKSTOW_BUILD_FUSED ""
#endif

#define LOCKSTOW_BUILD_PLATFORM " for " LOCKSTOW_BUILD_SYSTEM " on " LOCKSTOW_BUILD_PROCESSOR
#define LOCKSTOW_BUILD_OPTIONS LOCKSTOW_BUILD_OPTIMISED LOCKSTOW_BUILD_FAST_MATH LOCKSTOW_BUILD_FUSED
#define LOCKSTOW_THIS_BUILD LOCKSTOW_BUILD_COMPILER LOCKSTOW_BUILD_PLATFORM LOCKSTOW_BUILD_OPTIONS
