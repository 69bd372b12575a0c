#pragma once

#include <lockstow/net/detail/inputs/timeline.hpp>

namespace lockstow::net {

/// Leaves an older file alone until a frame has been confirmed, which for a peer that is refused, or a host whom nobody
/// joins, is never.
std::unique_ptr<Sink> deferred_file_sink(std::string path, const Timeline& timeline);

}  // namespace lockstow::net
