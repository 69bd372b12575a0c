#pragma once

#include <lockstow/net/detail/inputs/mesh.hpp>
#include <lockstow/net/detail/pacing/match_clock.hpp>

namespace lockstow::net {

/// Keeps a player level with the others, so that all roll back about as much.
///
/// A peer that follows a display can only wait for a whole frame, and every such wait shows. So it waits only for a
/// lead that has lasted, and the peer behind does not hurry as well, which would overshoot. A peer that keeps having
/// to wait probably has the faster clock. It then leans back: all count it as a little further ahead than it is, so
/// that it waits before the lead has built up again.
class TimeSync {
public:
    TimeSync(SessionContext& context, Mesh& mesh, MatchClock& clock) : context_(context), mesh_(mesh), clock_(clock) {}

    /// Call it every `tune_interval`, with the time since the last update.
    void tune(Time elapsed);

private:
    SessionContext& context_;
    Mesh& mesh_;
    MatchClock& clock_;
    // In 256ths of a frame.
    std::int32_t excess_ = 0;  ///< the lead beyond what is tolerated, summed while it lasts
    std::int32_t unseen_ = 0;  ///< what has been gained, and does not show in the links' figures yet
    Time recent_until_{};      ///< the last wait counts as recent
    Time lean_until_{};
};

}  // namespace lockstow::net
