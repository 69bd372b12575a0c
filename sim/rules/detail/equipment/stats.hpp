#pragma once

#include <lockstow/sim/rules/detail/gate/change.hpp>

namespace lockstow::rules {

Outcome run(ActorEditor& editor, const SetStat& command);
/// Sets a base and raises `stat_changed`, unless it has that value already.
void set_base_stat(ActorEditor& editor, StatId stat, Fixed value);

Fixed base_stat(const ActorReader& reader, StatId stat);
/// Rule E6: the base, and what is equipped or drawn.
Fixed total_stat(const ActorReader& reader, StatId stat);

/// Rule E10: the stacks whose grants do not help to meet an item's requirements. Those that a command has lifted out of
/// their slots never do, and neither does what any of these hold.
struct Uncounted {
    StackId itself;
    std::uint64_t places = 0;  ///< whatever is drawn in one of these
    /// The stacks of the same item in this container, which it may top up.
    std::optional<ContainerIndex> topped_up;
};
bool meets_requirements(const ActorReader& reader, const Item& item, const Uncounted& uncounted = {});

}  // namespace lockstow::rules
