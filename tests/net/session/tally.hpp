#pragma once

#include <lockstow/sim/core/bulk_table.hpp>
#include <lockstow/sim/core/game.hpp>
#include <lockstow/sim/core/random.hpp>
#include <lockstow/sim/core/table.hpp>

#include <algorithm>

namespace lockstow::test {

/// A game that remembers what it was given. With commands, each is a 32-bit number, and gets a row that says when and
/// how often it was applied.
class Tally : public Game {
public:
    struct Score {
        std::uint64_t mix = 0;
        std::uint32_t frames = 0;
        std::uint32_t gold = 0;

        LOCKSTOW_SERIALIZE(mix, frames, gold)
    };
    struct Applied {
        Frame frame;
        std::uint32_t times = 0;

        LOCKSTOW_SERIALIZE(frame, times)
    };
    struct Noise {
        std::uint64_t bits = 0;

        LOCKSTOW_SERIALIZE(bits)
    };
    /// Its `parity` depends on everyone's input, so that a wrong prediction changes it.
    struct Counted {
        static constexpr std::uint16_t event_type = 1;

        std::uint32_t command = 0;
        std::uint32_t parity = 0;
    };

    static MatchSetup setup(std::uint8_t players, InputStyle style, Frame first = {}) {
        return {players, 7, style == InputStyle::held ? "held" : "commands", to_bytes(bytes_of(first))};
    }

    /// From `sudden_death` on, some inputs win the match, which a prediction may miss. Soon after, a frame without
    /// input is a draw, which a prediction may wrongly foresee. A result's detail is its frame.
    static MatchSetup with_end(MatchSetup setup, Frame sudden_death) {
        for (const std::uint8_t byte : bytes_of(sudden_death)) setup.settings.push_back(byte);
        return setup;
    }

    explicit Tally(const MatchSetup& setup) : players_(setup.players) {
        if (setup.settings.size() == 2 * sizeof(Frame)) {
            sudden_death_ = ByteReader(ByteSpan(setup.settings).subspan(sizeof(Frame))).raw<Frame>();
        }
        about.input_style = setup.content == "held" ? InputStyle::held : InputStyle::commands;
        for (Player player; player.value < setup.players; ++player.value) scores.insert(player);
        store().start(ByteReader(setup.settings).raw<Frame>());
    }

    /// Adds to the state so many bytes that do not compress.
    void add_noise(std::uint32_t bytes) {
        Random random = Random::stream(1, "noise");
        noise.resize(bytes / 8);
        for (Noise& each : noise.edit()) each.bits = random.next();
    }
    /// The same for the starting state.
    void weigh_down(std::uint32_t bytes) {
        add_noise(bytes);
        store().start(store().frame());
    }

    [[nodiscard]] GameInfo info() const override { return about; }

    void step(const Inputs& inputs) override {
        for (Player player; player.value < inputs.players(); ++player.value) {
            if (!inputs[player].present) continue;
            Score& score = scores.edit(player);
            ++score.frames;
            score.mix = score.mix * 31 + hash_bytes(inputs[player].bytes);
            if (about.input_style == InputStyle::commands) apply(inputs[player].bytes);
        }
        if (store().frame() == fault) {
            const Savepoint label(store(), "windfall");
            scores.edit(Player{0}).gold += fault_gold;
        }
        if (const std::optional<MatchResult> result = result_now(inputs)) end_match(*result);
        if (after_step) after_step(*this);
    }

    [[nodiscard]] std::optional<std::vector<ByteSpan>> split_input(ByteSpan input) const override {
        std::vector<ByteSpan> commands;
        for (ByteReader in(input); in.rest().size() >= 4;) commands.push_back(in.bytes(4));
        return commands;
    }

    Status validate() override {
        for (Player player; player.value < players_; ++player.value) {
            if (scores.find(player) == nullptr) return Error{"a player has no score", ErrorCode::invalid_state};
        }
        return refuses_snapshots ? Error{"too much gold", ErrorCode::invalid_state} : Status();
    }

    GameInfo about{"tally"};
    std::optional<Frame> fault;
    std::uint32_t fault_gold = 1;
    std::function<void(Tally&)> after_step;
    bool refuses_snapshots = false;
    Table<Player, Score> scores{store(), "scores"};
    Table<std::uint32_t, Applied> applied{store(), "applied"};
    BulkTable<Noise> noise{store(), "noise"};

private:
    [[nodiscard]] std::optional<MatchResult> result_now(const Inputs& inputs) const {
        const Frame frame = store().frame();
        if (!sudden_death_ || frame < *sudden_death_) return std::nullopt;
        for (Player player; player.value < inputs.players(); ++player.value) {
            const ByteSpan input = inputs[player].bytes;
            if (!input.empty() && hash_bytes(input) % 4 == 0) return MatchResult::won_by(player, frame.value);
        }
        const bool quiet = std::all_of(inputs.seats().begin(), inputs.seats().end(),
                                       [](const Input& input) { return input.bytes.empty(); });
        const std::uint32_t late = frame - *sudden_death_;
        return (quiet && late >= 4) || late >= 60 ? std::optional(MatchResult{0, frame.value}) : std::nullopt;
    }

    void apply(ByteSpan commands) {
        for (ByteReader in(commands); in.rest().size() >= 4;) {
            const std::uint32_t command = in.raw<std::uint32_t>() & 0xFFFFU;
            if (command == 0) continue;
            Applied& row = applied.find(command) != nullptr ? applied.edit(command) : applied.insert(command);
            row.frame = store().frame();
            ++row.times;
            store().emit(Counted{command, static_cast<std::uint32_t>(applied.size() % 2)});
        }
    }

    std::uint8_t players_;
    std::optional<Frame> sudden_death_;
};

}  // namespace lockstow::test
