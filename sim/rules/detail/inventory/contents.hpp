#pragma once

#include <lockstow/sim/rules/detail/gate/change.hpp>

// A holder's contents on their way between actors and the ground. Within one actor they need no help: their containers
// belong to the holder wherever it lies.

namespace lockstow::rules {

/// A copy of all that is inside one holder, which lasts until the command ends. Traits stay where they are, by id.
struct Contents {
    struct Entry {
        StackId id;
        ContentsRow row;
    };

    static const Contents* of(ActorEditor& editor, const Stack& holder);
    static const Contents* on_ground(Change& change, StackId holder);

    StackId outermost;
    std::span<Entry> stacks;   ///< in order of id
    std::uint64_t weight = 0;  ///< in thousandths
    std::uint32_t depth = 0;   ///< the most holders that lie around one of the stacks
};

/// How a stack in a held container is stored once no actor has it.
ContentsRow contents_row(const ActorReader& reader, const Stack& stack);
/// Gives the actor the contents of a holder that it has just been given.
void unpack(ActorEditor& editor, const Contents& contents, Arrival arrival);
/// Rule I6: whether the actor would have too many of some item, given the holder and its contents.
bool would_pass_total(const ActorReader& reader, const Item& holder, const Contents& contents);

}  // namespace lockstow::rules
