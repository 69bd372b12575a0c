#pragma once

#include <lockstow/net/detail/inputs/mesh.hpp>

namespace lockstow::net {

/// Whether this member and those that it has not excluded may decide the next roster.
bool has_quorum(const SessionContext& context, std::span<const Link> links);

}  // namespace lockstow::net
