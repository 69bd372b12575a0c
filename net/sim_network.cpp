#include <lockstow/net/sim_network.hpp>
#include <lockstow/sim/core/random.hpp>
#include <lockstow/sim/core/result.hpp>

#include <algorithm>
#include <deque>
#include <map>

namespace lockstow {

using std::chrono::microseconds;

struct SimNetwork::State {
    /// A packet on its way. Its bytes are in `buffers`, which are used again so that steady traffic does not allocate.
    struct Flight {
        microseconds arrival{};
        std::uint64_t order = 0;
        PeerId from;
        std::size_t buffer = 0;
        Channel channel = Channel::unreliable;

        /// For a heap with the earliest on top.
        bool operator<(const Flight& other) const {
            return arrival != other.arrival ? arrival > other.arrival : order > other.order;
        }
    };

    struct Route {
        LinkQuality quality;
        bool losing = false;
        microseconds last_reliable{};
        std::vector<std::size_t> waiting;  ///< reliable packets, while the link is dead
    };

    struct Machine final : Transport {
        Machine(State& owner, PeerId own) : network(owner), id(own) { inbox.reserve(64); }

        using Transport::forget_past_match;

        [[nodiscard]] PeerId self() const override { return id; }
        [[nodiscard]] PeerId host() const override { return asks; }
        [[nodiscard]] std::size_t max_packet_size() const override {
            return network.max_packet_size != 0 ? network.max_packet_size : default_packet_size;
        }
        LOCKSTOW_FLATTEN void send(PeerId to, Channel channel, ByteSpan bytes) override {
            network.send(*this, to, channel, bytes);
        }
        LOCKSTOW_FLATTEN std::optional<Packet> receive() override {
            if (reading) network.spare.push_back(*reading);
            reading.reset();
            if (inbox.empty() || inbox.front().arrival > network.now || network.now < lag_until) return std::nullopt;
            std::pop_heap(inbox.begin(), inbox.end());
            const Flight flight = inbox.back();
            inbox.pop_back();
            reading = flight.buffer;
            return Packet{flight.from, network.buffers[flight.buffer], false,
                          network.now - std::max(flight.arrival, lag_until)};
        }

        State& network;
        PeerId id;
        PeerId asks{1};
        std::uint32_t island = 0;
        microseconds lag_until{};
        std::uint64_t uplink_bits_per_second = 0;
        std::chrono::nanoseconds uplink_free{};  ///< when its queue will be empty
        SimTraffic traffic;
        std::map<PeerId, Route> routes;  ///< only those in use, or memory would grow with the square of the machines
        std::vector<Flight> inbox;
        std::optional<std::size_t> reading;
    };

    Random random;
    LinkQuality quality;
    std::size_t max_packet_size = 0;
    microseconds now{};
    std::uint64_t sent = 0;
    std::uint32_t islands = 0;
    std::deque<Machine> machines;
    std::vector<Bytes> buffers;
    std::vector<std::size_t> spare;

    Machine& machine(PeerId peer) {
        LOCKSTOW_ASSERT(peer && peer.value <= machines.size());
        return machines[static_cast<std::size_t>(peer.value - 1)];
    }
    Route& route(Machine& from, const Machine& to) const {
        return from.routes.try_emplace(to.id, Route{quality}).first->second;
    }
    static bool is_dead(const Machine& from, const Machine& to, const Route& way) {
        return from.island != to.island || way.quality.loss_percent >= 100;
    }

    std::size_t keep(ByteSpan bytes) {
        if (spare.empty()) {
            spare.reserve(2 * buffers.size() + 64);
            while (buffers.size() < spare.capacity()) {
                spare.push_back(buffers.size());
                buffers.emplace_back().reserve(max_datagram_size / 4);
            }
        }
        const std::size_t buffer = spare.back();
        spare.pop_back();
        buffers[buffer].assign(bytes.begin(), bytes.end());
        return buffer;
    }

    static std::uint64_t per_million(double percent) { return static_cast<std::uint64_t>(percent * 10'000); }
    bool happens(double percent) { return percent > 0 && random.chance(per_million(percent), 1'000'000); }
    microseconds up_to(microseconds most) { return microseconds(random.between<std::int64_t>(0, most.count())); }

    // A chain of two states, whose runs of losses have the given mean length and add up to the given share.
    bool loses(Route& way) {
        const LinkQuality& link = way.quality;
        if (link.burst_packets <= 1) return happens(link.loss_percent);
        const std::uint64_t share = per_million(link.loss_percent);
        way.losing = way.losing ? !random.chance(1, link.burst_packets)
                                : random.chance(share, link.burst_packets * (1'000'000 - share));
        return way.losing;
    }

    /// Counts a packet and queues it for the uplink. Gives the time at which it has left, unless there is no room.
    std::optional<microseconds> transmit(Machine& from, const LinkQuality& link, Channel channel,
                                         std::size_t size) const {
        const std::uint64_t bytes = size + wire_overhead(channel);
        ++from.traffic.packets;
        from.traffic.wire_bytes += bytes;
        const microseconds start = std::max(now, from.lag_until);
        const std::uint64_t speed =
            from.uplink_bits_per_second != 0 ? from.uplink_bits_per_second : link.bits_per_second;
        if (speed == 0) return start;
        if (channel == Channel::unreliable && from.uplink_free - start > link.longest_queue) {
            ++from.traffic.overflowed;
            return std::nullopt;
        }
        from.uplink_free = std::max<std::chrono::nanoseconds>(from.uplink_free, start) +
                           std::chrono::nanoseconds(static_cast<std::int64_t>(bytes * 8'000'000'000 / speed));
        return std::chrono::ceil<microseconds>(from.uplink_free);
    }

    void launch_reliably(Machine& from, Machine& to, Route& way, std::size_t buffer) {
        const microseconds left = *transmit(from, way.quality, Channel::reliable, buffers[buffer].size());
        launch(from, to, way, Channel::reliable, buffer, left);
    }

    void launch(Machine& from, Machine& to, Route& way, Channel channel, std::size_t buffer, microseconds left) {
        const LinkQuality& link = way.quality;
        microseconds travel = link.latency;
        if (link.jitter.count() != 0) travel = std::max(travel + up_to(2 * link.jitter) - link.jitter, microseconds(0));
        microseconds arrival = left + travel;
        if (channel == Channel::reliable) {
            while (happens(link.loss_percent)) {
                arrival += 2 * (link.latency + link.jitter) + microseconds(20'000);
                transmit(from, link, channel, buffers[buffer].size());
            }
            way.last_reliable = arrival = std::max(arrival, way.last_reliable);
        } else if (happens(link.reorder_percent)) {
            arrival += up_to(link.latency);
        }
        to.inbox.push_back({arrival, sent++, from.id, buffer, channel});
        std::push_heap(to.inbox.begin(), to.inbox.end());
    }

    void send(Machine& from, PeerId peer, Channel channel, ByteSpan bytes) {
        if (!peer || peer.value > machines.size()) return;
        if (max_packet_size != 0 && bytes.size() > max_packet_size) {
            ++from.traffic.oversized;
            return;
        }
        Machine& to = machine(peer);
        Route& way = route(from, to);
        if (channel == Channel::reliable) {
            return is_dead(from, to, way) ? way.waiting.push_back(keep(bytes))
                                          : launch_reliably(from, to, way, keep(bytes));
        }
        const std::optional<microseconds> left = transmit(from, way.quality, channel, bytes.size());
        if (!left || is_dead(from, to, way) || loses(way)) return;
        launch(from, to, way, channel, keep(bytes), *left);
        if (happens(way.quality.duplicate_percent)) launch(from, to, way, channel, keep(bytes), *left);
    }

    template <class Which>
    void take_reliable(Machine& to, Which which, std::vector<Flight>& taken) {
        const auto kept = std::partition(to.inbox.begin(), to.inbox.end(), [&](const Flight& flight) {
            return flight.channel != Channel::reliable || !which(flight);
        });
        taken.assign(kept, to.inbox.end());
        std::sort(taken.rbegin(), taken.rend());
        to.inbox.erase(kept, to.inbox.end());
        std::make_heap(to.inbox.begin(), to.inbox.end());
    }

    /// Reliable packets that are caught by a link's death wait with those sent after it, and go on when it is back.
    void links_changed() {
        std::vector<Flight> caught;
        for (Machine& to : machines) {
            take_reliable(
                to,
                [&](const Flight& flight) {
                    return flight.arrival > now && is_dead(machine(flight.from), to, route(machine(flight.from), to));
                },
                caught);
            for (const Flight& flight : caught) route(machine(flight.from), to).waiting.push_back(flight.buffer);
            for (Machine& from : machines) {
                if (!from.routes.contains(to.id) || is_dead(from, to, route(from, to))) continue;
                for (const std::size_t buffer : std::exchange(route(from, to).waiting, {})) {
                    launch_reliably(from, to, route(from, to), buffer);
                }
            }
        }
    }
};

SimNetwork::SimNetwork(std::uint64_t seed, const LinkQuality& quality) : state_(std::make_unique<State>()) {
    state_->random = Random::stream(seed, "network");
    state_->quality = quality;
}

SimNetwork::~SimNetwork() = default;

Transport& SimNetwork::add_peer() {
    auto& machines = state_->machines;
    machines.emplace_back(*state_, PeerId{machines.size() + 1});
    return machines.back();
}

void SimNetwork::restart(PeerId peer, PeerId host) {
    State::Machine& restarted = state_->machine(peer);
    restarted.asks = host;
    restarted.forget_past_match();
    std::vector<State::Flight> gone;
    for (State::Machine& other : state_->machines) {
        state_->take_reliable(
            other, [&](const State::Flight& flight) { return other.id == peer || flight.from == peer; }, gone);
        for (const State::Flight& flight : gone) state_->spare.push_back(flight.buffer);
        if (!other.routes.contains(peer) && !restarted.routes.contains(other.id)) continue;
        for (State::Route* route : {&state_->route(other, restarted), &state_->route(restarted, other)}) {
            for (const std::size_t buffer : std::exchange(route->waiting, {})) state_->spare.push_back(buffer);
            route->last_reliable = {};
        }
    }
}

void SimNetwork::set_max_packet_size(std::size_t bytes) { state_->max_packet_size = bytes; }

void SimNetwork::set_uplink(PeerId peer, std::uint64_t bits_per_second) {
    state_->machine(peer).uplink_bits_per_second = bits_per_second;
}

SimTraffic SimNetwork::traffic(PeerId peer) const { return state_->machine(peer).traffic; }

microseconds SimNetwork::now() const { return state_->now; }
void SimNetwork::advance(microseconds time) { state_->now += time; }

void SimNetwork::set_quality(const LinkQuality& quality) {
    state_->quality = quality;
    for (State::Machine& machine : state_->machines) {
        for (auto& [to, route] : machine.routes) route.quality = quality;
    }
    state_->links_changed();
}

void SimNetwork::set_quality(PeerId from, PeerId to, const LinkQuality& quality) {
    state_->route(state_->machine(from), state_->machine(to)).quality = quality;
    state_->links_changed();
}

void SimNetwork::partition(const std::vector<PeerId>& group) {
    ++state_->islands;
    for (const PeerId peer : group) state_->machine(peer).island = state_->islands;
    state_->links_changed();
}

void SimNetwork::heal() {
    for (State::Machine& machine : state_->machines) machine.island = 0;
    state_->links_changed();
}

void SimNetwork::lag(PeerId peer, microseconds time) { state_->machine(peer).lag_until = state_->now + time; }

}  // namespace lockstow
