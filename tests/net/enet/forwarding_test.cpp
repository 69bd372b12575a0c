#include <boost/test/unit_test.hpp>

#include "net/enet/online_match.hpp"

namespace lockstow::test {

using namespace std::chrono_literals;

BOOST_AUTO_TEST_SUITE(through_a_server)

struct Duel : OnlineMatch {
    Duel(Nat first, Nat second, bool private_addresses = false)
        : OnlineMatch(2),
          site(serve(private_addresses)),
          one(host(internet.add(first))),
          other(join(internet.add(second))) {
        BOOST_TEST_REQUIRE(all_take_part_within(3s), states());
        run(1s);
    }

    [[nodiscard]] bool is_direct() const {
        return one.transport->route_to(other.transport->self()).value().is_direct() &&
               other.transport->route_to(one.transport->self()).value().is_direct();
    }

    Machine& site;
    Peer& one;
    Peer& other;
};

BOOST_AUTO_TEST_CASE(players_go_direct_where_their_nats_allow_and_then_outlive_the_server) {
    for (const Nat first : {Nat::none, Nat::port_restricted, Nat::symmetric}) {
        for (const Nat second : {Nat::port_restricted, Nat::symmetric}) {
            Duel duel(first, second);
            const bool punches = first == Nat::none || (first == Nat::port_restricted && second == first);
            BOOST_TEST(duel.is_direct() == punches);
            duel.site.line.down = punches;
            duel.run(35s);
            BOOST_TEST(duel.all_take_part_within(1s), duel.states());
            BOOST_TEST(duel.one.players_left == 0);
        }
    }
}

BOOST_AUTO_TEST_CASE(a_direct_route_that_dies_one_way_gives_way_to_the_server_and_comes_back) {
    Duel duel(Nat::port_restricted, Nat::port_restricted);
    duel.one.machine->unreachable.insert(duel.other.machine->address());
    duel.run(10s);
    BOOST_TEST((duel.all_take_part_within(1s) && !duel.is_direct()), duel.states());
    duel.one.machine->unreachable.clear();
    duel.run(3s);
    BOOST_TEST(duel.is_direct());
    BOOST_TEST(duel.one.players_left == 0);
}

BOOST_AUTO_TEST_CASE(changed_ports_and_outages_pass) {
    for (const Nat nat : {Nat::port_restricted, Nat::symmetric}) {
        Duel duel(nat, nat);
        for (const OnlineMatch::Peer& peer : duel.peers) {
            peer.machine->change_ports();
            duel.run(6s);
            BOOST_TEST(duel.is_direct() == (nat == Nat::port_restricted));
        }
        BOOST_TEST(duel.one.players_left == 0);
        for (const OnlineMatch::Peer& peer : duel.peers) {
            for (const int seconds : {1, 13, 31, 60}) {
                peer.machine->line.down = true;
                duel.run(std::chrono::seconds(seconds));
                peer.machine->line.down = false;
                BOOST_TEST_REQUIRE(duel.all_take_part_within(3s), seconds << " s: " << duel.states());
            }
        }
    }
}

BOOST_AUTO_TEST_CASE(in_private_nobody_meets_anyone_but_the_server) {
    Duel duel(Nat::none, Nat::none, true);
    duel.run(3s);
    for (const OnlineMatch::Peer& peer : duel.peers) {
        BOOST_TEST(peer.machine->met == std::set{duel.site.address()});
        BOOST_TEST(peer.transport->player_addresses().empty());
    }
}

BOOST_AUTO_TEST_CASE(a_spectator_behind_a_nat_follows_a_crash_of_the_host_and_learns_no_address) {
    OnlineMatch match(3);
    const Machine& site = match.serve();
    match.host(match.internet.add(Nat::port_restricted));
    for (int guests = 0; guests < 2; ++guests) match.join(match.internet.add(Nat::port_restricted));
    const Machine& home = *match.join(match.internet.add(Nat::symmetric), 0).machine;
    BOOST_TEST_REQUIRE(match.all_take_part_within(3s), match.states());
    match.crash(match.peers.front());
    match.run(6s);
    match.join(match.internet.add(Nat::symmetric), 0);
    BOOST_TEST(match.all_take_part_within(5s), match.states());
    BOOST_TEST(home.met == std::set{site.address()});
}

BOOST_AUTO_TEST_CASE(full_packets_fit_when_they_are_forwarded) {
    Duel duel(Nat::symmetric, Nat::symmetric);
    const std::uint64_t before = duel.other.machine->bytes_received;
    duel.one.transport->send(duel.other.transport->self(), Channel::reliable, Bytes(50'000, 0x3F));
    duel.run(2s);
    BOOST_TEST(duel.other.machine->bytes_received - before > 50'000U);
    BOOST_TEST(duel.internet.largest <= 1280U);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace lockstow::test
