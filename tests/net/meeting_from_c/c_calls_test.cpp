#include <boost/test/unit_test.hpp>

#include <lockstow/lockstow.h>
#include <lockstow/net/enet/meeting_server.hpp>

#include <atomic>
#include <thread>

// The C calls for invitations, with a real server on loopback, which C cannot start.

BOOST_AUTO_TEST_CASE(a_match_is_opened_and_entered_from_c) {
    using namespace lockstow;
    const MatchKey secret{{1}};
    const auto server = *MeetingServer::listen({.secret = secret});
    std::atomic<bool> stopping = false;
    std::thread thread([&] {
        while (!stopping) server->serve(std::chrono::milliseconds(5));
    });

    std::array<char, LOCKSTOW_INVITATION_SIZE> text{};
    BOOST_TEST(lockstow_new_invitation((std::string(253, 'x') + ":7").c_str(), true, text.data()) == LOCKSTOW_OK);
    BOOST_TEST(text.back() == 0);
    BOOST_TEST(lockstow_new_invitation("no port", false, text.data()) == LOCKSTOW_BAD_ARGUMENT);
    const std::string address = "127.0.0.1:" + std::to_string(server->port());
    BOOST_TEST(lockstow_new_invitation(address.c_str(), false, text.data()) == LOCKSTOW_OK);

    LockstowTransport* host = nullptr;
    LockstowTransport* guest = nullptr;
    LockstowMeetingSettings settings{text.data(), true};
    BOOST_TEST(lockstow_udp_meet(&settings, &host) == LOCKSTOW_SYSTEM_ERROR);
    BOOST_TEST(std::string(lockstow_error()).find("secret") != std::string::npos);
    const std::string secret_text = secret.text();
    settings.secret = secret_text.c_str();
    BOOST_TEST(lockstow_udp_meet(&settings, &host) == LOCKSTOW_OK);
    settings = {text.data() + 1};
    BOOST_TEST(lockstow_udp_meet(&settings, &guest) == LOCKSTOW_BAD_DATA);
    settings = {text.data()};
    BOOST_TEST(lockstow_udp_meet(&settings, &guest) == LOCKSTOW_OK);
    std::uint32_t direct = 1;
    std::uint32_t relayed = 1;
    BOOST_TEST(lockstow_udp_routes(guest, &direct, &relayed) == LOCKSTOW_OK);
    BOOST_TEST(direct + relayed == 0U);

    BOOST_TEST(lockstow_transport_free(guest) == LOCKSTOW_OK);
    BOOST_TEST(lockstow_transport_free(host) == LOCKSTOW_OK);
    stopping = true;
    thread.join();
    BOOST_TEST(server->counters().matches_opened == 1U);
}
