#pragma once

#include <lockstow/sim/core/game.hpp>

#include <chrono>

/// What the manual's blocks take for granted of the reader's own game. Nothing here is defined, since the blocks are
/// only compiled.
namespace your_game {

using namespace lockstow;
using namespace std::chrono_literals;

struct Duel final : Game {
    explicit Duel(const MatchSetup& setup);
    [[nodiscard]] GameInfo info() const override;
    void step(const Inputs& inputs) override;
};

struct InputEvent {};
struct Pad {
    std::uint8_t buttons = 0;
    std::int8_t stick = 0;

    void apply(InputEvent event);
};

std::optional<InputEvent> next_input_event();
Pad read_pad();
Pad newly_pressed();
std::chrono::microseconds now();
void log(const std::string& line);
void show(std::string_view text);

}  // namespace your_game
