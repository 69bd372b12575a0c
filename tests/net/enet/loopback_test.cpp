#include <lockstow/net/enet/enet_transport.hpp>
#include <lockstow/net/session.hpp>

#include <enet/enet.h>
#include <boost/test/unit_test.hpp>

#include <algorithm>
#include <list>
#include <thread>

#include "net/session/tally.hpp"

namespace lockstow::test {

using namespace std::chrono_literals;

BOOST_AUTO_TEST_SUITE(loopback)

/// Peers on real sockets, whose sessions see a frame's time pass in each millisecond or so.
struct Party {
    struct Peer {
        std::unique_ptr<EnetTransport> transport;
        std::unique_ptr<Tally> game;
        std::optional<Session> session;
    };

    MatchKey key = MatchKey::random();
    MatchSetup setup = Tally::setup(3, InputStyle::commands);
    std::list<Peer> peers;
    std::chrono::microseconds now{};
    std::function<void()> each_step = [] {};

    Peer& add(Result<std::unique_ptr<EnetTransport>> transport, std::uint8_t local_players = 1) {
        BOOST_TEST_REQUIRE(static_cast<bool>(transport), transport.error().message);
        Peer& peer = peers.emplace_back(Peer{std::move(*transport), std::make_unique<Tally>(setup), {}});
        SessionSettings settings;
        settings.local_players = local_players;
        settings.report_folder = "";
        settings.drop_after = 20s;
        peer.session.emplace(*peer.game, setup, *peer.transport, settings);
        return peer;
    }
    Peer& host(const EnetSettings& settings = {}) { return add(EnetTransport::listen(key, settings)); }
    Peer& join(std::uint16_t port, std::uint8_t local_players = 1, const EnetSettings& settings = {}) {
        return add(EnetTransport::connect("127.0.0.1", port, key, settings), local_players);
    }

    bool run_until(const std::function<bool()>& done) {
        for (int step = 0; step < 10'000 && !done(); ++step) {
            now += 16'667us;
            for (Peer& peer : peers) peer.session->update(now);
            each_step();
            std::this_thread::sleep_for(500us);
        }
        return done();
    }
    /// Until every peer has confirmed this many frames more than the first has now.
    bool play(std::uint32_t frames) {
        const Frame goal = peers.front().session->confirmed_frame() + frames;
        return run_until([&] {
            return std::all_of(peers.begin(), peers.end(),
                               [&](Peer& peer) { return peer.session->confirmed_frame() >= goal; });
        });
    }
    std::string refusal(Peer& peer) {
        run_until([&] { return !peer.session->active(); });
        return peer.session->reason();
    }
};

BOOST_FIXTURE_TEST_CASE(players_link_up_directly_and_outlive_their_host, Party) {
    const std::uint16_t port = host().transport->port();
    Peer& second = join(port);
    join(port);
    Peer& spectator = join(port, 0);
    BOOST_TEST(play(200));
    BOOST_TEST(!second.session->links().at(1).relayed);
    peers.pop_front();
    BOOST_REQUIRE(second.session->submit(0, bytes_of(std::uint32_t{5})));
    BOOST_TEST(play(300));
    BOOST_TEST(spectator.session->host().value == second.session->host().value);
    BOOST_TEST(spectator.game->applied.size() == 1U);
}

BOOST_FIXTURE_TEST_CASE(without_introductions_the_host_relays, Party) {
    EnetSettings settings;
    settings.introduce_players = false;
    const std::uint16_t port = host(settings).transport->port();
    Peer& second = join(port);
    join(port);
    BOOST_TEST(play(200));
    BOOST_TEST(second.session->links().at(1).relayed);
}

BOOST_FIXTURE_TEST_CASE(only_the_token_reclaims_a_seat, Party) {
    const std::uint16_t port = host().transport->port();
    EnetSettings settings;
    settings.token = SeatToken::random();
    join(port);
    join(port, 1, settings);
    BOOST_TEST(play(600));
    const Player seat = peers.back().session->players()[0];
    peers.pop_back();
    BOOST_TEST(refusal(join(port)).starts_with("the match is full"));
    peers.pop_back();
    Peer& back = join(port, 1, settings);
    BOOST_TEST_REQUIRE(run_until([&] { return back.session->state() == SessionState::playing; }));
    BOOST_TEST(back.session->players()[0].value == seat.value);
    BOOST_TEST(play(100));
}

BOOST_FIXTURE_TEST_CASE(a_wrong_key_and_a_full_host_are_told_why, Party) {
    EnetSettings settings;
    settings.max_connections = 1;
    const std::uint16_t port = host(settings).transport->port();
    BOOST_TEST(refusal(add(EnetTransport::connect("localhost", port, MatchKey::random()))) == "the key is wrong");
    Peer& first = join(port);
    BOOST_TEST(run_until([&] { return static_cast<bool>(first.session->host()); }));
    BOOST_TEST(refusal(join(port)).starts_with("the match is full"));
    settings.port = port;
    BOOST_TEST(EnetTransport::listen(key, settings).error().message.starts_with("cannot listen on 127.0.0.1:"));
    BOOST_TEST((EnetTransport::listen(key, settings).error().code == ErrorCode::network));
}

BOOST_AUTO_TEST_CASE(large_messages_pass_only_from_a_trusted_peer) {
    const MatchKey key = MatchKey::random();
    const auto host = *EnetTransport::listen(key);
    const auto guest = *EnetTransport::connect("127.0.0.1", host->port(), key);
    const auto next_message = [&] {
        for (int step = 0; step < 10'000; ++step) {
            guest->receive();
            if (const auto packet = host->receive()) return to_bytes(packet->bytes);
            host->wait(1ms);
        }
        return Bytes{};
    };
    for (int step = 0; step < 10'000 && !guest->host(); ++step, host->wait(1ms)) {
        guest->receive();
        host->receive();
    }
    Bytes large(1'000'000);
    for (std::size_t at = 0; at < large.size(); ++at) large[at] = static_cast<std::uint8_t>(at % 251);
    guest->send(host->self(), Channel::reliable, large);
    guest->send(host->self(), Channel::reliable, Bytes{1});
    BOOST_TEST(next_message() == Bytes{1});
    host->trust(guest->self());
    guest->send(host->self(), Channel::reliable, large);
    BOOST_TEST((next_message() == large));
}

/// Stands between a peer and the host on loopback. It passes each datagram on, repeats an old one, and adds noise.
class Meddler {
public:
    explicit Meddler(std::uint16_t host_port) : host_{ENET_HOST_TO_NET_32(0x7F000001), host_port}, own_{host_.host, 0} {
        enet_socket_bind(socket_, &own_);
        enet_socket_get_address(socket_, &own_);
        enet_socket_set_option(socket_, ENET_SOCKOPT_NONBLOCK, 1);
    }
    ~Meddler() { enet_socket_destroy(socket_); }
    Meddler(const Meddler&) = delete;
    Meddler& operator=(const Meddler&) = delete;

    [[nodiscard]] std::uint16_t port() const { return own_.port; }
    [[nodiscard]] bool has_seen(std::string_view text) const {
        return std::any_of(to_host_.begin(), to_host_.end(),
                           [&](const Bytes& one) { return as_text(one).find(text) != std::string::npos; });
    }

    void pump() {
        for (ENetAddress from{};;) {
            Bytes datagram(1500);
            ENetBuffer buffer{datagram.data(), datagram.size()};
            const int size = enet_socket_receive(socket_, &from, &buffer, 1);
            if (size <= 0) return;
            datagram.resize(static_cast<std::size_t>(size));
            send(from.port == host_.port ? peer_ : host_, datagram);
            if (from.port == host_.port) continue;
            peer_ = from;
            to_host_.push_back(datagram);
            send(host_, to_host_[static_cast<std::size_t>(random_.below(to_host_.size()))]);
            for (std::uint8_t& byte : datagram) byte = random_.between<std::uint8_t>(0, 255);
            send(host_, datagram);
        }
    }

private:
    void send(const ENetAddress& to, Bytes& datagram) const {
        const ENetBuffer buffer{datagram.data(), datagram.size()};
        enet_socket_send(socket_, &to, &buffer, 1);
    }

    ENetSocket socket_ = enet_socket_create(ENET_SOCKET_TYPE_DATAGRAM);
    ENetAddress host_;
    ENetAddress own_;
    ENetAddress peer_{};
    std::vector<Bytes> to_host_;
    Random random_ = Random::stream(1, "meddler");
};

BOOST_FIXTURE_TEST_CASE(repeats_and_noise_do_nothing_and_nothing_is_in_the_clear, Party) {
    Peer& first = host();
    Meddler meddler(first.transport->port());
    each_step = [&] { meddler.pump(); };
    Peer& second = join(meddler.port(), 2);
    BOOST_TEST(play(50));
    BOOST_REQUIRE(second.session->submit(0, as_bytes("gold")));
    BOOST_TEST(play(300));
    BOOST_TEST(first.game->applied['g' | 'o' << 8U].times == 1U);
    BOOST_TEST(first.session->stats().packets_rejected == 0U);
    BOOST_TEST((!meddler.has_seen("gold") && !meddler.has_seen("tally")));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace lockstow::test
