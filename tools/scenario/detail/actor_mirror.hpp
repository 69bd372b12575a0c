#pragma once

#include <lockstow/sim/rules/world.hpp>

namespace lockstow::scenario {

/// A copy of one actor such as a game's UI would keep: taken once, then updated from events alone. It must stay equal
/// to a copy taken afresh, which proves that the events tell of every change. Every list but the belt is in order of
/// id.
struct ActorMirror {
    struct Stack {
        StackId id;
        ItemId item;
        std::uint32_t count = 0;
        ContainerId container;
        std::uint16_t x = Event::none;
        std::uint8_t y = 0;
        StackId holder;

        bool operator==(const Stack&) const = default;
    };
    struct BeltSlot {
        StackId stack;
        std::uint32_t count = 0;
        bool lit = false;

        bool operator==(const BeltSlot&) const = default;
    };
    struct Trade {
        std::uint32_t revision = 0;
        bool accepted = false;
        /// A digest of the actor's side, with counts, traits and contents. Nothing once an event has said it changed.
        std::optional<Hash> side;
    };

    KindId kind;  ///< none if there is no such actor; events do not tell it
    std::vector<Stack> stacks;
    std::vector<StackId> equipped;
    std::vector<StackId> drawn;
    std::vector<StackId> waiting;
    std::vector<std::pair<ContainerId, std::uint32_t>> active_slots;
    std::vector<BeltSlot> belt;
    std::map<ActorId, Trade> trades;
    StackId driver;
    std::uint16_t driver_slot = Event::none;

    /// Replaces all of it, and keeps its memory.
    void take(const World& world, ActorId actor);
    /// False if the event cannot follow from the mirror, as when it adds a stack that is there already.
    bool follow(const Event& event);

    /// The first part in which the two differ, such as "the belt"; empty if there is none.
    [[nodiscard]] std::string_view difference(const ActorMirror& other) const;
    /// Which of the abilities, stats and attachments that `world` reports are not those of the stacks that are equipped
    /// and drawn here; empty if all are.
    [[nodiscard]] std::string wrong_grant(const World& world, ActorId actor) const;
};

}  // namespace lockstow::scenario
