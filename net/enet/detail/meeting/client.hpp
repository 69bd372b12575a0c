#pragma once

#include <lockstow/net/enet/detail/meeting/packets.hpp>
#include <lockstow/net/enet/detail/rendezvous.hpp>
#include <lockstow/net/enet/invitation.hpp>

namespace lockstow::net::meeting {

/// A peer's side of the meeting server's protocol. It enters the match, and enters it again whenever the server does
/// not know it: after a new port, a long outage, or a restart of the server.
class Client final : public Rendezvous {
public:
    struct Settings {
        Invitation invitation;
        Endpoint server;  ///< the invitation's, looked up
        bool opens_match = false;
        std::optional<MatchKey> secret;
        Time patience = std::chrono::seconds(5);  ///< for the first entry
    };

    Client(Socket& socket, const Identity& identity, const Settings& settings);
    /// Tells the server, which otherwise finds out in half a minute.
    ~Client() override;
    Client(const Client&) = delete;
    Client& operator=(const Client&) = delete;

    [[nodiscard]] Endpoint server() const override { return server_; }
    void tick(Time now) override;
    std::optional<Forwarded> receive(ByteSpan datagram, Time now) override;
    void forward(PeerId to, ByteSpan packet) override;
    [[nodiscard]] Endpoint own_address() const override { return own_address_; }
    [[nodiscard]] bool is_private() const override { return invitation_.private_addresses; }
    [[nodiscard]] PeerId host() const override { return host_; }
    void set_hosting(bool hosting) override;
    void set_players(std::span<const PeerId> players) override;
    [[nodiscard]] std::string_view failure() const override { return failure_; }

    /// Whether the server has ever let this peer in.
    [[nodiscard]] bool admitted() const { return static_cast<bool>(own_address_); }
    /// Whether `failure` is the server's answer, and not its silence.
    [[nodiscard]] bool refused() const { return refusal_.has_value(); }

private:
    void take_challenge(ByteReader in);
    void take_refusal(ByteReader in, Time now);
    void take_news(ByteReader in, Time now);
    void send_tagged();

    Socket& socket_;
    Identity identity_;
    Invitation invitation_;
    Endpoint server_;
    Time patience_;
    KeyPair match_;
    Digest permit_{};
    std::uint64_t nonce_ = random_value<std::uint64_t>();
    Intent intent_;
    bool hosting_;
    std::vector<PeerId> heirs_;

    PublicKey server_key_{};
    std::optional<TagKeys> keys_;
    bool entering_ = true;
    std::uint64_t sequence_ = 0;
    std::uint64_t answered_ = 0;  ///< the newest sequence that has had its news
    Time next_send_{};
    Time next_hello_{};
    Time heard_{};
    Endpoint own_address_;
    PeerId host_;
    std::optional<Reason> refusal_;
    std::string failure_;
    ByteWriter out_;
};

}  // namespace lockstow::net::meeting
