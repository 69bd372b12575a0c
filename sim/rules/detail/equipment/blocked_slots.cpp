#include <lockstow/sim/rules/detail/equipment/equipment.hpp>

namespace lockstow::rules {

namespace {

/// The first stack that passes `test`, among those in the other equipment slots of the container that `at` is in.
template <class Test>
const Stack* first_in_other_slot(const ActorReader& reader, Location at, Test test) {
    const Container& container = reader.container(at.container);
    if (!container.equips || container.layout != Layout::slots) return nullptr;
    return reader.first_stack([&](const Stack& stack) {
        return stack->container == at.container && stack->x >= 0 && stack->x != at.x && test(stack);
    });
}

const TagSet& slot_name(const ActorReader& reader, Location at) {
    return reader.container(at.container).slots[static_cast<std::size_t>(at.x)].name;
}

}  // namespace

const Stack* blocker_of(const ActorReader& reader, Location at) {
    return first_in_other_slot(
        reader, at, [&](const Stack& stack) { return reader.item_of(stack).also.meets(slot_name(reader, at)); });
}

LOCKSTOW_NOINLINE const Stack* next_clash(const ActorReader& reader, Location at, const Item& item) {
    for (const TagSet& name : item.also_in_order) {
        const auto is_blocked = [&](const Stack& stack) { return name.meets(slot_name(reader, stack->location())); };
        if (const Stack* const blocked = first_in_other_slot(reader, at, is_blocked)) return blocked;
    }
    return blocker_of(reader, at);
}

}  // namespace lockstow::rules
