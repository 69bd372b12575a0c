#pragma once

#include <lockstow/sim/core/store.hpp>

namespace lockstow::detail {

/// What Lockstow's own tools may do to a store, and a game may not.
class StoreAccess {
public:
    /// Turns the hashing of rows off for good, to measure what it costs. The hash means nothing afterwards.
    static void stop_hashing(Store& store);
};

}  // namespace lockstow::detail
