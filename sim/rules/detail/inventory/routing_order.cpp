#include <lockstow/sim/rules/detail/inventory/routing_order.hpp>

namespace lockstow::rules {

namespace {

struct Filling {
    std::uint32_t places_taken = 0;
    bool may_top_up = false;
};

}  // namespace

void list_by_priority(const ActorEditor& editor, ItemId item, Scratch<RoutingChoice>& all) {
    const auto held = editor.held_containers();
    all.reserve(editor.containers() + held.size());

    // One pass over the stacks finds the full bags, so that routing need not search the stacks again for each bag.
    Scratch<Filling> fillings(std::size_t{held.back().key()} + 1, editor.change.arena);
    for (const Stack& stack : editor.stacks()) {
        LOCKSTOW_ASSERT(stack->container < fillings.size());
        Filling& filling = fillings[stack->container];
        filling.places_taken += stack->x >= 0 ? 1U : 0U;
        filling.may_top_up = filling.may_top_up || stack->item == item;
    }
    const auto add = [&](ContainerIndex index) {
        const Container& container = editor.container(index);
        const Filling& filling = fillings[index];
        all.push_back({index, !filling.may_top_up && filling.places_taken == container.width * container.height,
                       container.spec->priority, is_held(index) ? editor.place_of(index) : ActorReader::HeldPlace{}});
    };
    for (const ContainerIndex index : editor.kind().by_priority) add(index);
    for (const auto& entry : held) {
        if (editor.carries(entry.key()) && editor.depth(entry.key()) <= limits::depth) add(entry.key());
    }
    // Stack order leaves no ties.
    std::sort(all.begin(), all.end(), [&](const RoutingChoice& one, const RoutingChoice& other) {
        if (one.priority != other.priority) return one.priority > other.priority;
        return is_held(one.index) && is_held(other.index) ? editor.held_precedes(one.place, other.place)
                                                          : one.index < other.index;
    });
}

}  // namespace lockstow::rules
