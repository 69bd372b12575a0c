#pragma once

#include <lockstow/net/session.hpp>

namespace lockstow {

namespace net::lobby {
class MatchTransport;
}

inline constexpr std::size_t max_lobby_peers = 64;
/// These four are in bytes. The last is for a setup's content and settings together.
inline constexpr std::size_t max_lobby_name_size = 32;
inline constexpr std::size_t max_lobby_choice_size = 128;
inline constexpr std::size_t max_lobby_message_size = 1024;
inline constexpr std::size_t max_lobby_setup_size = std::size_t{16} << 20U;

/// One peer's choices. A lobby copies them when it is made.
struct LobbySettings {
    std::string name;  ///< what the others see
    /// How many seats to take on arrival. If there are not that many free, it takes none.
    std::uint8_t local_players = 1;
    /// A peer that is silent for this long is out of the lobby. Keep it above `SessionSettings::drop_after`.
    std::chrono::milliseconds drop_after{15'000};
    /// The host's: how many may be there, itself included.
    std::size_t max_peers = 32;
};

enum class LobbyState : std::uint8_t {
    joining,
    open,
    cut_off,  ///< the host has gone, or cannot be reached
    refused,  ///< by the host, or for settings out of range
    left,
};
constexpr std::array<std::string_view, 5> enum_names(LobbyState /*tag*/) {
    return {"joining", "open", "cut off", "refused", "left"};
}

/// A machine in the lobby.
struct LobbyPeer {
    PeerId id;
    std::string name;           ///< with any control characters spelt out
    std::vector<Player> seats;  ///< for the next match, in order; none for a spectator
    bool ready = false;
    Bytes choice;                      ///< from its `set_choice`
    std::chrono::microseconds ping{};  ///< its round trip to the host; 0 until that is measured
};

struct LobbyNotice {
    enum class Kind : std::uint8_t {
        joined,         ///< also for each peer that was there before this one, and for this one
        left,           ///< by choice or not
        message,        ///< from `Lobby::send`
        seats_refused,  ///< another peer was quicker to a seat that this one chose
    };

    Kind kind = Kind::message;
    PeerId peer;       ///< who joined, left or sent it
    std::string name;  ///< that peer's
    Bytes bytes;       ///< the message, which may be any bytes at all
};

/// A match that the lobby's host has started. This peer is in it until both this and its session are destroyed.
class LobbyMatch {
public:
    /// Make the game from this. It lives as long as this object.
    [[nodiscard]] const MatchSetup& setup() const;
    /// The peer in each seat, or none for an empty one. It lives as long as this object.
    [[nodiscard]] const std::vector<PeerId>& seat_owners() const;
    /// Counts the lobby's matches from 1.
    [[nodiscard]] std::uint32_t number() const;
    /// This peer's session, in the seats that it chose or else as a spectator. Call it once. It fills in
    /// `local_players`, `players_to_start` and `seat_owners`. The game and the lobby's transport must outlive it.
    [[nodiscard]] Session play(Game& game, SessionSettings settings = {}) const;

private:
    friend class Lobby;
    explicit LobbyMatch(std::shared_ptr<net::lobby::MatchTransport> transport) : transport_(std::move(transport)) {}

    std::shared_ptr<net::lobby::MatchTransport> transport_;
};

/// Who is connected, their messages and their seats, and any number of matches on the same connections.
///
///     lobby.update(now());
///     if (lobby.can_start()) check(lobby.start());
///     if (auto match = lobby.take_match()) {
///         game = *make_game<Duel>(match->setup());
///         session = match->play(*game);
///     }
class Lobby {
public:
    /// Hosts if the transport's host is itself, and joins otherwise. The transport must outlive the lobby, and nothing
    /// else may read from it meanwhile. The host gives the setup. A guest's counts only for its content: if that is
    /// the same as the host's, it is not sent. Anything out of range leaves the lobby `refused`.
    explicit Lobby(Transport& transport, MatchSetup setup = {}, LobbySettings settings = {});
    Lobby(Lobby&& other) noexcept;
    Lobby& operator=(Lobby&& other) noexcept;
    /// Without `leave`, the others see a peer that has crashed.
    ~Lobby();

    /// Takes in all packets, and sends. Call it every frame, just before `Session::update`, and in any state for as
    /// long as a match runs: the match gets its packets from here. `now` is from any steady clock.
    void update(std::chrono::microseconds now);
    /// Arrivals, departures and messages from the latest `update`. Valid until the next one.
    [[nodiscard]] std::span<const LobbyNotice> notices() const;
    /// Gives each match once, when it has started or when this peer arrives during it. Ask after each `update`, unless
    /// still busy with the one before.
    std::optional<LobbyMatch> take_match();

    // Where things stand. Ask at any time; the answers are valid until the next call that is not const.

    [[nodiscard]] LobbyState state() const;
    /// Whether it is joining or open.
    [[nodiscard]] bool active() const { return state() <= LobbyState::open; }
    /// Why it was refused or cut off.
    [[nodiscard]] const Error& reason() const;
    /// Everyone, in order of arrival, so the host is first. Empty unless the lobby is open.
    [[nodiscard]] std::span<const LobbyPeer> peers() const;
    /// This machine among `peers`, or null unless the lobby is open.
    [[nodiscard]] const LobbyPeer* self() const;
    /// The host's setup for the next match, with its content, once the lobby is open.
    [[nodiscard]] const MatchSetup& setup() const;

    // What any peer may do while the lobby is open, during a match too. `peers` shows it once the host has heard.

    /// Sends the game's own message to everyone, this peer included, or to one peer. Messages arrive once, and in the
    /// same order everywhere. It fails for one that is too long, and beyond 20 a second after a burst of 40.
    Status send(ByteSpan message, std::optional<PeerId> to = {});
    /// Asks for these seats in place of its own, or for none to spectate. It is then not ready. If one is taken by
    /// the time the host hears, it keeps its own, and gets a `seats_refused` notice.
    Status choose_seats(const std::vector<Player>& seats);
    /// Shows bytes of the game's own, such as a character, to all who are there or come later.
    Status set_choice(ByteSpan choice);
    /// Agrees to play the setup as it is now. A change of setup or the start of a match takes that back.
    Status set_ready(bool ready);
    /// When cut off: asks to come back.
    void rejoin();
    /// Call it last, after `Session::leave`. If the host leaves, the others are cut off.
    void leave();

    // What only the host may do.

    /// Changes the next match. Nobody is then ready, unless only the seed has changed.
    Status set_setup(MatchSetup setup);
    /// Whether this is the host, every seat is taken, and all who have one are ready.
    [[nodiscard]] bool can_start() const;
    /// Starts a match, for which all who have a seat must be ready; other seats stay empty. `settings` replaces the
    /// setup's for this match, so that it can hold the players' choices.
    Status start(std::optional<Bytes> settings = {});
    /// Sends a guest away, from any match too, and does not let it back.
    Status drop(PeerId peer);

private:
    struct State;

    std::unique_ptr<State> state_;
};

}  // namespace lockstow
