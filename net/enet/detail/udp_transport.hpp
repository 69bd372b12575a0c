#pragma once

#include <lockstow/net/enet/detail/contacts.hpp>

#include <deque>
#include <set>

namespace lockstow::net {

/// All that `EnetTransport` does, on any `Network`. That class says when to call what.
class UdpTransport final : public Transport, private Handshakes::Owner {
public:
    using Made = Result<std::unique_ptr<UdpTransport>>;

    static Made listen(Network& network, const MatchKey& key, const EnetSettings& settings);
    static Made connect(Network& network, const std::string& host, std::uint16_t port, const MatchKey& key,
                        const EnetSettings& settings);
    /// Opens a socket that can reach `remote`, such as a meeting server. Make a `Rendezvous` from its `socket` and
    /// `identity`, and pass that to `meet_through`.
    static Made open_towards(Network& network, Endpoint remote, const MatchKey& key, const EnetSettings& settings);
    void meet_through(std::unique_ptr<Rendezvous> rendezvous, bool hosting);

    UdpTransport(Network& network, std::unique_ptr<Socket> socket, const MatchKey& key, const EnetSettings& settings);
    ~UdpTransport() override;
    UdpTransport(const UdpTransport&) = delete;
    UdpTransport& operator=(const UdpTransport&) = delete;

    [[nodiscard]] PeerId self() const override { return identity_.id; }
    [[nodiscard]] PeerId host() const override { return host_; }
    void send(PeerId to, Channel channel, ByteSpan bytes) override;
    std::optional<Packet> receive() override;
    void flush() override;
    void trust(PeerId peer) override;
    void set_host(PeerId peer) override { contacts_.set_host(peer); }
    void set_players(std::span<const PeerId> peers) override { contacts_.set_players(peers); }

    void wait(Time time);
    void close(Time time);

    [[nodiscard]] Socket& socket() const { return wire_.socket(); }
    [[nodiscard]] const Identity& identity() const { return identity_; }
    /// The present route to a peer, or nothing without a connection.
    [[nodiscard]] std::optional<Route> route_to(PeerId peer) const;
    [[nodiscard]] std::vector<PeerRoute> routes() const;
    [[nodiscard]] std::vector<Endpoint> player_addresses() const { return contacts_.player_addresses(); }

private:
    /// Reliable messages for a peer that is being dialled.
    struct Unsent {
        Time until{};
        std::size_t size = 0;
        std::vector<Bytes> messages;
    };
    /// From `connect` until a host is found.
    struct Search {
        Endpoint first;
        PeerId wanted{};  ///< whom someone has named as the host
    };

    [[nodiscard]] bool has_room_for(PeerId peer) const override;
    void connected(std::unique_ptr<Connection> connection) override;
    void refused(const Callee& callee, CloseReason why) override;
    void forgotten(std::uint16_t name) override;

    void begin_hosting();
    void take(const Datagram& datagram);
    void take_sealed(const Route& route, ByteSpan packet, std::uint16_t name, Time arrived);
    void drop_ended();
    void look_for_host();
    [[nodiscard]] Callee best_guess_at_host() const;
    void follow_server();
    void give_up(std::string_view why);

    EnetSettings settings_;
    Identity identity_;
    Wire wire_;
    Connections connections_;
    Handshakes handshakes_;
    Contacts contacts_;
    PeerId host_;
    std::optional<Search> search_;
    bool ever_connected_ = false;
    bool given_up_ = false;
    std::set<PeerId> trusted_;
    std::map<PeerId, Unsent> unsent_;
    std::deque<std::pair<PeerId, std::string>> losses_;
    std::string loss_text_;
    Connection* reading_ = nullptr;  ///< the one that took the last packet, while it may have messages
    std::optional<Time> waited_;     ///< of that packet
    Time emptied_at_;                ///< when the socket last had nothing
    Time flushed_at_;
};

}  // namespace lockstow::net
