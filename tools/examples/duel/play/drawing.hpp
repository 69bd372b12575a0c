#pragma once

#include "peer.hpp"
#include "window.hpp"

// What the duel looks like. Nothing here changes the game, so it is free to use floats.

namespace duel {

/// Draws fights. It remembers the frame before, to move smoothly on a display that is faster than the game.
class Stage {
public:
    /// `fraction` is how far to go from the frame before towards the game's present one.
    void draw(Window& window, const Duel& game, Fixed fraction);

private:
    Frame frame_;
    Match before_;
    Match now_;
    std::array<std::uint8_t, 2> hurt_frames_{};
};

void draw_backdrop(Window& window);
void draw_lobby(Window& window, const Peer& peer);
/// The ping, the delay and the rollbacks.
void draw_overlay(Window& window, const Session& session);
void draw_news(Window& window, std::span<const std::string> lines);
void draw_replay_bar(Window& window, std::uint32_t frame, std::uint32_t frames, bool paused);

}  // namespace duel
