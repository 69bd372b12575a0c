#pragma once

// Unreal's assertions, which take one argument. Here any use of one fails to compile.
#define check(condition) static_assert(false)
#define verify(condition) static_assert(false)
#define ensure(condition) static_assert(false)

#ifdef _WIN32
#include <windows.h>
#else
// As windows.h has them.
#define near
#define far
#endif
