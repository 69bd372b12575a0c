// The blocks of state.md, fixed-point.md and replay-format.md.

#include "your_game.hpp"

#include <lockstow/replay/playback.hpp>
#include <lockstow/replay/recorder.hpp>
#include <lockstow/sim/core/cereal_object.hpp>
#include <lockstow/sim/core/fixed_math.hpp>
#include <lockstow/sim/core/quat.hpp>
#include <lockstow/sim/core/step_clock.hpp>
#include <lockstow/sim/core/table.hpp>
#include <lockstow/sim/core/vec2.hpp>

namespace your_game::state {

struct Counter final : lockstow::Game {
    explicit Counter(const lockstow::MatchSetup& /*setup*/) { lockstow::attach_object(store(), "score", score); }
    lockstow::GameInfo info() const override { return {.id = "counter"}; }
    void step(const lockstow::Inputs& inputs) override {
        for (auto [player, pad] : inputs.as<std::uint8_t>()) score += pad;
    }
    std::int64_t score = 0;
};

struct Unit {  // Declare it outside any function.
    lockstow::Vec2 position;
    std::int64_t health = 100;
    LOCKSTOW_SERIALIZE(position, health)
};

struct Army final : lockstow::Game {
    lockstow::Table<std::uint32_t, Unit> units{store(), "units"};

    explicit Army(const lockstow::MatchSetup& /*setup*/) { units.insert(7); }
    lockstow::GameInfo info() const override { return {.id = "army"}; }
    void step(const lockstow::Inputs& /*inputs*/) override { units.edit(7).health -= 1; }
};

Store& store();

void label_a_system() {
    const lockstow::Savepoint label(store(), "movement");  // writes until the end of the scope are by "movement"
}

}  // namespace your_game::state

namespace your_game::fixed_point {

void step();
void draw(Fixed fraction);

std::string fall() {
    constexpr Fixed gravity = -9.81_fx;
    Fixed speed = 4_fx;
    if (speed > 0) speed += gravity / 60;
    std::string text = to_string(speed);  // "3.8365"
    return text;
}

Vec3 turn(Quat facing) {
    const Quat left = Quat::from_axis_angle({0_fx, 0_fx, 1_fx}, half_pi);
    facing = normalized(left * facing);  // first `facing`, then `left`
    const Vec3 ahead = rotate(facing, {1_fx, 0_fx, 0_fx});
    return ahead;
}

int roll(std::uint64_t seed) {
    Random loot = Random::stream(seed, "loot");
    const int coins = loot.between(3, 8);
    const bool rare = loot.chance(1, 50);
    return rare ? coins : 0;
}

void tick(std::chrono::nanoseconds now, std::chrono::nanoseconds before) {
    StepClock clock({.frames = 60});
    for (auto steps = clock.advance(now - before); steps > 0; --steps) step();
    draw(clock.progress());  // from 0 to just under 1, towards the next frame
}

}  // namespace your_game::fixed_point

namespace your_game::replays {

Status record(Game& game, const MatchSetup& setup, const Inputs& inputs, const volatile bool& playing) {
    auto file = lockstow::file_sink("match.lsr");
    if (!file) return file.error();
    lockstow::Recorder recorder(std::move(*file), lockstow::ReplayHeader::of(game, setup), game.store());
    while (playing) {
        game.advance(inputs);
        recorder.record(inputs);
    }
    return recorder.finish();
}

Status salvage(const Replay& replay, const Engine& engine) {
    auto sound = replay.salvage(lockstow::Needs::state, engine.factory);
    if (!sound) return sound.error();
    if (const lockstow::Damage* damage = sound->damage()) log(damage->text());
    return {};
}

}  // namespace your_game::replays
