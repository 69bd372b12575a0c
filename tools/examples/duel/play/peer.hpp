#pragma once

#include "../duel.hpp"

#include <lockstow/net/lobby.hpp>

// All of the duel's netcode: a lobby, and one match after another. It knows no window and no kind of transport.

namespace duel {

struct PeerSettings {
    LobbySettings lobby;
    SessionSettings session;
    std::optional<std::string> record_folder;
};

class Peer {
public:
    Peer(Transport& transport, MatchSetup setup, PeerSettings settings)
        : lobby(transport, std::move(setup), settings.lobby), settings_(std::move(settings)) {}

    /// Call it once for each picture. `pressed` is the buttons that have gone down since the last call.
    void update(std::chrono::microseconds now, Pad held, Pad pressed);
    /// Call it last.
    void leave();
    /// Passes on the error, if there is one.
    bool check(const Status& status);

    Lobby lobby;
    std::unique_ptr<Duel> game;      ///< of the match, or else of the last one
    std::optional<Session> session;  ///< while a match runs
    std::string outcome;             ///< of the last match
    std::vector<std::string> news;   ///< lines for the player, which the caller clears
    bool failed = false;             ///< a match has desynced, or could not be made or recorded

private:
    void start_match();
    void begin(const LobbyMatch& match);
    void end();

    PeerSettings settings_;
    std::string title_;
};

}  // namespace duel
