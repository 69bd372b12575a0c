#include <boost/test/unit_test.hpp>

#include <algorithm>
#include <numeric>

#include "match.hpp"

namespace lockstow::test {

BOOST_AUTO_TEST_SUITE(sim_network)

constexpr LinkQuality rough{50ms, 10ms, 30, 4, 5, 10};

/// Sends the numbers below `count`, one a millisecond, and gives them as they arrive.
std::vector<std::uint32_t> carry(std::uint64_t seed, Channel channel, std::uint32_t count,
                                 bool with_partition = false) {
    SimNetwork network(seed, rough);
    Transport& from = network.add_peer();
    Transport& to = network.add_peer();
    for (std::uint32_t number = 0; number < count; ++number) {
        if (with_partition && number == count / 4) network.partition({to.self()});
        if (with_partition && number == count / 2) network.heal();
        from.send(to.self(), channel, bytes_of(number));
        network.advance(1ms);
    }
    network.advance(60s);
    std::vector<std::uint32_t> arrived;
    while (const auto packet = to.receive()) arrived.push_back(ByteReader(packet->bytes).raw<std::uint32_t>());
    return arrived;
}

BOOST_AUTO_TEST_CASE(datagrams_are_lost_in_bursts_repeated_and_reordered) {
    const std::vector<std::uint32_t> arrived = carry(1, Channel::unreliable, 20'000);
    const std::set<std::uint32_t> distinct(arrived.begin(), arrived.end());
    const std::size_t lost = 20'000 - distinct.size();
    const auto bursts = static_cast<std::size_t>(std::count_if(
        distinct.begin(), distinct.end(), [&](std::uint32_t one) { return !distinct.contains(one + 1); }));
    BOOST_TEST((lost > 5500 && lost < 6500));
    BOOST_TEST((lost > 3 * bursts && lost < 5 * bursts));
    BOOST_TEST(arrived.size() - distinct.size() > 500U);
    BOOST_TEST(!std::is_sorted(arrived.begin(), arrived.end()));
}

BOOST_AUTO_TEST_CASE(the_seed_decides_everything) {
    BOOST_TEST(carry(1, Channel::unreliable, 500) == carry(1, Channel::unreliable, 500));
    BOOST_TEST(carry(1, Channel::unreliable, 500) != carry(2, Channel::unreliable, 500));
}

BOOST_AUTO_TEST_CASE(reliable_packets_come_once_and_in_order_even_across_a_partition) {
    std::vector<std::uint32_t> all(2000);
    std::iota(all.begin(), all.end(), 0U);
    BOOST_TEST(carry(1, Channel::reliable, 2000, true) == all);
}

BOOST_AUTO_TEST_CASE(an_uplink_queues_overflows_and_counts_the_wires_bytes) {
    SimNetwork network(1, {.latency = 10ms, .bits_per_second = 800'000, .longest_queue = 95ms});
    network.set_max_packet_size(1000);
    Transport& sender = network.add_peer();
    const std::array receivers{&network.add_peer(), &network.add_peer()};
    // Each takes 10 ms, whomever it is for.
    const Bytes packet(1000 - SimNetwork::wire_overhead(Channel::unreliable));
    for (std::size_t count = 0; count < 20; ++count)
        sender.send(receivers.at(count % 2)->self(), Channel::unreliable, packet);
    sender.send(receivers[0]->self(), Channel::reliable, Bytes(1000 - SimNetwork::wire_overhead(Channel::reliable)));
    for (const Channel channel : {Channel::reliable, Channel::unreliable})
        sender.send(receivers[0]->self(), channel, Bytes(1001));
    network.advance(1s);
    std::vector<std::int64_t> arrivals;
    while (const auto arrived = receivers[0]->receive()) arrivals.push_back((1s - *arrived->waited) / 1ms);
    BOOST_TEST(arrivals == (std::vector<std::int64_t>{20, 40, 60, 80, 100, 120}));
    const SimTraffic traffic = network.traffic(sender.self());
    BOOST_TEST(
        (traffic.packets == 21 && traffic.wire_bytes == 21'000 && traffic.overflowed == 10 && traffic.oversized == 2));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace lockstow::test
