#pragma once

#include <lockstow/net/detail/lobby/match_transport.hpp>

namespace lockstow::net::lobby {

/// One machine's view of the lobby, its requests to the host, and the matches that it is in.
class Guest {
public:
    Guest(Outbox& outbox, const LobbySettings& settings, const Time& now, std::string content)
        : outbox_(outbox), settings_(settings), now_(now), content_(std::move(content)) {}

    /// Starts a new visit.
    void join(std::uint64_t visit);
    void update();
    void receive(ToGuest message);
    void leave();
    /// Ends the visit, and tells every match that the host is gone.
    void end(LobbyState how, const Error& why);

    /// The changes that go to the host next.
    Wish& wish() { return wish_ ? *wish_ : wish_.emplace(); }
    void send_wish();
    Status say(ByteSpan message, PeerId to);

    [[nodiscard]] LobbyPeer* find(PeerId peer);
    [[nodiscard]] MatchTransport* match(MatchId id) const;
    void lose_in_matches(PeerId peer, std::string_view why);

    LobbyState state = LobbyState::joining;
    Error reason;
    std::vector<LobbyPeer> peers;
    MatchSetup setup;
    std::uint32_t proposal = 0;
    std::vector<LobbyNotice> notices;
    std::shared_ptr<MatchTransport> offered;  ///< the latest match, until the game takes it

private:
    void take(const Dismissed& dismissed);
    void take(const Admitted& admitted);
    void take(SentSetup& sent);
    void take(MatchStarted& started);
    void take(PeerList& list);
    void take(Said& said);
    void take(const Ping& ping);
    void take(const SeatsRefused& refused);
    void take(const MatchLeft& left);
    void fill_in_content(SentSetup& sent);

    Outbox& outbox_;
    const LobbySettings& settings_;
    const Time& now_;
    std::string content_;
    std::uint64_t visit_ = 0;
    bool admitted_ = false;
    Time heard_{};
    Time send_at_{};
    std::optional<Wish> wish_;
    RateLimit messages_{40, 20};
    std::vector<std::shared_ptr<MatchTransport>> matches_;
};

}  // namespace lockstow::net::lobby
