#pragma once

#include <lockstow/net/enet/detail/connection.hpp>

#include <list>

namespace lockstow::net {

/// Whom to dial: a peer, an address, or both. With a meeting server, a peer is also tried through that.
struct Callee {
    PeerId peer{};
    Endpoint address;

    friend bool operator==(const Callee&, const Callee&) = default;
};

/// Makes connections, by dialling and by answering:
///
/// 1. The dialler knocks, and gets a cookie that depends on its address.
/// 2. Its hello gives the cookie back, with its public keys and a proof that it has the match key.
/// 3. The welcome has the other end's public keys, and a proof that only their owner can make.
/// 4. The dialler's first sealed packet proves the same of it.
///
/// So nothing is kept for a sender until it has shown both its address and the match key, and it is given nothing to
/// try passphrases against. No answer is longer than what it answers.
class Handshakes {
public:
    class Owner {
    public:
        [[nodiscard]] virtual bool has_room_for(PeerId peer) const = 0;
        virtual void connected(std::unique_ptr<Connection> connection) = 0;
        /// Nothing proves a refusal, but that its sender saw the dialler's packets.
        virtual void refused(const Callee& callee, CloseReason why) = 0;
        /// Someone has no connection of this name. Nothing proves that either.
        virtual void forgotten(std::uint16_t name) = 0;

    protected:
        ~Owner() = default;
    };

    Handshakes(Wire& wire, const Identity& identity, const MatchKey& key, Owner& owner);

    /// Keeps dialling for at least this long, unless it connects.
    void dial(const Callee& callee, Time time);
    /// Ends the dials for which only an address is known.
    void stop_dialling_addresses();
    /// Ends every handshake, and answers no more.
    void stop();
    void flush();

    /// Takes a packet that is not sealed.
    void receive(const Route& route, ByteSpan packet);
    /// Takes a sealed packet that no connection opened. If it ends a handshake, gives the connection that took it.
    Connection* receive_sealed(const Route& route, ByteSpan packet, Time arrived, bool name_is_known);

private:
    using Nonce = std::array<std::uint8_t, 8>;
    enum class Step : std::uint8_t;
    struct Knock;
    struct Cookie;
    struct Hello;
    struct Welcome;
    struct Refusal;
    struct Forgotten;

    struct Dial {
        Callee callee;
        Nonce nonce{};
        Time began{};
        Time until{};
        Time send_at{};
        std::optional<Identity> ephemeral{};
        /// From the last cookie, while hellos are left.
        Route route{};
        Proof cookie{};
        int hellos_left = 0;
    };
    /// A connection that waits for the dialler's first sealed packet.
    struct Answered {
        std::unique_ptr<Connection> connection;
        PublicKey their_ephemeral;
        Bytes welcome;
        Time until;
    };

    void send_next(Dial& dial);
    Dial* find_dial(const Nonce& nonce);
    static bool is_to(const Dial& dial, PeerId peer, const Route& route);
    [[nodiscard]] Proof cookie_for(const Route& route, const Nonce& nonce, std::int64_t periods_ago) const;
    [[nodiscard]] Proof proof_for(const Hello& hello) const;
    void refuse(const Route& route, const Nonce& nonce, CloseReason why);
    bool give_way_to(PeerId peer, const Route& route);
    void finish(std::unique_ptr<Connection> connection);

    void take(const Route& route, const Knock& knock);
    void take(const Route& route, const Cookie& cookie);
    void take(const Route& route, const Hello& hello);
    void take(const Route& route, const Welcome& welcome);
    void take(const Route& route, const Refusal& refusal);
    void take(const Route& route, const Forgotten& forgotten);
    void take_old_protocol(const Route& route, ByteSpan packet);

    Wire& wire_;
    const Identity& identity_;
    MatchKey key_;
    Owner& owner_;
    SecretKey cookie_key_;
    bool stopped_ = false;
    std::list<Dial> dials_;
    std::list<Answered> answered_;
};

}  // namespace lockstow::net
