#pragma once

#include <lockstow/sim/rules/authority_commands.hpp>
#include <lockstow/sim/rules/player_commands.hpp>

namespace lockstow {

/// Recordings store a command's position in this list, so add new ones at the end.
using Command = std::variant<Spawn, Place, Give, EquipNew, Consume, SetTrait, ForceDraw, Busy, Interrupt, Freeze, Tag,
                             Untag, SetStyle, SetConfig, Possess, Teleport, Load, Remove, SetOwner, RemoveSpawner,
                             Despawn, Move, Transfer, Drop, DropHeld, Pickup, Rotate, Sort, Combine, Use, Equip,
                             Unequip, Select, Scroll, Assign, Unassign, Press, Draw, Stow, DrawStack, StowStack, Cycle>;

/// Appends the wire form. Commands joined end to end are a player's input to `World::apply_inputs`.
void write_command(ByteWriter& out, const Command& command);
/// False, with the reader failed, unless a whole command is next.
bool read_command(ByteReader& in, Command& command);

/// The actor that a command is for; none for `Spawn` and the like.
ActorId actor_of(const Command& command);
Authority authority_of(const Command& command);

}  // namespace lockstow
