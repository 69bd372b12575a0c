#pragma once

#include <lockstow/net/transport.hpp>
#include <lockstow/sim/core/result.hpp>

#include <array>
#include <chrono>
#include <memory>

namespace lockstow {

namespace net {
class UdpTransport;
}

struct Invitation;

/// The secret that admits to a match: 128 bits.
struct MatchKey {
    std::array<std::uint8_t, 16> bytes{};

    /// A new key from the system's random numbers. The host makes one for each match, and gives it to the players.
    static MatchKey random();
    /// 32 hex digits are the key itself. Any other text is a passphrase, and goes through Argon2id, which takes 64 MiB
    /// and a moment. Space at either end is ignored.
    static Result<MatchKey> parse(std::string_view text);
    /// The 32 hex digits that `parse` reads back.
    [[nodiscard]] std::string text() const;
};

/// The secret behind a peer's id. Whoever holds it is that peer, and can reclaim its seats.
struct SeatToken {
    std::array<std::uint8_t, 32> bytes{};

    /// A new identity. Store its `text` before joining, to come back after a restart.
    static SeatToken random();
    /// From 64 hex digits.
    static Result<SeatToken> parse(std::string_view text);
    /// The 64 hex digits that `parse` reads back.
    [[nodiscard]] std::string text() const;
};

struct EnetSettings {
    /// The local IPv4 address, or "0.0.0.0" for all. Without one, a host takes the loopback address, and so does a
    /// peer that joins a host there.
    std::optional<std::string> bind;
    std::uint16_t port = 0;  ///< the local one; 0 for any that is free
    /// This peer's identity. Keep it to reclaim the seat after a restart. Without one, it is new.
    std::optional<SeatToken> token;
    /// Lets players learn each other's addresses, for direct links. Off, this peer passes no address on.
    bool introduce_players = true;
    std::uint16_t max_connections = 128;
    /// How long a host may take to answer. Here and below, time in which the game makes no updates does not count.
    std::chrono::milliseconds connect_timeout{5000};
    /// A silent connection is closed after this long. Keep it above `SessionSettings::drop_after`.
    std::chrono::milliseconds timeout{30'000};
    /// More places for `connect` to ask at, each as "ADDRESS:PORT". After a restart, pass the last `player_addresses`,
    /// and the match is found even if its first host has gone.
    std::vector<std::string> other_addresses;
    /// For `listen_via`, on a meeting server that has a secret.
    std::optional<MatchKey> server_secret;
};

/// The way that packets take to one connected peer.
struct PeerRoute {
    PeerId peer;
    bool relayed = false;  ///< through the meeting server

    bool operator==(const PeerRoute&) const = default;
};

/// UDP, with every packet authenticated and encrypted. Every peer listens, so players reach each other directly where
/// their networks allow it, and any of them can take over as the host.
class EnetTransport final : public Transport {
public:
    /// Opens the socket of a host. Call it before making the session, and keep the transport until that is gone.
    static Result<std::unique_ptr<EnetTransport>> listen(const MatchKey& key, const EnetSettings& settings = {});
    /// The same for a peer that joins. It looks the host's name up, which may block, and connects during the first
    /// updates. Any player there will say where the host is now. A failure to connect reaches the session.
    static Result<std::unique_ptr<EnetTransport>> connect(const std::string& host, std::uint16_t port,
                                                          const MatchKey& key, const EnetSettings& settings = {});
    /// Hosts through the invitation's meeting server, and needs no open port. It blocks until the server has opened the
    /// match, or for `connect_timeout`. Then give the invitation's text to the guests.
    static Result<std::unique_ptr<EnetTransport>> listen_via(const Invitation& invitation,
                                                             const EnetSettings& settings = {});
    /// Joins whoever hosts that match now. It blocks and fails as the other `connect` does.
    static Result<std::unique_ptr<EnetTransport>> connect(const Invitation& invitation,
                                                          const EnetSettings& settings = {});
    /// Drops every connection at once. Call `close` first for the last messages to arrive.
    ~EnetTransport() override;

    // The session calls these; `Transport` says when.

    [[nodiscard]] PeerId self() const override;
    [[nodiscard]] PeerId host() const override;
    void send(PeerId to, Channel channel, ByteSpan bytes) override;
    std::optional<Packet> receive() override;
    void flush() override;
    void trust(PeerId peer) override;
    void set_host(PeerId peer) override;
    void set_players(std::span<const PeerId> peers) override;

    /// The local port, which is fixed for the transport's life. Ask when the settings left it to the system.
    [[nodiscard]] std::uint16_t port() const;
    /// Where the other players were last known to be, for `EnetSettings::other_addresses`. Ask between updates.
    [[nodiscard]] std::vector<std::string> player_addresses() const;
    /// A copy of the present routes, in the order of the peers' ids. Ask between updates.
    [[nodiscard]] std::vector<PeerRoute> routes() const;
    /// Blocks until a packet has come or the time is up. Call it between updates, in a loop that has no display.
    void wait(std::chrono::milliseconds time);
    /// Blocks until all that was sent has arrived and the connections are closed, or the time is up. Call it after
    /// `Session::leave`.
    void close(std::chrono::milliseconds time = std::chrono::seconds(2));

private:
    explicit EnetTransport(std::unique_ptr<net::UdpTransport> udp);
    static Result<std::unique_ptr<EnetTransport>> wrap(Result<std::unique_ptr<net::UdpTransport>> udp);

    std::unique_ptr<net::UdpTransport> udp_;
};

}  // namespace lockstow
