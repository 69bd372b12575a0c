#pragma once

#include <lockstow/scenario/detail/actor_mirror.hpp>

#include <set>

namespace lockstow::scenario {

/// Checks that no item is duplicated or lost. For each step it compares what the command and the content say should be
/// created and destroyed with what appeared and disappeared. It follows the ground by its events.
class ItemLedger {
public:
    void begin(const World& world);

    /// Before a command runs, notes what it would use up.
    void open(const World& world, const Command& command);
    /// After it has succeeded.
    void declare(const World& world, const Command& command, const Outcome& outcome);
    void observe(const ActorMirror& before, const ActorMirror& after);
    /// False if the event cannot follow from the step and from what lies on the ground.
    bool observe(const World& world, const LoggedCommand& step, const Event& event);
    /// Ends the step, and gives an item of which more appeared than was declared, or with a negative count fewer.
    std::optional<std::pair<ItemId, std::int64_t>> close(const Content& content);

    [[nodiscard]] bool ground_matches(const World& world) const;

private:
    struct Tally {
        ItemId item;
        std::int64_t count = 0;

        bool operator==(const Tally&) const = default;
    };
    /// A stack on the ground, and then all that it holds.
    using GroundStack = std::vector<Tally>;

    static GroundStack with_contents(const World& world, StackId id, ItemId item, std::uint32_t count);
    void appeared(ItemId item, std::int64_t count);
    void created(ItemId item, std::int64_t count) { appeared(item, -count); }
    void stake(const World& world, ActorId actor, const StackView& stack, std::uint32_t count);
    void declare_deal(const World& world, const Command& command);
    void declare_load(const World& world, const Load& load);
    void declare_pickup(const World& world, const Pickup& pickup, const Outcome& outcome);
    bool observe_use(const World& world, const LoggedCommand& step, const Event& event);
    bool observe_taking(const Event& event);
    /// Puts what went missing down to the recipe's `takes_tagged`, if that accounts for it exactly.
    std::optional<std::pair<ItemId, std::int64_t>> settle_tagged(const Content& content);

    std::vector<Tally> surplus_;
    std::vector<Tally> at_stake_;
    const Combine* combine_ = nullptr;  ///< the command, from `declare` until `close`
    std::map<StackId, GroundStack> ground_;
    std::map<SpawnerId, SpawnerKindId> spawners_;
    /// Whose use was running at `begin`. It may have begun under other content, in which it took time.
    std::set<ActorId> using_at_start_;
};

}  // namespace lockstow::scenario
