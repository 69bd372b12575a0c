#include <boost/test/unit_test.hpp>

#include "net/enet/internet.hpp"

namespace lockstow::test {

BOOST_AUTO_TEST_SUITE(datagrams)

net::Datagram next_datagram(net::Socket& socket) {
    socket.wait(std::chrono::seconds(20));
    const std::optional<net::Datagram> datagram = socket.receive();
    BOOST_REQUIRE(datagram);
    return *datagram;
}

BOOST_AUTO_TEST_CASE(a_real_socket_survives_a_refused_send_and_a_long_datagram) {
    net::Network& network = net::system_network();
    const auto one = *network.open({*network.resolve("127.0.0.1"), 0});
    const auto other = *network.open({net::loopback_address, 0});
    BOOST_TEST(network.open(one->local()).error().message.starts_with("cannot listen on " + one->local().text()));
    one->send(other->local(), Bytes(70'000), 0);
    one->send(other->local(), as_bytes("short"), 0);
    const net::Datagram datagram = next_datagram(*other);
    BOOST_TEST(as_text(datagram.bytes) == "short");
    BOOST_TEST(datagram.from.text() == one->local().text());
    one->send(other->local(), Bytes(net::max_udp_payload + 1), 0);
    BOOST_TEST(next_datagram(*other).bytes.empty());
}

BOOST_AUTO_TEST_CASE(simulated_nats_admit_only_answers) {
    for (const Nat nat : {Nat::port_restricted, Nat::symmetric}) {
        Internet internet;
        Machine& home = internet.add(nat);
        Machine& outside = internet.add();
        const auto inner = *home.open({});
        const auto first = *outside.open({outside.address(), 1});
        const auto second = *outside.open({outside.address(), 2});
        const auto seen_by = [&](net::Socket& socket) {
            inner->send(socket.local(), as_bytes("out"), 0);
            return next_datagram(socket).from;
        };
        const Endpoint outer = seen_by(*first);
        second->send(outer, as_bytes("unasked"), 0);
        first->send(outer, as_bytes("answer"), 0);
        BOOST_TEST(as_text(next_datagram(*inner).bytes) == "answer");
        BOOST_TEST((seen_by(*second) == outer) == (nat == Nat::port_restricted));
        home.change_ports();
        BOOST_TEST(seen_by(*first).port != outer.port);
    }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace lockstow::test
