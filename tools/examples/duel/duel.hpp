#pragma once

#include <lockstow/sim/rules/world_game.hpp>

// A fighting game for two, made for rollback. The input is the buttons that are held. The World decides what is in a
// fighter's hands; everything else is one cereal object.

namespace duel {

using namespace lockstow;

enum class Button : std::uint8_t { left, right, jump, attack, guard, belt_0, belt_1, belt_2 };
constexpr auto enum_names(Button /*button*/) {
    return std::to_array<std::string_view>({"left", "right", "jump", "attack", "guard", "belt_0", "belt_1", "belt_2"});
}

/// One player's input. Every value is a possible one.
struct Pad {
    std::uint8_t buttons = 0;

    [[nodiscard]] bool holds(Button button) const { return (buttons >> static_cast<unsigned>(button) & 1U) != 0; }
    [[nodiscard]] Pad with(Button button) const {
        return {static_cast<std::uint8_t>(buttons | 1U << static_cast<unsigned>(button))};
    }
};

inline constexpr Fixed full_health = Fixed::from_int(100);
/// The walls stand this far to either side of the middle.
inline constexpr Fixed wall = Fixed::from_int(8);

struct Fighter {
    ActorId actor;
    Vec2 position;
    Vec2 velocity;
    Fixed health = full_health;
    std::uint8_t strikes_in = 0;  ///< frames until the attack lands; 0 without one
    std::uint8_t stuck_for = 0;   ///< frames until an attack or a stun is over
    bool guarding = false;
    std::uint8_t buttons = 0;  ///< of the frame before, to tell a press from a hold
    std::uint32_t wins = 0;

    LOCKSTOW_SERIALIZE(actor, position, velocity, health, strikes_in, stuck_for, guarding, buttons, wins)
};

struct Match {
    std::array<Fighter, 2> fighters;
    std::uint32_t round = 0;

    LOCKSTOW_SERIALIZE(fighters, round)
};

/// What `MatchSetup::settings` holds. With no settings, the fight goes on for ever, without a break.
struct Terms {
    std::uint8_t rounds_to_win = 2;
    std::uint8_t health = 100;  ///< at the start of a round

    LOCKSTOW_SERIALIZE(rounds_to_win, health)
};

struct Struck {
    static constexpr std::uint16_t event_type = 1;

    Player victim;
    std::uint8_t damage = 0;
};

struct KnockedOut {
    static constexpr std::uint16_t event_type = 2;

    Player loser;
};

class Duel final : public WorldGame {
public:
    static Result<std::unique_ptr<Duel>> create(const MatchSetup& setup);
    Duel(ContentPtr content, const MatchSetup& setup, std::optional<Terms> terms);

    [[nodiscard]] const Match& match() const { return match_; }
    [[nodiscard]] const std::optional<Terms>& terms() const { return terms_; }
    /// Whether the fighters must wait: before a round, or after a knockout.
    [[nodiscard]] bool in_break() const { return break_frames_ > 0; }
    [[nodiscard]] Fixed most_health() const { return terms_ ? Fixed::from_int(terms_->health) : full_health; }
    [[nodiscard]] Fixed reach(const Fighter& fighter) const;

    [[nodiscard]] GameInfo info() const override;
    void step(const Inputs& inputs) override;

    // For the tools, in input.cpp.

    bool random_input(Player player, Random& random, Fixed rate, ByteWriter& out) override;
    [[nodiscard]] std::optional<std::string> print_input(ByteSpan input) const override;
    [[nodiscard]] Result<Bytes> parse_input(std::string_view text) const override;
    [[nodiscard]] std::optional<std::string> print_event(EventBytes event) const override;

private:
    void begin_round();
    void control(Player player, Pad pad);
    void drink_potions();
    void move();
    void land_blows();
    void judge();
    void wait_out_break();

    std::optional<Terms> terms_;
    Match match_;
    std::uint8_t break_frames_ = 0;
    ItemId potion_ = id_of<ItemId>("potion");
};

}  // namespace duel
