#pragma once

#include "orders.hpp"

#include <lockstow/sim/core/bulk_table.hpp>
#include <lockstow/sim/rules/world_game.hpp>

// A real-time strategy game, made for lockstep. The input is a list of orders, and all state is in tables. Units are
// numbered from 0, and unit N is the hero of player N, who is also an actor in the World.

namespace skirmish {

inline constexpr std::uint32_t default_units = 5000;
inline constexpr std::uint32_t max_units = 100'000;
inline constexpr std::uint8_t squads_each = 8;
inline constexpr std::int16_t full_health = 100;
/// The map reaches this far from the market, which is in the middle.
inline constexpr std::int64_t map_radius = 48;
inline constexpr Fixed market_range = Fixed::from_int(8);

/// What changes on every frame.
struct Motion {
    Vec2 position;
    Vec2 velocity;

    LOCKSTOW_SERIALIZE(position, velocity)
};

/// What changes now and then.
struct Unit {
    std::int16_t health = full_health;
    Player owner;
    std::uint8_t squad = 0;

    LOCKSTOW_SERIALIZE(health, owner, squad)
};

struct Army {
    Vec2 base;
    std::array<Vec2, squads_each> goals;
    ActorId hero;
    std::uint32_t kills = 0;

    LOCKSTOW_SERIALIZE(base, goals, hero, kills)
};

class Skirmish final : public WorldGame {
public:
    /// `MatchSetup::settings` for a match of that many units. Empty settings give `default_units`.
    static Bytes random_play_settings(std::uint32_t units);
    static Result<std::unique_ptr<Skirmish>> create(const MatchSetup& setup);
    Skirmish(ContentPtr content, const MatchSetup& setup, std::uint32_t units);

    [[nodiscard]] std::span<const Motion> motion() const { return motion_.rows(); }
    [[nodiscard]] const Army& army(Player player) const { return armies_[player]; }

    [[nodiscard]] GameInfo info() const override;
    void step(const Inputs& inputs) override;
    Status validate() override;

    // For the tools, in input.cpp.

    bool random_input(Player player, Random& random, Fixed rate, ByteWriter& out) override;
    [[nodiscard]] std::optional<std::vector<ByteSpan>> split_input(ByteSpan input) const override;
    [[nodiscard]] std::optional<std::string> print_input(ByteSpan input) const override;
    [[nodiscard]] Result<Bytes> parse_input(std::string_view text) const override;

private:
    void obey(Player player, const Command& command);
    void obey(Player player, const March& march);
    void obey(Player player, const Buy& buy);
    void move();
    void fight();
    void strike(std::uint32_t attacker, std::uint32_t victim);
    [[nodiscard]] Fixed stat(std::uint32_t unit, std::string_view name) const;
    Order random_order(Player player, Random& random);

    std::uint8_t players_;
    ItemId coin_ = id_of<ItemId>("coin");
    BulkTable<Motion> motion_{store(), "motion"};
    Table<std::uint32_t, Unit> units_{store(), "units"};
    Table<Player, Army> armies_{store(), "armies"};
    Single<Random> wander_{store(), "wander"};

    // The units in each cell of the map, as linked lists. They are made afresh in each frame, so they are no state.
    std::vector<std::uint32_t> first_in_cell_;
    std::vector<std::uint32_t> next_in_cell_;
};

}  // namespace skirmish
