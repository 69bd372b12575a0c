#include <lockstow/net/detail/delivery/courier.hpp>

#include <boost/test/unit_test.hpp>

#include "match.hpp"

namespace lockstow::test {

BOOST_AUTO_TEST_SUITE(courier)

Bytes noise_of(std::size_t size, std::uint64_t seed = 0) {
    Random random = Random::stream(seed, "noise");
    ByteWriter out;
    out.raw(std::uint8_t{1});
    while (out.size() < size) out.raw(random.next());
    return to_bytes(out.span().first(size));
}

/// A machine with a courier and nothing else.
struct Post {
    explicit Post(Transport& carrier) : transport(carrier) { start(); }

    void start() {
        courier.emplace(transport, stats, 2s, [this](PeerId /*peer*/) { return trusting; });
    }
    void update(Time now) {
        courier->begin_update(now);
        for (std::optional<Packet> packet; courier->receive(packet);) received.push_back(to_bytes(packet->bytes));
        courier->end_update();
    }
    void send(const Post& to, ByteSpan message) { courier->send(to.transport.self(), Channel::reliable, message); }

    Transport& transport;
    SessionStats stats;
    bool trusting = true;
    std::optional<net::Courier> courier;
    std::vector<Bytes> received;
};

struct Posts {
    explicit Posts(const LinkQuality& quality, std::size_t count = 2, std::uint64_t seed = 1,
                   std::size_t packet_size = default_packet_size)
        : network(seed, quality) {
        network.set_max_packet_size(packet_size);
        while (all.size() < count) all.emplace_back(network.add_peer());
    }

    void run(Time time) {
        for (const Time end = network.now() + time; network.now() < end;) {
            network.advance(tick);
            for (Post& post : all) post.update(network.now());
        }
    }
    /// The seconds until the first machine has nothing left to send.
    double deliver() {
        const Time start = network.now();
        while (all[0].courier->backlog() != 0 && network.now() - start < 300s) run(tick);
        return std::chrono::duration<double>(network.now() - start).count();
    }
    Post& operator[](std::size_t index) { return all[index]; }

    SimNetwork network;
    std::deque<Post> all;
};

BOOST_AUTO_TEST_CASE(messages_of_any_size_arrive_once_and_in_order) {
    for (std::uint64_t seed = 0; seed < 24; ++seed) {
        const std::size_t limit = seed % 2 == 0 ? min_packet_size : default_packet_size;
        Posts posts({60ms, 30ms, 25, 3, 10, 10, seed % 3 == 0 ? 500'000U : 0U}, 2, seed, limit);
        Random random = Random::stream(seed, "sizes");
        std::vector<Bytes> sent;
        for (int count = 0; count < 30; ++count) {
            const std::array<std::size_t, 7> sizes{
                1, limit, limit + 1, max_small_message_size, max_small_message_size + 1, 30, 20'000};
            posts[0].send(posts[1], sent.emplace_back(noise_of(sizes.at(random.below(sizes.size())), random.next())));
            posts.run(random.between(0, 3) * 400ms);
        }
        posts.deliver();
        posts.run(5s);
        BOOST_TEST((posts[1].received == sent));
        BOOST_TEST(posts.network.traffic(PeerId{1}).oversized + posts.network.traffic(PeerId{2}).oversized == 0U);
    }
}

BOOST_AUTO_TEST_CASE(a_link_is_filled_whatever_its_speed) {
    struct Case {
        LinkQuality link;
        std::size_t bytes;
        double seconds;
    };
    const auto capped = [](Time latency, std::uint64_t kilobits, double loss = 0, Time queue = 300ms) {
        return LinkQuality{latency, latency / 20, loss, 1, 0, 0, 1000 * kilobits, queue};
    };
    // At best each takes 8.5 s, or 10.6 s at that loss. A short queue or a fast link takes longer to measure.
    for (const Case& one :
         {Case{capped(20ms, 256), 256'000, 10.5}, Case{capped(5ms, 1000), 1'000'000, 10},
          Case{capped(75ms, 1000), 1'000'000, 10}, Case{capped(75ms, 1000, 20), 1'000'000, 15},
          Case{capped(75ms, 4000, 0, 15ms), 4'000'000, 17}, Case{capped(75ms, 20'000), 20'000'000, 13}}) {
        Posts posts(one.link);
        posts[0].send(posts[1], Bytes(one.bytes, 1));
        const double seconds = posts.deliver();
        const SimTraffic traffic = posts.network.traffic(PeerId{1});
        BOOST_TEST_MESSAGE(one.bytes << " bytes: " << seconds << " s, " << traffic.overflowed << " of "
                                     << traffic.packets << " lost to the queue");
        BOOST_TEST(seconds < one.seconds);
        BOOST_TEST(traffic.overflowed <= (one.link.longest_queue < 100ms ? traffic.packets / 8 : 0));
    }
}

BOOST_AUTO_TEST_CASE(streams_share_an_uplink_and_keep_its_queue_short) {
    for (const Time latency : {10ms, 75ms}) {
        Posts posts({latency}, 5);
        Transport& listener = posts.network.add_peer();
        posts.network.set_uplink(PeerId{1}, 1'000'000);
        posts.network.set_quality(PeerId{1}, PeerId{4}, {2 * latency});
        Time worst{};
        for (std::size_t step = 0; step < 1200; ++step) {
            if (step % 120 == 0 && step < 480) posts[0].send(posts[1 + step / 120], Bytes(3'000'000, 1));
            posts[0].transport.send(listener.self(), Channel::unreliable, bytes_of(posts.network.now().count()));
            posts.run(tick);
            while (const std::optional<Packet> probe = listener.receive()) {
                const Time sent(ByteReader(probe->bytes).raw<Time::rep>());
                worst = std::max(worst, posts.network.now() - *probe->waited - sent - latency);
            }
        }
        BOOST_TEST_MESSAGE("the longest queue is " << worst.count() << " us");
        BOOST_TEST(worst.count() < 120'000);
        std::uint64_t total = 0;
        for (std::size_t index = 1; index <= 4; ++index) {
            const std::uint64_t received = posts[index].courier->progress().value().received_bytes;
            BOOST_TEST_MESSAGE("received " << received);
            BOOST_TEST(received > 150'000U);
            total += received;
        }
        BOOST_TEST(total > 2'000'000U);
    }
}

BOOST_AUTO_TEST_CASE(a_stream_goes_on_over_a_new_connection_and_starts_again_for_a_new_receiver) {
    Posts posts({.latency = 30ms, .bits_per_second = 1'000'000});
    const std::vector<Bytes> sent{noise_of(300'000), noise_of(10)};
    for (const bool new_receiver : {false, true}) {
        for (const Bytes& message : sent) posts[0].send(posts[1], message);
        // This takes what is on the reliable channel, which now is the opening.
        posts.network.restart(PeerId{2}, PeerId{1});
        posts.run(2s);
        posts.network.partition({PeerId{2}});
        posts.run(20s);
        posts.network.restart(PeerId{2}, PeerId{1});
        posts.network.heal();
        if (new_receiver) posts[1].start();
        const double seconds = posts.deliver();
        BOOST_TEST((new_receiver ? seconds > 2.4 : seconds < 2));
        BOOST_TEST((std::exchange(posts[1].received, {}) == sent));
    }
}

BOOST_AUTO_TEST_CASE(parts_of_two_messages_are_never_joined) {
    Posts posts({});
    for (const net::PartHeader header : {net::PartHeader{7, 0, 2}, {8, 1, 2}, {9, 0, 3}, {9, 2, 3}, {9, 0, 0}}) {
        net::Outlet{posts[0].transport, posts[0].stats}.send(PeerId{2}, Channel::reliable, net::part_tag, header,
                                                             Bytes{1});
    }
    posts[0].send(posts[1], noise_of(3000));
    posts.run(tick);
    BOOST_TEST((posts[1].received == std::vector<Bytes>{noise_of(3000)}));
    BOOST_TEST(posts[1].stats.packets_rejected == 3U);
}

BOOST_AUTO_TEST_CASE(a_stranger_may_send_only_small_messages) {
    Posts posts({});
    posts[1].trusting = false;
    posts[0].trusting = false;
    posts[0].send(posts[1], noise_of(max_small_message_size));
    posts[0].courier->send(PeerId{2}, Channel::reliable, noise_of(max_small_message_size + 1), net::max_urgent_size);
    posts[0].send(posts[1], noise_of(100'000));
    posts.run(5s);
    BOOST_TEST((posts[1].received == std::vector<Bytes>{noise_of(max_small_message_size)}));
    BOOST_TEST((posts[0].courier->is_stuck(PeerId{2}) && !posts[1].courier->progress()));
    posts.run(2s);
    BOOST_TEST(posts[0].courier->backlog() == 0U);
}

BOOST_AUTO_TEST_CASE(the_rest_arrives_without_its_sender_and_a_cancelled_stream_never_does) {
    Posts posts({40ms, 10ms, 20});
    posts[0].send(posts[1], noise_of(200'000, 1));
    posts.run(1s);
    posts[0].courier->cancel(PeerId{2});
    posts[0].send(posts[1], noise_of(200'000, 2));
    posts.run(1s);
    BOOST_TEST(posts[0].courier->backlog() > 50'000U);
    posts[0].courier->send_rest();
    posts[0].start();
    posts.run(5s);
    BOOST_TEST((posts[1].received == std::vector<Bytes>{noise_of(200'000, 2)}));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace lockstow::test
