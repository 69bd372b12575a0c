#pragma once

#include <lockstow/net/enet/detail/handshake.hpp>

namespace lockstow::net {

using Connections = std::map<PeerId, std::unique_ptr<Connection>>;

/// The first byte of a note. Each goes on with a peer's id and an address, either of which may be empty.
enum class Note : std::uint8_t {
    host,         ///< whom the sender takes for the host, and where
    player,       ///< where a player is, which may be the sender
    own_network,  ///< where the sender is within its own network
    spectator,    ///< where someone is whom the next host must dial, or with no address that they have gone
    newcomer,     ///< where someone is who looks for the host now
};

/// Knows who plays and where peers are, and decides who is told.
///
/// Without a meeting server, the host tells the players where each other are. It tells its successor where the
/// spectators are, and tells a spectator only of the next host, when it leaves. The others tell the host where anyone
/// is and anyone where the host is, which opens the way to a host behind a NAT. With a server, each player tells the
/// others its own addresses, and spectators stay on the server.
class Contacts {
public:
    Contacts(Wire& wire, Handshakes& handshakes, const Connections& connections, PeerId self,
             const EnetSettings& settings);

    void set_host(PeerId peer);
    void set_players(std::span<const PeerId> peers);
    void connected(const Connection& connection);
    void moved(const Connection& connection);
    void lost(PeerId peer, CloseReason why);
    void take_note(Connection& from, ByteSpan note);
    /// Sends the notes that any of the above has called for.
    void flush();
    /// Call it before closing the connections.
    void hand_over();

    [[nodiscard]] bool is_in_match() const { return !players_.empty(); }
    /// Dials the peer for a while. False if there is no way to.
    bool dial(PeerId peer, Time time);
    /// Whom a connected peer takes for the host, if it has said.
    [[nodiscard]] Callee host_named_by(PeerId peer) const;
    /// Dials a host that someone has named.
    void follow(const Callee& host, Time time);
    [[nodiscard]] std::vector<Endpoint> player_addresses() const;

private:
    struct Contact {
        Endpoint address;
        bool has_played = false;
        bool watches = false;
    };
    /// What has passed over one connection.
    struct Exchange {
        std::map<std::pair<Note, PeerId>, Endpoint> told;
        Callee told_host;
        Callee named_host;
        std::array<Endpoint, 2> offered{};  ///< its own addresses, which are tried once both ends are players
    };

    [[nodiscard]] bool plays(PeerId peer) const;
    [[nodiscard]] PeerId successor() const;
    [[nodiscard]] Endpoint address_of(PeerId peer) const;
    [[nodiscard]] bool may_introduce() const;
    Contact& contact(PeerId peer);
    void learn(PeerId peer, Endpoint address);
    void tell(Connection& to, Note kind, PeerId peer, Endpoint address);
    void tell_host(Connection& to);
    void introduce_others(Connection& to);
    void swap_own_addresses(Connection& with);

    Wire& wire_;
    Handshakes& handshakes_;
    const Connections& connections_;
    PeerId self_;
    bool introduces_;
    Time connect_timeout_;
    PeerId host_;
    std::vector<PeerId> players_;
    std::map<PeerId, Contact> contacts_;
    std::map<PeerId, Exchange> exchanges_;
    Endpoint own_address_;
    bool changed_ = false;
};

}  // namespace lockstow::net
