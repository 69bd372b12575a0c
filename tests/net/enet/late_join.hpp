#pragma once

#include <boost/test/unit_test.hpp>

#include "net/enet/online_match.hpp"

namespace lockstow::test {

/// Two play, and the host has 1 Mbit/s. The third, whose game must lack the state, needs over a megabyte of it.
inline void expect_smooth_late_join(OnlineMatch& match) {
    using namespace std::chrono_literals;
    match.settings.players_to_start = 2;
    const OnlineMatch::Peer& host =
        match.host(match.internet.add(Nat::none, {.latency = 20ms, .bits_a_second = 1'000'000}));
    const OnlineMatch::Peer& guest = match.join(match.internet.add(Nat::port_restricted));
    BOOST_TEST_REQUIRE(match.all_take_part_within(15s), match.states());
    match.run(2s);
    const auto stalls = [&] { return host.session->stats().stalled_frames + guest.session->stats().stalled_frames; };
    const std::uint64_t before = stalls();
    const OnlineMatch::Peer& newcomer = match.join(match.internet.add(Nat::port_restricted));
    const Time start = match.internet.now();
    BOOST_TEST(match.all_take_part_within(15s), match.states());
    BOOST_TEST_MESSAGE(newcomer.machine->bytes_received << " bytes in " << (match.internet.now() - start).count()
                                                        << " us");
    BOOST_TEST(newcomer.machine->bytes_received > 1'000'000U);
    match.run(2s);
    BOOST_TEST(stalls() == before);
    BOOST_TEST(match.internet.largest <= 1280U);
}

}  // namespace lockstow::test
