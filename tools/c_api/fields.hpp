#pragma once

#include "boundary.hpp"

#include <lockstow/sim/core/detail/objects/memory_object.hpp>

namespace lockstow::c_api {

/// The members that a program has described. `depth` counts the structs that they lie in.
std::vector<detail::Member> members_of(const LockstowField* fields, std::size_t count, bool floats_allowed,
                                       std::size_t depth = 0);

}  // namespace lockstow::c_api
