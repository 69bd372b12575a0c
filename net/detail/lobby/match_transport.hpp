#pragma once

#include <lockstow/net/detail/lobby/lobby_messages.hpp>

namespace lockstow::net::lobby {

/// One match's share of a lobby's connections. What it sends carries the match's id, and it receives only what the
/// lobby hands it, so that no packet reaches another match.
class MatchTransport final : public Transport {
public:
    MatchTransport(Transport& carrier, MatchStarted started) : carrier_(carrier), started_(std::move(started)) {}

    [[nodiscard]] const MatchStarted& started() const { return started_; }
    /// Whether the session has found the peer to be a player or the host.
    [[nodiscard]] bool trusts(PeerId peer) const;
    /// Keeps a copy for the session. A peer that sends more than the session reads loses its connection.
    void deliver(PeerId from, ByteSpan bytes, std::optional<std::chrono::microseconds> waited = {});
    void lose(PeerId peer, std::string_view why);

    [[nodiscard]] PeerId self() const override { return carrier_.self(); }
    [[nodiscard]] PeerId host() const override { return carrier_.host(); }
    void send(PeerId to, Channel channel, ByteSpan bytes) override;
    std::optional<Packet> receive() override;
    void flush() override { carrier_.flush(); }
    void trust(PeerId peer) override;
    [[nodiscard]] std::size_t max_packet_size() const override {
        return std::min(carrier_.max_packet_size(), max_datagram_size) - match_prefix_size;
    }
    void set_host(PeerId peer) override { carrier_.set_host(peer); }
    void set_players(std::span<const PeerId> peers) override { carrier_.set_players(peers); }

private:
    /// What one peer has in `arriving_`.
    struct Share {
        PeerId peer;
        std::size_t bytes = 0;
        bool overflowed = false;
        bool just_lost = false;  ///< its latest entry is a loss
    };

    Share* share_of(PeerId peer);
    void keep(Share& share, const Packet& packet);

    Transport& carrier_;
    MatchStarted started_;
    std::vector<PeerId> trusted_;
    std::vector<Share> shares_;
    // Two queues, so that a packet that the session holds stays in place while more arrive.
    ByteWriter arriving_;
    ByteWriter reading_;
    ByteReader unread_{ByteSpan()};
    ByteWriter tagged_;
};

}  // namespace lockstow::net::lobby
