#include <lockstow/net/enet/enet_transport.hpp>

#include <enet/enet.h>
#include <boost/test/unit_test.hpp>

namespace lockstow::test {

BOOST_AUTO_TEST_SUITE(old_version)

/// ENet on loopback, as version 1 of the transport used it.
struct OldPeer {
    OldPeer() {
        BOOST_REQUIRE(enet_initialize() == 0);
        enet = enet_host_create(&address, 160, 2, 0, 0);
        BOOST_REQUIRE(enet != nullptr);
    }
    ~OldPeer() {
        enet_host_destroy(enet);
        enet_deinitialize();
    }
    OldPeer(const OldPeer&) = delete;
    OldPeer& operator=(const OldPeer&) = delete;

    ENetAddress address{ENET_HOST_TO_NET_32(0x7F000001), 0};
    ENetHost* enet = nullptr;
    ENetEvent event{};
    MatchKey key = MatchKey::random();
};

BOOST_FIXTURE_TEST_CASE(an_old_client_is_told_that_the_protocol_differs, OldPeer) {
    const auto host = *EnetTransport::listen(key);
    address.port = host->port();
    enet_host_connect(enet, &address, 2, 1);
    for (int step = 0; step < 20'000 && enet_host_service(enet, &event, 1) == 0; ++step)
        BOOST_REQUIRE(!host->receive());
    BOOST_TEST(event.type == ENET_EVENT_TYPE_DISCONNECT);
    BOOST_TEST(event.data == 2U);
}

BOOST_FIXTURE_TEST_CASE(a_client_says_that_its_host_is_old_and_frees_the_slot, OldPeer) {
    const auto guest = *EnetTransport::connect("127.0.0.1", enet->address.port, key);
    std::optional<Packet> packet;
    for (int step = 0; step < 20'000 && !packet; ++step, packet = guest->receive()) enet_host_service(enet, &event, 1);
    BOOST_REQUIRE(packet && packet->lost && packet->from == guest->host());
    BOOST_TEST(as_text(packet->bytes) == "the protocol differs: the host runs an older version of the game");
    const ENetPeer& slot = enet->peers[0];
    for (int step = 0; step < 1000 && slot.state != ENET_PEER_STATE_DISCONNECTED; ++step)
        enet_host_service(enet, &event, 1);
    BOOST_TEST(slot.state == ENET_PEER_STATE_DISCONNECTED);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace lockstow::test
