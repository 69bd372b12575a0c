#pragma once

#include <lockstow/sim/rules/world.hpp>

namespace skirmish {

using namespace lockstow;

/// Sends one of the player's squads somewhere. Squad 0 is the hero.
struct March {
    std::uint8_t squad = 0;
    Vec2 goal;

    LOCKSTOW_SERIALIZE(squad, goal)
};

/// The player's hero, at the market, pays coins for an item.
struct Buy {
    ItemId item;

    LOCKSTOW_SERIALIZE(item)
};

/// The game's own commands beside those of the rules. An input is any number of these, end to end. Recordings store
/// the position in this list, so add new ones at the end.
using Order = std::variant<Command, March, Buy>;

void write_order(ByteWriter& out, const Order& order);
/// False at the end, and at bytes that are no order.
bool read_order(ByteReader& in, Order& order);

/// `march 3 to 10 -4.5`, `buy axe`, or a command as scenarios write it.
std::string print_order(const World& world, const Order& order);
Result<Order> parse_order(const World& world, std::string_view line);

}  // namespace skirmish
