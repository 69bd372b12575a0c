#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

// Stands for the rollback library that a game already has, in the style of GGPO. It knows nothing of Lockstow.

namespace rollback {

/// The local player's buttons, and the remote player's.
using Pads = std::array<std::uint8_t, 2>;

class Callbacks {
public:
    virtual ~Callbacks() = default;

    virtual void save(std::span<std::uint8_t> state) = 0;
    virtual void load(std::span<const std::uint8_t> state) = 0;
    virtual void advance(Pads pads) = 0;
    /// No frame up to this one will be run again.
    virtual void confirm(std::uint32_t frame) = 0;
};

/// Plays a match in which the remote buttons arrive `lag` frames late, and are guessed to stay as they were until then.
inline void play(Callbacks& game, std::size_t state_size, std::span<const Pads> match, std::uint32_t lag) {
    struct Ran {
        std::vector<std::uint8_t> state_before;
        std::uint8_t guess = 0;
    };
    std::vector<Ran> ring(lag + 1, Ran{std::vector<std::uint8_t>(state_size)});
    std::uint8_t latest_remote = 0;
    const auto run = [&](std::uint32_t frame) {
        Ran& ran = ring[frame % ring.size()];
        game.save(ran.state_before);
        ran.guess = latest_remote;
        game.advance({match[frame][0], ran.guess});
    };

    std::uint32_t next = 0;
    for (std::uint32_t arrived = 0; arrived < match.size(); ++arrived) {
        for (; next < match.size() && next <= arrived + lag; ++next) run(next);
        latest_remote = match[arrived][1];
        if (const Ran& ran = ring[arrived % ring.size()]; ran.guess != latest_remote) {
            game.load(ran.state_before);
            for (std::uint32_t frame = arrived; frame < next; ++frame) run(frame);
        }
        game.confirm(arrived);
    }
}

}  // namespace rollback
