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
    /// The speed of the sender's uplink, which all of its links that have a speed share; 0 for no cap. Packets queue
    /// for it, each with its `SimNetwork::wire_overhead`.
    std::uint64_t bits_per_second = 0;
    /// An unreliable packet that would queue for longer is lost, as in a home router. A reliable one waits.
    std::chrono::microseconds longest_queue = std::chrono::milliseconds(300);
};

/// What one machine has sent since it was added.
struct SimTraffic {
    std::uint64_t packets = 0;     ///< with those that were lost, and the reliable channel's repeats
    std::uint64_t wire_bytes = 0;  ///< of those packets, each with its `SimNetwork::wire_overhead`
    std::uint64_t overflowed = 0;  ///< those of them that were lost to a full queue
    std::uint64_t oversized = 0;   ///< others, which were refused for their size
};

/// A network in memory, with a virtual clock. The same seed and calls give the same packets at the same times. On the
/// reliable channel a loss costs a round trip, and holds up what follows; across a dead link packets wait.
///
///     SimNetwork network(seed, {.latency = 50ms, .loss_percent = 10});
///     Transport& host = network.add_peer();
///     Transport& other = network.add_peer();
class SimNetwork {
public:
    /// What IPv4, UDP and `EnetTransport` add to a packet.
    static constexpr std::size_t wire_overhead(Channel channel) { return channel == Channel::reliable ? 60 : 49; }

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

    /// From now on every transport refuses a longer packet, on either channel, and gives this as its `max_packet_size`.
    /// Call it before making sessions. With 0, as at first, any size passes and they give `default_packet_size`.
    void set_max_packet_size(std::size_t bytes);
    /// Caps all that a peer sends, to anyone, in place of its links' `bits_per_second`. 0 takes the cap off.
    void set_uplink(PeerId peer, std::uint64_t bits_per_second);
    /// A copy of a peer's counts.
    [[nodiscard]] SimTraffic traffic(PeerId peer) const;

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
