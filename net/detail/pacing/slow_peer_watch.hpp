#pragma once

#include <lockstow/net/detail/inputs/mesh.hpp>

namespace lockstow::net {

/// The host's check for a guest that holds the match up. It judges play in periods of two seconds. A period in which
/// too few frames were vouched for counts against the guest that was waited for longest, and a good period takes half
/// as much back. One silence is one period however long it lasts, since silence has its own limit.
class SlowPeerWatch {
public:
    SlowPeerWatch(const SessionContext& context, const Mesh& mesh) : context_(context), mesh_(mesh) {}

    /// Call it on every update of the host. Gives a guest that has now been too slow for too long, or none.
    PeerId update(Time elapsed);

private:
    struct Account {
        Time awaited{};  ///< in this period
        Time slow{};
    };

    [[nodiscard]] const Link* furthest_behind() const;
    [[nodiscard]] Time attainable(Time elapsed) const;
    [[nodiscard]] Time length_of(std::uint32_t frames) const;
    PeerId judge_period();
    void start_period();

    const SessionContext& context_;
    const Mesh& mesh_;
    std::array<Account, max_players> accounts_{};  ///< by a guest's first seat
    Frame first_;
    Time length_{};
    Time attainable_{};  ///< how much play the period had room for
};

}  // namespace lockstow::net
