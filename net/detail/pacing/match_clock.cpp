#include <lockstow/net/detail/pacing/match_clock.hpp>

namespace lockstow::net {

MatchClock::MatchClock(const SessionContext& context)
    : context_(context),
      clock_({context.terms.frame_rate.frames, context.terms.frame_rate.seconds, max_frames_an_update}) {}

std::uint32_t MatchClock::advance(Time elapsed) {
    const bool single = context_.settings.one_frame_per_update;
    const GameTime passed = single ? clock_.period() : GameTime(elapsed.count() * 10 * context_.speed_percent());
    const GameTime gain = shifting() ? gain_in(passed) : GameTime();
    to_gain_ -= gain;
    return single ? 1 : clock_.advance(passed, gain);
}

Fixed MatchClock::fraction() const {
    return waiting_ || context_.settings.one_frame_per_update ? Fixed::from_int(1) : clock_.progress();
}

Time MatchClock::until_next_frame() const {
    GameTime left = clock_.period() - gain_in(clock_.period());
    if (!context_.settings.one_frame_per_update) {
        left = clock_.until_next_step();
        // A tenth of the longer wait is a ninth of this one.
        left -= std::clamp(to_gain_, -left / 9 - GameTime(2), left / 12);
    }
    return std::chrono::ceil<Time>(left * 100 / context_.speed_percent());
}

Time MatchClock::slowdown() const {
    return context_.settings.one_frame_per_update ? until_next_frame() - period() : Time();
}

}  // namespace lockstow::net
