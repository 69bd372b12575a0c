#pragma once

#include <lockstow/scenario/detail/actor_mirror.hpp>

namespace lockstow::scenario {

/// Checks that no item is duplicated or lost. For each step it compares what the command should create and destroy with
/// what appeared and disappeared. It follows the ground by its events.
class ItemLedger {
public:
    void begin(const World& world);

    /// Before a command runs, notes what it would use up.
    void open(const World& world, const Command& command);
    /// After it has succeeded.
    void declare(const World& world, const Command& command, const Outcome& outcome);
    void observe(const ActorMirror& before, const ActorMirror& after);
    /// False if the event cannot follow from what lies on the ground.
    bool observe(const Event& event);
    /// Ends the step, and gives an item of which more appeared than was declared, or with a negative count fewer.
    std::optional<std::pair<ItemId, std::int64_t>> close();

    [[nodiscard]] bool ground_matches(const World& world) const;

private:
    struct GroundStack {
        ItemId item;
        std::int64_t count = 0;

        bool operator==(const GroundStack&) const = default;
    };

    static std::map<StackId, GroundStack> ground_of(const World& world);
    void appeared(ItemId item, std::int64_t count);
    void created(ItemId item, std::int64_t count) { appeared(item, -count); }
    void declare_load(const World& world, const Load& load);
    void declare_pickup(const World& world, const Pickup& pickup, const Outcome& outcome);

    std::vector<GroundStack> surplus_;
    std::vector<GroundStack> at_stake_;
    std::map<StackId, GroundStack> ground_;
    std::map<SpawnerId, SpawnerKindId> spawners_;
};

}  // namespace lockstow::scenario
