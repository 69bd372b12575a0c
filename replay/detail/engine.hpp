#pragma once

#include <lockstow/replay/reader.hpp>

namespace lockstow {

/// What this build can play. Only `factory` is needed: `Engine{factory_of<MyGame>()}`.
struct Engine {
    GameFactory factory;
    /// For the command track of any game: given the recording's setup, makes a game that takes one frame's
    /// `FrameLogs::commands` as player 0's input, and that can load the recording's snapshots.
    GameFactory command_factory;
    /// Names for a recording that `factory` cannot play. Without it, or if it gives null, the header's names are used.
    std::function<std::unique_ptr<Naming>(const ReplayHeader&)> foreign_naming;
    /// One byte of `FrameLogs::outcomes` in words.
    std::function<std::string(std::uint8_t)> outcome_text;

    /// Whether `replay` is of this game; if not, the error says which game made it.
    [[nodiscard]] Status plays(const Replay& replay) const;
    /// The best names that this build has for the state in `replay`.
    [[nodiscard]] std::shared_ptr<const Naming> naming(const Replay& replay) const;
};

}  // namespace lockstow
