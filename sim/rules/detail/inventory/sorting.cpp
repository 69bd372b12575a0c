#include <lockstow/sim/rules/detail/inventory/incoming_items.hpp>
#include <lockstow/sim/rules/detail/inventory/inventory.hpp>

namespace lockstow::rules {

namespace {

using Packed = Change::Packed;

/// Pours later stacks into earlier ones. Stacks of one item stand together, in stack order.
void plan_merges(ActorEditor& editor, std::vector<Packed>& plan) {
    for (auto into = plan.begin(); into != plan.end(); ++into) {
        const std::uint32_t max_stack = into->item->max_stack;
        if (into->count == 0 || into->count >= max_stack) continue;
        const IncomingItems like = IncomingItems::take(editor, editor[into->id], into->count);
        for (auto from = into + 1; from != plan.end() && from->item == into->item && into->count < max_stack; ++from) {
            if (from->count == 0 || !merges_into(editor, like, editor[from->id])) continue;
            const std::uint32_t count = std::min(from->count, max_stack - into->count);
            into->count += count;
            from->count -= count;
            from->heir = into->id;
        }
    }
}

bool plan_addresses(ActorEditor& editor, ContainerIndex index, std::vector<Packed>& plan) {
    Occupancy& occupancy = editor.change.occupancy;
    occupancy.reset(editor.container(index), index);
    for (Packed& stack : plan) {
        if (stack.count == 0 || !stack.at.has_address()) continue;
        const auto at = occupancy.take_free(*stack.item);
        if (!at) {
            editor.explain(Omission::not_routed, Reason::no_space, stack.id, stack.item->id, no_slot,
                           editor.container(index).id);
            return false;
        }
        stack.at = *at;
    }
    return true;
}

}  // namespace

Outcome run(ActorEditor& editor, const Sort& command) {
    const auto index = editor.container_index(command.container);
    if (!index) return Refusal::no_such_container;
    std::vector<Packed>& plan = editor.change.packing;
    plan.clear();
    for (const Stack& stack : editor.stacks()) {
        if (stack->container != *index) continue;
        const Item& item = editor.item_of(stack);
        plan.push_back({std::uint64_t{item.sort_rank} << 32U | stack->order(),
                        stack.key(),
                        &item,
                        stack->count,
                        {},
                        stack->location()});
    }
    // No two stacks have the same place in stack order, so there are no ties.
    std::sort(plan.begin(), plan.end(), [](const Packed& a, const Packed& b) { return a.order < b.order; });
    plan_merges(editor, plan);
    if (!plan_addresses(editor, *index, plan)) return {};

    for (const Packed& planned : plan) {
        const Stack& stack = editor[planned.id];
        if (planned.count == 0 || (planned.count == stack->count && planned.at == stack->location())) continue;
        StackRow& row = editor.edit(stack);
        row.count = planned.count;
        row.locate(planned.at);
    }
    for (const Packed& planned : plan) {
        if (planned.count == 0) editor.reduce(editor[planned.id], UINT32_MAX, planned.heir);
    }
    return {};
}

}  // namespace lockstow::rules
