#include <lockstow/net/enet/enet_transport.hpp>

#include "net/session/arena_match.hpp"

namespace lockstow::test {

BOOST_AUTO_TEST_SUITE(desync_over_udp)

void expect_blame_for_every_holding(Bug bug, DesyncFinding finding) {
    for (const Holding holding : holdings) {
        const MatchKey key = MatchKey::random();
        const std::unique_ptr<EnetTransport> host = *EnetTransport::listen(key);
        const std::unique_ptr<EnetTransport> guest = *EnetTransport::connect("127.0.0.1", host->port(), key);
        ArenaMatch match(holding, bug);
        match.connect(*host);
        match.connect(*guest);
        while (match.step() && match.steps < 5000) guest->wait(std::chrono::milliseconds(1));
        BOOST_TEST_CONTEXT("holding " << static_cast<int>(holding)) { match.expect_blame(finding); }
    }
}

BOOST_AUTO_TEST_CASE(an_uninitialised_read) {
    expect_blame_for_every_holding(Bug::uninitialised_read, DesyncFinding::machine_or_peer);
}

BOOST_AUTO_TEST_CASE(a_member_left_out_of_the_field_list) {
    expect_blame_for_every_holding(Bug::member_left_out, DesyncFinding::outside_store);
}

BOOST_AUTO_TEST_CASE(the_local_player_processed_first) {
    expect_blame_for_every_holding(Bug::local_player_first, DesyncFinding::machine_or_peer);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace lockstow::test
