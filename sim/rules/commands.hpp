#pragma once

#include <lockstow/sim/rules/authority_commands.hpp>
#include <lockstow/sim/rules/player_commands.hpp>

namespace lockstow {

/// Recordings store a command's position in this list, so add new ones at the end.
using Command =
    std::variant<Spawn, Place, Give, EquipNew, Consume, SetTrait, ForceDraw, Busy, Interrupt, Freeze, Tag, Untag,
                 SetStyle, SetConfig, Possess, Teleport, Load, Remove, SetOwner, RemoveSpawner, Despawn, Move, Transfer,
                 Drop, DropHeld, Pickup, Rotate, Sort, Combine, Use, Equip, Unequip, Select, Scroll, Assign, Unassign,
                 Press, Draw, Stow, DrawStack, StowStack, Cycle, Open, Close, Pay, GrantLoot, Scatter, Lay, SetStat,
                 TakeAll, Fill, Buy, Sell, Offer, Withdraw, Accept>;

/// Appends the wire form. Commands joined end to end are a player's input to `World::apply_inputs`.
void write_command(ByteWriter& out, const Command& command);
/// Reads the next command of such a list. False, with the reader failed, unless a whole command is next.
bool read_command(ByteReader& in, Command& command);

/// Reads commands into one object for each verb, so that their text and lists seldom need new memory.
class CommandReader {
public:
    /// Null, with the reader failed, unless a whole command is next. It lasts until the next call.
    const Command* read(ByteReader& in);
    /// The actor of the command at the start of `bytes`, if it is for one, else anything: a hint for the cache.
    static LOCKSTOW_INLINE ActorId guess_actor(ByteSpan bytes) {
        ByteReader in(bytes.subspan(bytes.empty() ? 0 : 1));
        return {static_cast<std::uint32_t>(in.varint())};
    }

private:
    std::array<Command, std::variant_size_v<Command>> commands_;
};

/// The actor that a command is for; none for `Spawn` and the like.
ActorId actor_of(const Command& command);
/// The second actor that it involves, if any.
ActorId other_actor_of(const Command& command);
/// Every actor that it names, each once, starting with its own. The rest of the array is none.
std::array<ActorId, 4> actors_of(const Command& command);
/// Whether a player may issue it without cheats.
Authority authority_of(const Command& command);

}  // namespace lockstow
