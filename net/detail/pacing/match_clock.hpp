#pragma once

#include <lockstow/net/detail/session_context.hpp>
#include <lockstow/sim/core/step_clock.hpp>

namespace lockstow::net {

inline constexpr std::uint32_t max_frames_an_update = 16;

/// Says when frames are due, at the match's speed. It can be set forward or back by whole frames, which it then gains
/// or loses by running a tenth faster or slower. With `one_frame_per_update`, the game is asked to do that.
class MatchClock {
public:
    explicit MatchClock(const SessionContext& context);

    /// The frames due.
    std::uint32_t advance(Time elapsed);
    void shift(std::int32_t frames) { to_gain_ += frames * clock_.period(); }
    [[nodiscard]] bool shifting() const { return to_gain_.count() != 0; }
    /// Whether the last frame that was due could not be run. The picture then stands still.
    void set_waiting(bool waiting) { waiting_ = waiting; }

    [[nodiscard]] Fixed fraction() const;
    [[nodiscard]] Time until_next_frame() const;
    [[nodiscard]] Time slowdown() const;
    /// The time of one frame, at the game's own rate.
    [[nodiscard]] Time period() const { return std::chrono::ceil<Time>(clock_.period()); }

private:
    /// Time that passes at the match's speed.
    using GameTime = std::chrono::nanoseconds;

    [[nodiscard]] GameTime gain_in(GameTime time) const { return std::clamp(to_gain_, -time / 10, time / 10); }

    const SessionContext& context_;
    DisplayClock clock_;
    GameTime to_gain_{};
    bool waiting_ = true;
};

}  // namespace lockstow::net
