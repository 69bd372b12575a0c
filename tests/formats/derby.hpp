#pragma once

#include <lockstow/sim/core/game.hpp>
#include <lockstow/sim/core/table.hpp>

namespace lockstow::test {

/// The game that made `v5/derby.lsr` and the desync report beside it. Its frame rate is not whole, and it has a winner.
struct Derby final : Game {
    struct Horse {
        std::uint32_t paces = 0;

        LOCKSTOW_SERIALIZE(paces)
    };

    explicit Derby(const MatchSetup& setup) {
        for (Player player; player.value < setup.players; ++player.value) horses.insert(player);
    }

    [[nodiscard]] GameInfo info() const override { return {.id = "test.derby", .exact_rate = FrameRate{60000, 1001}}; }
    void step(const Inputs& inputs) override {
        for (const auto& [player, pad] : inputs.as<std::uint8_t>()) {
            const Savepoint label(store(), "galloping");
            const std::uint32_t paces = horses.edit(player).paces += pad;
            if (paces >= 100) end_match(MatchResult::won_by(player, paces));
        }
    }

    Table<Player, Horse> horses{store(), "horses"};
};

}  // namespace lockstow::test
