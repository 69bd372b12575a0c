#pragma once

#include <lockstow/replay/bisect.hpp>

namespace lockstow::detail {

/// If `replay` is one side of a desync report, adds what its peer found to the notes.
void note_desync_report(Divergence& result, const Replay& replay);

/// The result where a build, named `build`, played `replay` as recorded. For a desync report that is `unproved`: the
/// build began from the report's start, which lacks whatever the game keeps outside its store.
Divergence no_divergence(const Replay& replay, std::string build);

}  // namespace lockstow::detail
