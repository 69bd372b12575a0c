#pragma once

#include <lockstow/cli/net/detail/match_view.hpp>
#include <lockstow/cli/net/detail/terminal/curses/screen.hpp>
#include <lockstow/net/session.hpp>
#include <lockstow/scenario/rules_game.hpp>
#include <lockstow/sim/input/router.hpp>

#include <deque>

namespace lockstow::cli::net {

/// The rules as a small game in a terminal: keys go through the router to commands, and the screen shows the players'
/// hands, belts and packs.
class TerminalGame final : public MatchView {
public:
    /// Null unless the game is the rules alone.
    static Result<std::unique_ptr<MatchView>> open(const MatchViewSetup& setup);
    TerminalGame(std::unique_ptr<Screen> screen, RulesGame& game, Session& session, std::string invitation);

    bool take_keys() override;
    [[nodiscard]] bool quits() const override { return quits_; }
    void log(std::string_view text) override;
    void show() override;

private:
    [[nodiscard]] ActorId actor_of(Player player) const;
    [[nodiscard]] ActorId own_actor() const;
    /// An actor's stacks that are in a container.
    [[nodiscard]] std::vector<StackView> pack_of(ActorId actor) const;
    [[nodiscard]] std::string name_of(const StackView& stack) const;

    bool control(std::string_view action);
    Result<Command> command_for(const input::Fired& fired);
    bool submit(const Command& command);

    void draw();
    int draw_links(int row);
    void draw_player(Player player, int top, int bottom, int left, int columns);

    std::unique_ptr<Screen> screen_;
    World& world_;
    Session& session_;
    std::string invitation_;
    input::Router router_;
    std::size_t cursor_ = 0;
    std::size_t first_shown_ = 0;
    std::deque<std::string> log_;
    std::chrono::steady_clock::time_point draw_at_;
    bool quits_ = false;
};

}  // namespace lockstow::cli::net
