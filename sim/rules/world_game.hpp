#pragma once

#include <lockstow/sim/rules/world.hpp>

namespace lockstow {

/// An event of the rules in words, or nothing if these bytes are no such event.
std::optional<std::string> print_world_event(const World& world, EventBytes event);

/// A `Game` with a `World` in its store, whose rows and events the tools then know by name. A game that adds events
/// of its own overrides `print_event`, and falls back on this one.
class WorldGame : public Game {
public:
    /// Apply commands to it from `step`, and query it at any time. It lasts as long as the game.
    World& world() { return world_; }
    [[nodiscard]] const World& world() const { return world_; }

    [[nodiscard]] std::optional<std::string> print_event(EventBytes event) const override;
    [[nodiscard]] std::unique_ptr<Naming> naming() const override;

protected:
    WorldGame(ContentPtr content, const WorldSettings& settings) : world_(store(), std::move(content), settings) {}

    /// For `GameInfo::content_hash`. Comments, spacing and line endings in the content's file make no difference.
    [[nodiscard]] Hash content_hash() const { return world_.content().hash(); }

private:
    World world_;
};

}  // namespace lockstow
