#pragma once

#include <lockstow/cli/main.hpp>

namespace duel {

/// Shows a recording in a window, with seeking, until the viewer quits.
lockstow::Status watch(const lockstow::cli::Call& call, const std::string& path);

}  // namespace duel
