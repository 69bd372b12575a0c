#pragma once

#include <lockstow/sim/rules/world.hpp>

// Only a game's code composes a transaction. So that random play has some, it has one order of its own, which a player
// sends among their commands: do the next few together.

namespace lockstow::scenario {

/// Appends the order and its commands.
void write_order(ByteWriter& out, std::span<const Command> commands);
/// Reads the next command or order of a player's input. False unless a whole one is next.
bool read_order(ByteReader& in, LoggedCommand& step);
/// `World::apply_inputs` for lists that may hold orders.
void apply_orders(World& world, const Inputs& inputs);
/// Appends an order of a few random commands. It applies them too, so call it in a rehearsal.
void write_random_order(ByteWriter& out, World& world, Player player, Random& random);

}  // namespace lockstow::scenario
