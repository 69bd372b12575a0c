#pragma once

#include <lockstow/sim/core/result.hpp>
#include <lockstow/sim/rules/detail/gate/command_parts.hpp>

namespace lockstow {

/// A position that outlasts changes to content: a slot is known by its name.
struct SavedAddress {
    std::uint32_t x = 0;
    std::uint32_t y = 0;
    bool rotated = false;
    TagId slot_name;

    LOCKSTOW_SERIALIZE(x, y, rotated, slot_name)
};

struct SavedStack {
    ItemId item;
    std::uint32_t count = 1;
    ContainerId container;
    std::optional<SavedAddress> address;  ///< nothing on a belt that takes no space
    std::optional<Slot> slot;
    std::uint32_t drawn = 0;  ///< 0, or from 1 the order in which it was drawn
    bool alt_places = false;
    bool driver = false;
    std::vector<Trait> traits;
    /// The position in `ActorSave::stacks` of the stack that has `container`, which comes earlier. Nothing if the
    /// container is the actor's own.
    std::optional<std::uint32_t> holder;

    LOCKSTOW_SERIALIZE(item, count, container, address, slot, drawn, alt_places, driver, traits, holder)
};

struct SavedActiveSlot {
    ContainerId container;
    SavedAddress address;

    LOCKSTOW_SERIALIZE(container, address)
};

/// The base of a stat.
struct SavedStat {
    StatId id;
    Fixed value;

    LOCKSTOW_SERIALIZE(id, value)
};

/// An empty belt slot that is kept for an item.
struct SavedKeptSlot {
    Slot slot;
    ItemId item;

    LOCKSTOW_SERIALIZE(slot, item)
};

/// What is inside the bytes of `World::save_actor`. Use it to inspect or edit a save before a `Load`.
struct ActorSave {
    std::vector<SavedStack> stacks;
    std::vector<SavedActiveSlot> active_slots;
    std::vector<SavedStat> stats;
    std::vector<SavedKeptSlot> kept_slots;
    /// The names of its items, containers and slots, each followed by a space. With these a load can name what the
    /// content no longer has.
    std::string names;

    LOCKSTOW_SERIALIZE(stacks, active_slots, stats, kept_slots, names)

    /// Bytes for `Load`: a signature, the format's version, these fields and a checksum.
    [[nodiscard]] Bytes to_bytes() const;
    /// Checks and decodes a save. The result does not point into `bytes`.
    static Result<ActorSave> from_bytes(ByteSpan bytes);
    /// The same into this object, reusing its memory. After an error its contents mean nothing.
    Status read(ByteSpan bytes);
};

}  // namespace lockstow
