#pragma once

#include <lockstow/net/detail/desync/evidence.hpp>

namespace lockstow {

/// One frame as two peers ran it.
struct DesyncEvidence {
    StateImage before;
    net::FrameEvidence a;
    net::FrameEvidence b;
};

/// Finds the fields, the cause and the finding. False, with only the frame and the problem set, if the evidence does
/// not fit the game. `evidence.before` gains the rows of both sides.
bool compare_sides(const Game& game, const MatchSetup& setup, DesyncEvidence& evidence, Desync& desync);

/// The same, for a state that is held whole. Unless `report_folder` is empty, it also writes the report there, under
/// names that hold the frame and `self`. The evidence may come from another machine.
Desync explain_desync(const Game& game, const MatchSetup& setup, DesyncEvidence evidence,
                      const std::string& report_folder, PeerId self);

}  // namespace lockstow
