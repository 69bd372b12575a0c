#pragma once

#include <lockstow/net/detail/messages.hpp>

namespace lockstow::net {

template <class T>
struct Wish {
    T value;
    PeerId peer;  ///< none for what the policy itself asks
};

/// The pause and the speed that members have asked the host for, as far as the match's policy allows them. It also
/// counts the time that a guest's pause or low speed costs, and ends them when the guest has none left.
class Wishes {
public:
    /// Whether the policy lets `peer` ask for that now. Any member can tell; the host's answer counts.
    [[nodiscard]] static bool allowed(const Roster& roster, PeerId peer, const Request& request);

    /// Does nothing with a request that is not allowed.
    void add(const Roster& roster, PeerId peer, const Request& request);
    /// Call it on every update of the host.
    void pass_time(const Roster& roster, Time elapsed);

    [[nodiscard]] bool would_change(const Roster& roster) const;
    [[nodiscard]] bool would_pause() const { return paused_ && paused_->value; }
    /// Writes the wishes and the time used into the next roster, and starts afresh. A new speed starts at `fence`.
    void grant(Roster& next, Frame fence);

private:
    std::optional<Wish<bool>> paused_;
    std::optional<Wish<std::uint32_t>> speed_percent_;
    // Since the last roster.
    Time lost_to_pause_{};
    Time lost_to_speed_{};
};

}  // namespace lockstow::net
