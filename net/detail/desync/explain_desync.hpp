#pragma once

#include <lockstow/net/notices.hpp>

namespace lockstow {

/// One frame as two peers ran it.
struct DesyncEvidence {
    StateImage before;
    StoredFrame a;
    StoredFrame b;
};

/// Finds the fields and the cause. Unless `report_folder` is empty, it also writes the report there, under names that
/// hold the frame and `self`. The evidence may come from another machine.
Desync explain_desync(const Game& game, const MatchSetup& setup, DesyncEvidence evidence,
                      const std::string& report_folder, PeerId self);

}  // namespace lockstow
