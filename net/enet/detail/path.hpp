#pragma once

#include <lockstow/net/enet/detail/wire.hpp>

namespace lockstow::net {

/// Chooses one connection's route. Any other address that may lead to the peer is a candidate, and is probed, which
/// also opens this side's NAT to it. The route moves there only when a probe is echoed, so neither a copied packet nor
/// a false claim can turn the traffic on a third party. A direct route that falls silent gives way to the server.
class Path {
public:
    struct Probe {
        Route route;
        std::uint64_t token = 0;
    };

    Path(const Route& first, bool dialled, Time now) : route_(first), dialled_(dialled), heard_at_(now) {}

    [[nodiscard]] const Route& route() const { return route_; }

    void add_candidate(const Route& route, Time now);
    /// Call it for each packet that opens. A probe shows nothing about the route that its sender uses.
    void heard(const Route& route, bool newest, bool is_probe, Time now);
    /// These two give whether the route has changed.
    bool take_echo(std::uint64_t token, Time now);
    bool fall_back(PeerId peer, Time now);
    std::optional<Probe> next_probe(Time now);

private:
    struct Candidate {
        Probe probe;
        Time probe_at{};
        Time eager_until{};
    };

    [[nodiscard]] bool is_alive(Time now) const;

    Route route_;
    bool dialled_;
    Time heard_at_;  ///< on a direct `route_`
    std::vector<Candidate> candidates_;
};

}  // namespace lockstow::net
