#include <lockstow/net/enet/detail/udp_transport.hpp>

#include <boost/test/unit_test.hpp>

#include "net/enet/internet.hpp"

namespace lockstow::test {

using namespace std::chrono_literals;

BOOST_AUTO_TEST_SUITE(link)

/// Two transports without sessions, which look at their sockets 60 times a second.
struct Link {
    struct End {
        Machine& machine;
        std::unique_ptr<net::UdpTransport> transport{};
        std::vector<Bytes> messages{};
        std::vector<std::string> losses{};
        Time longest_trip{};  ///< of the messages that hold nothing but the time at which they were sent

        void take_all() {
            while (const std::optional<Packet> packet = transport ? transport->receive() : std::nullopt) {
                if (packet->lost) {
                    losses.emplace_back(as_text(packet->bytes));
                } else if (packet->bytes.size() == sizeof(Time)) {
                    const Time sent(ByteReader(packet->bytes).raw<std::int64_t>());
                    longest_trip = std::max(longest_trip, machine.now() - packet->waited.value() - sent);
                } else {
                    messages.push_back(to_bytes(packet->bytes));
                }
            }
        }
    };

    explicit Link(const Line& line = {}, std::uint64_t seed = 1)
        : internet(seed), host{internet.add(Nat::none, line)}, guest{internet.add(Nat::port_restricted)} {
        host.transport = *net::UdpTransport::listen(host.machine, key, {.bind = "0.0.0.0", .port = 7777});
        guest.transport = *net::UdpTransport::connect(guest.machine, host.machine.name(), 7777, key, {});
        guest.transport->trust(host.transport->self());
    }

    template <class Done>
    bool run_until(Time longest, Done done) {
        for (const Time end = internet.now() + longest; !done();) {
            if (internet.now() >= end) return false;
            for (End* const one : {&host, &guest}) {
                internet.advance(8333us);
                one->take_all();
            }
        }
        return true;
    }
    void run(Time time) {
        run_until(time, [] { return false; });
    }
    bool connects() {
        return run_until(5s, [&] { return static_cast<bool>(guest.transport->host()); });
    }
    void tell_guest(Channel channel, ByteSpan bytes) const {
        host.transport->send(guest.transport->self(), channel, bytes);
    }

    /// How long the guest takes to get this many bytes, while a frame packet goes to it in each update.
    Time transfer(std::size_t size) {
        const Time start = internet.now();
        tell_guest(Channel::reliable, Bytes(size, 1));
        BOOST_TEST(run_until(60s, [&] {
            tell_guest(Channel::unreliable, bytes_of(internet.now().count()));
            return !guest.messages.empty();
        }));
        BOOST_TEST_MESSAGE(size << " bytes took " << (internet.now() - start).count()
                                << " us; the slowest frame packet " << guest.longest_trip.count());
        return internet.now() - start;
    }

    Internet internet;
    MatchKey key = MatchKey::random();
    End host;
    End guest;
};

BOOST_AUTO_TEST_CASE(a_transfer_fills_a_slow_line_and_keeps_its_queue_short) {
    Link link({.latency = 20ms, .bits_a_second = 1'000'000});
    BOOST_REQUIRE(link.connects());
    BOOST_TEST(link.transfer(1'000'000).count() < 9'500'000);
    BOOST_TEST(link.guest.longest_trip.count() < 30'000 + 60'000);
}

BOOST_AUTO_TEST_CASE(a_transfer_is_fast_over_a_long_line) {
    Link link({.latency = 65ms, .bits_a_second = 50'000'000});
    BOOST_REQUIRE(link.connects());
    BOOST_TEST(link.transfer(10'000'000).count() < 5'000'000);
    BOOST_TEST(link.guest.longest_trip.count() < 75'000 + 60'000);
}

BOOST_AUTO_TEST_CASE(a_transfer_copes_with_loss_and_jitter) {
    Link link({.latency = 20ms, .jitter = 20ms, .loss_percent = 5, .bits_a_second = 1'000'000});
    BOOST_REQUIRE(link.connects());
    BOOST_TEST(link.transfer(500'000).count() < 7'000'000);
}

BOOST_AUTO_TEST_CASE(at_a_fifth_lost_all_connect_and_the_last_messages_arrive_in_order) {
    for (std::uint64_t seed = 1; seed <= 60; ++seed) {
        Link link({.latency = 30ms, .jitter = 20ms, .loss_percent = 20}, seed);
        BOOST_TEST_REQUIRE(link.connects(), "seed " << seed);
        std::vector<Bytes> sent;
        for (std::uint8_t number = 0; number < 30; ++number) {
            link.tell_guest(Channel::reliable, sent.emplace_back(number * std::size_t{37}, number));
            link.run(20ms);
        }
        link.internet.while_waiting = [&] { link.guest.take_all(); };
        link.host.transport->close(2s);
        link.host.transport.reset();
        link.run(200ms);
        BOOST_TEST((link.guest.messages == sent), "seed " << seed);
    }
}

BOOST_AUTO_TEST_CASE(time_without_updates_does_not_count) {
    Link link;
    link.guest.take_all();
    link.internet.advance(40s);
    BOOST_REQUIRE(link.connects());
    link.internet.advance(40s);
    link.tell_guest(Channel::reliable, as_bytes("still there"));
    link.run(2s);
    BOOST_TEST(link.guest.messages.size() == 1U);
    BOOST_TEST((link.guest.losses.empty() && link.host.losses.empty()));
}

BOOST_AUTO_TEST_CASE(a_silent_address_and_a_silent_peer_are_told_in_words) {
    Link unanswered({.down = true});
    unanswered.run(20s);
    BOOST_TEST(unanswered.guest.losses == std::vector<std::string>{"no host answers at that address and port"});

    Link link;
    BOOST_REQUIRE(link.connects());
    link.host.machine.line.down = true;
    link.run(29s);
    BOOST_TEST(link.guest.losses.empty());
    link.run(2s);
    BOOST_TEST(link.guest.losses == std::vector<std::string>{"the connection fell silent"});
}

BOOST_AUTO_TEST_CASE(copied_packets_move_nothing_and_earn_less_than_they_cost) {
    Link link;
    const Endpoint host{link.host.machine.address(), 7777};
    const Endpoint bystander{link.internet.add().address(), 9};
    std::size_t copied = 0;
    std::size_t earned = 0;
    link.internet.tap = [&](Endpoint from, Endpoint to, ByteSpan bytes) {
        if (to == bystander) earned += bytes.size();
        if (to == host && from != bystander) {
            copied += bytes.size();
            link.internet.inject(bystander, host, bytes);
        }
        return true;
    };
    BOOST_REQUIRE(link.connects());
    link.transfer(200'000);
    link.run(3s);
    BOOST_TEST(earned > 0U);
    BOOST_TEST(earned <= copied);
    BOOST_TEST(link.host.transport->route_to(link.guest.transport->self()).value().address.address ==
               link.guest.machine.address());
}

BOOST_AUTO_TEST_CASE(the_fastest_match_is_no_flood_but_a_flood_is) {
    Link link;
    BOOST_REQUIRE(link.connects());
    const auto send_for_a_while = [&](Channel channel, int an_update) {
        link.run_until(6s, [&] {
            for (int count = 0; count < an_update; ++count) link.tell_guest(channel, as_bytes("frame"));
            link.guest.messages.clear();
            return !link.guest.losses.empty();
        });
    };
    send_for_a_while(Channel::unreliable, 8000 / 60 + 1);
    BOOST_TEST(link.guest.losses.empty());
    send_for_a_while(Channel::reliable, 1500);
    BOOST_TEST(link.guest.losses == std::vector<std::string>{"the connection was closed for bad or excessive traffic"});
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace lockstow::test
