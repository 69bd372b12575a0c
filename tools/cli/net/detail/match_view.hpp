#pragma once

#include <lockstow/sim/core/game.hpp>

namespace lockstow {
class Session;
}

namespace lockstow::cli::net {

/// What a `MatchView` is made from. The game and the session outlive the view.
struct MatchViewSetup {
    Game& game;
    Session& session;
    std::string invitation;  ///< how others can join
};

/// Shows a match of `host` or `join` to a person at a terminal, and takes their keys.
class MatchView {
public:
    virtual ~MatchView() = default;

    /// Whether a key submitted a command.
    virtual bool take_keys() = 0;
    [[nodiscard]] virtual bool quits() const = 0;
    virtual void log(std::string_view text) = 0;
    /// Call it after each update of the session.
    virtual void show() = 0;
};

}  // namespace lockstow::cli::net
