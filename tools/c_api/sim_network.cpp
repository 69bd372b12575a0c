#include "handles.hpp"

#include <lockstow/net/sim_network.hpp>

namespace lockstow::c_api {

namespace {

struct SimHandle : Handle<SimHandle, LockstowSimNetwork> {
    static constexpr std::string_view kind = "simulated network";

    [[nodiscard]] PeerId peer(std::uint64_t number) const {
        return {in_range<std::uint64_t>("the peer", number, 1, peers)};
    }

    std::shared_ptr<SimNetwork> network;
    std::uint64_t peers = 0;
};

LinkQuality quality_of(const LockstowLinkQuality& given) {
    if (given.loss_percent < 0 || from_c(given.loss_percent) > 100)
        fail(LOCKSTOW_BAD_ARGUMENT, "loss_percent must be from 0 to 100");
    return {.latency = std::chrono::microseconds(given.latency_microseconds),
            .jitter = std::chrono::microseconds(given.jitter_microseconds),
            .loss_percent = static_cast<double>(given.loss_percent) / Fixed::raw_one,
            .burst_packets = std::max(given.burst_packets, std::uint32_t{1}),
            .duplicate_percent = in_range<std::uint32_t>("duplicate_percent", given.duplicate_percent, 0, 100),
            .reorder_percent = in_range<std::uint32_t>("reorder_percent", given.reorder_percent, 0, 100),
            .bits_per_second = given.bits_per_second};
}

std::chrono::microseconds span_of_time(std::int64_t microseconds) {
    const std::chrono::microseconds time = time_of(microseconds);
    if (time > std::chrono::hours(24)) fail(LOCKSTOW_BAD_ARGUMENT, "the time is longer than a day");
    return time;
}

}  // namespace

}  // namespace lockstow::c_api

using namespace lockstow;
using namespace lockstow::c_api;

LockstowStatus lockstow_sim_new(uint64_t seed, const LockstowLinkQuality* quality, LockstowSimNetwork** network) {
    return make_handle(network, [&] {
        auto made = std::make_unique<SimHandle>();
        made->network =
            std::make_shared<SimNetwork>(seed, quality != nullptr ? quality_of(LOCKSTOW_READ(quality)) : LinkQuality{});
        return made;
    });
}

LockstowStatus lockstow_sim_free(LockstowSimNetwork* network) { return free_handle<SimHandle>(network); }

LockstowStatus lockstow_sim_add_peer(LockstowSimNetwork* network, LockstowTransport** transport) {
    return make_handle(transport, [&] {
        SimHandle& sim = SimHandle::of(network);
        const std::shared_ptr<Transport> keeping_the_network(sim.network, &sim.network->add_peer());
        ++sim.peers;
        return std::make_unique<TransportHandle>(keeping_the_network);
    });
}

LockstowStatus lockstow_sim_advance(LockstowSimNetwork* network, int64_t microseconds, int64_t* now) {
    return guarded([&] {
        SimNetwork& sim = *SimHandle::of(network).network;
        not_null(now, "now");
        sim.advance(span_of_time(microseconds));
        *now = sim.now().count();
    });
}

LockstowStatus lockstow_sim_set_quality(LockstowSimNetwork* network, uint64_t from, uint64_t to,
                                        const LockstowLinkQuality* quality) {
    return guarded([&] {
        const SimHandle& sim = SimHandle::of(network);
        const LinkQuality given = quality_of(LOCKSTOW_READ(quality));
        if (from == 0 && to == 0) return sim.network->set_quality(given);
        sim.network->set_quality(sim.peer(from), sim.peer(to), given);
    });
}

LockstowStatus lockstow_sim_set_max_packet_size(LockstowSimNetwork* network, size_t bytes) {
    return guarded([&] {
        check_range("bytes", bytes, min_packet_size, SIZE_MAX);
        SimHandle::of(network).network->set_max_packet_size(bytes);
    });
}

LockstowStatus lockstow_sim_partition(LockstowSimNetwork* network, const uint64_t* peers, size_t count) {
    return guarded([&] {
        const SimHandle& sim = SimHandle::of(network);
        const std::vector<PeerId> group = peers_of(peers, count);
        for (const PeerId peer : group) check_range("the peer", peer.value, 1, sim.peers);
        sim.network->partition(group);
    });
}

LockstowStatus lockstow_sim_heal(LockstowSimNetwork* network) {
    return guarded([&] { SimHandle::of(network).network->heal(); });
}

LockstowStatus lockstow_sim_lag(LockstowSimNetwork* network, uint64_t peer, int64_t microseconds) {
    return guarded([&] {
        const SimHandle& sim = SimHandle::of(network);
        sim.network->lag(sim.peer(peer), span_of_time(microseconds));
    });
}

LockstowStatus lockstow_sim_restart(LockstowSimNetwork* network, uint64_t peer, uint64_t host) {
    return guarded([&] {
        const SimHandle& sim = SimHandle::of(network);
        sim.network->restart(sim.peer(peer), sim.peer(host));
    });
}
