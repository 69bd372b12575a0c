#pragma once

#include <lockstow/scenario/rules_game.hpp>

namespace lockstow::bench {

/// The content that the workloads play with. Every kind of actor in it has room for more than 20 stacks.
std::string_view bench_content();

/// A match of random play, worked out beforehand so that choosing commands is not timed.
class Play {
public:
    struct Size {
        std::uint32_t actors = 0;
        std::uint8_t players = 8;
        std::uint32_t frames = 0;
        Fixed commands_per_frame;
    };

    Play(const Size& size, std::uint64_t seed);

    [[nodiscard]] const MatchSetup& setup() const { return setup_; }
    /// A game with the actors spawned, about to run frame 0.
    [[nodiscard]] std::unique_ptr<RulesGame> new_game() const;
    [[nodiscard]] Inputs inputs(Frame frame) const {
        return std::span<const Input>(inputs_).subspan(std::size_t{frame.value} * size_.players, size_.players);
    }
    [[nodiscard]] std::uint32_t frames() const { return size_.frames; }
    [[nodiscard]] Hash last_hash() const { return last_hash_; }
    [[nodiscard]] double percent_succeeded() const;
    [[nodiscard]] double stacks_per_actor() const { return stacks_per_actor_; }

private:
    Size size_;
    MatchSetup setup_;
    ByteWriter bytes_;
    std::vector<Input> inputs_;
    Hash last_hash_ = 0;
    std::uint64_t commands_ = 0;
    std::uint64_t refused_ = 0;
    double stacks_per_actor_ = 0;
};

/// Eight players and 100 commands a frame.
inline Play::Size army_size(std::uint32_t actors, std::uint32_t frames) {
    return {actors, 8, frames, Fixed::from_int(100)};
}

}  // namespace lockstow::bench
