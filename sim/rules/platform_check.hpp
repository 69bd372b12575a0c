#pragma once

#include <lockstow/sim/core/result.hpp>

namespace lockstow {

/// Whether this build, on this machine, gives the hashes that every other platform does: for fixed-point maths, random
/// streams, the store and a short run of the rules. Call it in a test, or at start-up on a new compiler or platform.
/// The error names each part that differs.
Status check_platform();

}  // namespace lockstow
