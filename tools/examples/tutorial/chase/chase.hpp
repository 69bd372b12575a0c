#pragma once

#include <lockstow/sim/core/cereal_object.hpp>
#include <lockstow/sim/core/game.hpp>
#include <lockstow/sim/core/vec2.hpp>

#include <cereal/types/array.hpp>

using namespace lockstow;

struct Stick {
    std::int8_t x = 0;
    std::int8_t y = 0;
};

struct Runner {
    Vec2 position;
    std::uint32_t score = 0;
    LOCKSTOW_SERIALIZE(position, score)
};

struct Field {
    std::array<Runner, 2> runners;
    Vec2 flag;
    Random random;
    LOCKSTOW_SERIALIZE(runners, flag, random)
};

struct Scored {
    static constexpr std::uint16_t event_type = 1;
    Player player;
};

struct Chase final : Game {
    Field field;

    static Result<std::unique_ptr<Chase>> create(const MatchSetup& setup) {
        if (setup.players != 2) return Error{"chase is for 2 players"};
        auto game = std::make_unique<Chase>();
        game->field.random = Random::stream(setup.seed, "flag");
        game->move_flag();
        attach_object(game->store(), "field", game->field);
        return game;
    }

    GameInfo info() const override { return {.id = "chase"}; }

    void step(const Inputs& inputs) override {
        for (const auto& [player, stick] : inputs.as<Stick>()) {
            const Savepoint label(store(), "running");
            Runner& runner = field.runners[player.value];
            runner.position += normalized({Fixed::from_int(stick.x), Fixed::from_int(stick.y)}) / Fixed::from_int(4);
            if (distance(runner.position, field.flag) > Fixed::from_int(1)) continue;
            store().emit(Scored{player});
            move_flag();
            if (++runner.score == 3) return end_match(MatchResult::won_by(player));
        }
    }

    void move_flag() {
        field.flag.x = Fixed::from_int(field.random.between(-10, 10));
        field.flag.y = Fixed::from_int(field.random.between(-10, 10));
    }

    Stick towards_flag(Player player) const {
        const Vec2 way = normalized(field.flag - field.runners[player.value].position);
        return {static_cast<std::int8_t>((way.x * 4).round()), static_cast<std::int8_t>((way.y * 4).round())};
    }

    bool random_input(Player player, Random& random, Fixed /*rate*/, ByteWriter& out) override {
        out.raw(random.chance(1, 4) ? Stick{} : towards_flag(player));
        return true;
    }
};
