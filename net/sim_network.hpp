#pragma once

#include <lockstow/net/transport.hpp>

#include <chrono>
#include <memory>

namespace lockstow {

/// How packets fare in one direction.
struct LinkQuality {
    std::chrono::microseconds latency{};  ///< one way
    /// Each packet takes up to this much more or less, which reorders them.
    std::chrono::microseconds jitter{};
    double loss_percent = 0;          ///< 100 is a dead link
    std::uint32_t burst_packets = 1;  ///< the mean length of a run of losses; 1 for independent ones
    std::uint32_t duplicate_percent = 0;
    std::uint32_t reorder_percent = 0;  ///< these are held back for up to another `latency`
};

/// A network in memory, with a virtual clock. The same seed and calls give the same packets at the same times. On the
/// reliable channel a loss costs a round trip, and holds up what follows; across a dead link packets wait.
///
///     SimNetwork network(seed, {.latency = 50ms, .loss_percent = 10});
///     Transport& host = network.add_peer();
///     Transport& other = network.add_peer();
class SimNetwork {
public:
    /// `quality` applies to every link until `set_quality`. The network must outlive the sessions that use it.
    explicit SimNetwork(std::uint64_t seed, const LinkQuality& quality = {});
    ~SimNetwork();
    SimNetwork(const SimNetwork&) = delete;
    SimNetwork& operator=(const SimNetwork&) = delete;

    /// A new machine, with ids from 1. The first is the host. The transport lives as long as the network.
    Transport& add_peer();
    /// As if the machine's program had been killed and started again: what was on its way reliably, to it or from it,
    /// is gone, and it will ask `host` for a place.
    void restart(PeerId peer, PeerId host);

    /// The virtual time, to pass to `Session::update`.
    [[nodiscard]] std::chrono::microseconds now() const;
    /// Moves the clock on, so that packets arrive. Call it once before each round of updates.
    void advance(std::chrono::microseconds time);

    // Faults. Call these between updates.

    /// For every link, and for peers added later.
    void set_quality(const LinkQuality& quality);
    /// For one link, in one direction.
    void set_quality(PeerId from, PeerId to, const LinkQuality& quality);
    /// Cuts every link between `group` and everyone else, until `heal`.
    void partition(const std::vector<PeerId>& group);
    /// Ends all partitions.
    void heal();
    /// Holds everything to and from a peer for a while, and then delivers it at once.
    void lag(PeerId peer, std::chrono::microseconds time);

private:
    struct State;

    std::unique_ptr<State> state_;
};

}  // namespace lockstow
