#pragma once

#include <lockstow/net/notices.hpp>

namespace lockstow::net {

/// One peer's account of a frame.
struct FrameEvidence {
    StoredFrame frame;  ///< with the values that it gave when it became final
    DesyncSide side;

    LOCKSTOW_SERIALIZE(frame, side)
};

/// Runs a frame again with tracing, to learn which system wrote what, and whether the frame gives the same result.
/// `before` is the state that it ran on. The game's store is left as it was, but state outside it moves on.
FrameEvidence examine_frame(Game& game, const StateImage& before, StoredFrame frame);
/// The same for a frame of the store's history, at a cost that does not grow with the tables.
FrameEvidence examine_frame(Game& game, Frame number, StoredFrame frame);

/// The evidence without running anything, for a peer whose own play must not be disturbed.
FrameEvidence unexamined_frame(const Game& game, StoredFrame frame);

inline constexpr std::size_t max_evidence_size = std::size_t{16} << 20U;

/// Empty if it is too large.
Bytes compress_evidence(const FrameEvidence& evidence);
std::optional<FrameEvidence> decompress_evidence(ByteSpan compressed);

}  // namespace lockstow::net
