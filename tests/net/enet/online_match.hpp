#pragma once

#include <lockstow/net/enet/detail/udp_transport.hpp>
#include <lockstow/net/enet/invitation.hpp>
#include <lockstow/net/enet/meeting_server.hpp>
#include <lockstow/net/session.hpp>

#include "net/enet/internet.hpp"
#include "net/session/tally.hpp"

namespace lockstow::test {

/// Real sessions over the real transport, on a simulated internet. Each peer updates 60 times a second, at its own
/// moments, presses buttons, and asks to come back whenever it is cut off.
class OnlineMatch {
public:
    static constexpr std::uint16_t host_port = 7777;
    static constexpr Time update_interval{16'667};

    struct Peer {
        Machine* machine = nullptr;
        std::unique_ptr<net::UdpTransport> transport;
        std::unique_ptr<Game> game;
        std::optional<Session> session;
        Time update_at{};
        int players_left = 0;  ///< how many `PlayerLeft` it was told of

        [[nodiscard]] bool is(SessionState state) const { return session->state() == state; }
    };

    explicit OnlineMatch(std::uint8_t players, std::uint64_t seed = 1);

    /// Starts a meeting server. From then on, peers host and join through it.
    Machine& serve(bool private_addresses = false);
    /// Each gives the peer a token from the seed, unless `network` has one.
    Peer& host(Machine& machine);
    Peer& join(Machine& machine, std::uint8_t local_players = 1);
    /// The program ends without a word.
    void crash(Peer& peer);
    /// It leaves the match and closes its transport, while the others go on.
    void quit(Peer& peer);

    void run(Time time);
    bool run_until(Time longest, const std::function<bool()>& done);
    /// Until everyone has a place and has confirmed a frame that nobody had run at the call.
    bool all_take_part_within(Time longest);
    /// Whether all finish within this time, with one hash.
    bool finishes_within(Time longest);
    /// Each peer's state, for a failed test.
    [[nodiscard]] std::string states() const;

    Internet internet;
    MatchKey key{{1}};
    MatchSetup setup;
    SessionSettings settings;
    EnetSettings network;
    Endpoint host_address;
    std::function<std::unique_ptr<Game>()> make_game = [this] { return std::make_unique<Tally>(setup); };
    std::unique_ptr<MeetingServer> server;
    std::list<Peer> peers;

private:
    Peer& add(Machine& machine, net::UdpTransport::Made transport, std::uint8_t local_players);
    net::UdpTransport::Made meet(Machine& machine, bool hosting);
    EnetSettings next_network_settings();
    void update_peers();

    Random random_;
    std::optional<Invitation> invitation_;
};

}  // namespace lockstow::test
