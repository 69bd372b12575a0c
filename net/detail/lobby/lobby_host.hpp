#pragma once

#include <lockstow/net/detail/lobby/lobby_guest.hpp>

namespace lockstow::net::lobby {

/// Decides who is in the lobby and in which seat, passes their messages on, and starts matches.
class Host {
public:
    /// `own` is this machine's guest, which holds its matches.
    Host(Outbox& outbox, const LobbySettings& settings, const Time& now, Guest& own, MatchSetup setup)
        : outbox_(outbox), settings_(settings), now_(now), own_(own), next_(std::move(setup)) {}

    void update();
    void receive(PeerId from, ToHost message);
    /// Takes a peer out of the lobby and its matches.
    void remove(PeerId peer, const std::string& why, bool refused = false);
    void bar(PeerId peer);
    [[nodiscard]] bool is_barred(PeerId peer) const;
    void close();
    /// Sends the list of peers now, if it has changed.
    void publish();

    void set_setup(MatchSetup setup);
    [[nodiscard]] Status check_ready() const;
    [[nodiscard]] bool is_full() const { return taken_seats() == all_seats(); }
    /// `first_id` is the same for all of a lobby's matches.
    Status start(std::optional<Bytes> settings, MatchId first_id);

private:
    struct Visitor {
        Entry entry;
        std::uint64_t visit = 0;
        Hash content = 0;  ///< of what it holds
        Time heard{};
        Time round_trip{};
        RateLimit requests;
    };
    struct HashedSetup {
        explicit HashedSetup(MatchSetup whole) : setup(std::move(whole)), content(hash_text(setup.content)) {}

        MatchSetup setup;
        Hash content;
    };
    /// The latest match, for as long as this machine is in it.
    struct Running {
        MatchId id = 0;
        std::vector<PeerId> seat_owners;
        HashedSetup played;
    };

    Visitor* find(PeerId peer);
    [[nodiscard]] Mask all_seats() const { return bit(next_.setup.players) - 1; }
    [[nodiscard]] Mask taken_seats() const;
    [[nodiscard]] Status check_welcome(PeerId peer, const Join& join);
    void admit(PeerId peer, Join join);
    void take(Visitor& from, Wish& wish);
    void take(const Visitor& from, Said& said);
    void take(Visitor& from, const Pong& pong);
    void take(const Visitor& from, const MatchLeft& left);
    void take(const Visitor& from, const Goodbye& goodbye);
    void call_off_if_awaited(PeerId peer, std::string_view why = "a player left before the match began");
    void propose_again();
    SentSetup setup_for(Visitor& visitor, const HashedSetup& hashed);
    void invite(Visitor& visitor);
    void to_all(const ToGuest& message);

    Outbox& outbox_;
    const LobbySettings& settings_;
    const Time& now_;
    Guest& own_;
    HashedSetup next_;
    std::optional<Running> running_;
    std::vector<Visitor> visitors_;
    std::vector<PeerId> barred_;
    std::uint32_t matches_ = 0;
    std::uint32_t proposal_ = 0;
    bool changed_ = false;
    Time publish_at_{};
    Time ping_at_{};
    Time admit_at_{};
    RateLimit arrivals_{2 * max_lobby_peers, 10};
};

}  // namespace lockstow::net::lobby
