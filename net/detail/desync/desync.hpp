#pragma once

#include <lockstow/net/transport.hpp>
#include <lockstow/replay/tracks.hpp>

namespace lockstow {

enum class DesyncKind : std::uint8_t {
    state,   ///< the same inputs gave different states
    inputs,  ///< the peers ran the frame with different inputs
};

/// The first frame on which two peers differ. Side `a` is this peer's and `b` the other's; a spectator that had not
/// reached the frame gets the side that stands as `a`.
struct Desync {
    Frame frame;
    DesyncKind kind = DesyncKind::state;
    std::vector<FieldDifference> fields;
    /// The command or system that last wrote the first of those fields, or the player whose input differs.
    std::string cause;
    /// Those who differ from a majority, if there is one.
    std::vector<PeerId> odd_peers;
    /// Two short replays, `a` then `b`, for `bisect` and `report`.
    std::vector<std::string> report_files;
    /// Why fields or files are missing, if they are.
    std::string problem;
};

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
