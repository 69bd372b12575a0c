#pragma once

#include <lockstow/replay/recorder.hpp>
#include <lockstow/sim/core/table.hpp>
#include <lockstow/sim/rules/world.hpp>

namespace lockstow::test {

/// A game that the stock command line does not know. Its inputs are pad buttons, it has state of its own beside the
/// rules', and its predicates depend on that state. Its content is the armoury, or an edit of it.
class PadGame final : public Game, Predicates {
public:
    struct Fighter {
        std::uint32_t fatigue = 0;

        LOCKSTOW_SERIALIZE(fatigue)
    };

    explicit PadGame(const MatchSetup& setup)
        : world(store(), *Content::parse(setup.content), {setup.players, setup.seed}), fighters_(store(), "fighters") {
        world.set_predicates(this);
    }

    [[nodiscard]] GameInfo info() const override { return {.id = "pad game"}; }

    void step(const Inputs& inputs) override {
        world.advance();
        for (const auto& [player, pad] : inputs.as<std::uint8_t>()) {
            const ActorId actor{player.value + 1U};
            if (world.actor(actor)) {
                ++fighters_.edit(actor).fatigue;
                press_button(player, actor, pad);
                continue;
            }
            fighters_.insert(actor);
            world.apply(Spawn{id_of<KindId>("duelist"), player, {}, 0, "p" + std::to_string(player.value)});
        }
    }

    /// Plays random buttons, one command for each player in each frame, and calls `ended` after each.
    static void record(const std::string& path, const MatchSetup& setup, std::uint32_t frames,
                       const std::function<void(const World&)>& ended = {}) {
        const auto game = std::move(*make_game<PadGame>(setup));
        Recorder recorder(std::move(*file_sink(path)), ReplayHeader::of(*game, setup), game->store());
        Random random = Random::stream(setup.seed, "pads");
        std::vector<std::uint8_t> pads(setup.players);
        std::vector<Input> seats(setup.players);
        for (std::uint32_t frame = 0; frame < frames; ++frame) {
            for (std::size_t seat = 0; seat < seats.size(); ++seat) {
                pads[seat] = random.between<std::uint8_t>(0, 31);
                seats[seat].bytes = bytes_of(pads[seat]);
            }
            game->advance({seats});
            recorder.record({seats});
            if (ended) ended(game->world);
        }
        LOCKSTOW_ASSERT(recorder.finish());
    }

    World world;

private:
    [[nodiscard]] bool allows(ActorId actor, HandAction /*action*/, StackId /*stack*/, ItemId /*item*/) const override {
        return fighters_[actor].fatigue % 5 != 0;
    }

    void press_button(Player player, ActorId actor, std::uint8_t button) {
        constexpr auto loot = std::to_array<std::string_view>({"potion", "sword", "shield", "greatsword", "herb"});
        const ItemId item = id_of<ItemId>(loot[button % loot.size()]);
        if (button < 5) {
            const bool has_enough = world.count(actor, item) > (button == 0 ? 12 : 0);
            world.apply(has_enough ? Command(Consume{actor, item}) : Give{actor, item, button == 0 ? 3U : 1U});
        } else if (button < 7) {
            world.apply(player, Sort{actor, id_of<ContainerId>("pack")});
        } else if (button < 9) {
            world.apply(Busy{actor, button});
        } else if (button < 14) {
            const std::optional<StackView> stack = world.stack(actor, item);
            world.apply(player, Assign{actor, stack ? StackRef(*stack) : item, Slot{1U + button % 2U}});
        } else if (button < 16) {
            world.apply(player, Cycle{actor});
        } else {
            world.apply(player, Press{actor, Slot{button % 4U}});
        }
    }

    Table<ActorId, Fighter> fighters_;
};

}  // namespace lockstow::test
