#pragma once

#include <lockstow/sim/core/game.hpp>

namespace lockstow {

/// Every player's input for frame after frame of random play, which follows from the match's seed.
class RandomInputs {
public:
    /// `rate` is the mean number of commands in a frame, from all players together.
    RandomInputs(const MatchSetup& setup, Fixed rate)
        : random_(Random::stream(setup.seed, "random inputs")), rate_(rate / setup.players), players_(setup.players) {}

    /// The inputs for the game's next frame, valid until the next call. Nothing if the game has no `random_input`.
    std::optional<Inputs> next(Game& game) {
        for (std::uint8_t seat = 0; seat < players_; ++seat) {
            bytes_[seat].clear();
            if (!game.random_input(Player{seat}, random_, rate_, bytes_[seat])) return std::nullopt;
            seats_[seat].bytes = bytes_[seat].span();
        }
        return Inputs(std::span(seats_).first(players_));
    }

private:
    Random random_;
    Fixed rate_;
    std::uint8_t players_;
    std::array<ByteWriter, max_players> bytes_;
    std::array<Input, max_players> seats_{};
};

}  // namespace lockstow
