#include <lockstow/sim/rules/detail/inventory/incoming_items.hpp>
#include <lockstow/sim/rules/detail/inventory/inventory.hpp>

namespace lockstow::rules {

namespace {

/// A stack as the sort would leave it.
struct Packed {
    std::uint64_t order = 0;
    StackId id;
    const Item* item = nullptr;
    std::uint32_t count = 0;
    StackId heir;
    Location at;
};

/// Pours later stacks into earlier ones. Stacks of one item stand together, in stack order.
void plan_merges(ActorEditor& editor, Scratch<Packed>& plan) {
    for (auto into = plan.begin(); into != plan.end(); ++into) {
        const std::uint32_t max_stack = stack_limit(editor, {.container = into->at.container}, *into->item);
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

/// The first stack that would not fit, or null.
const Packed* plan_addresses(const ActorReader& reader, ContainerIndex index, Scratch<Packed>& plan) {
    Occupancy occupancy(reader.container(index), index);
    for (Packed& stack : plan) {
        if (stack.count == 0 || !stack.at.has_address()) continue;
        const auto at = occupancy.take_free(*stack.item);
        if (!at || stack.count > stack_limit(reader, *at, *stack.item)) return &stack;
        stack.at = *at;
    }
    return nullptr;
}

Outcome sort_container(ActorEditor& editor, ContainerIndex index) {
    Scratch<Packed> plan(editor.change.arena);
    plan.reserve(editor.stacks().size());
    for (const Stack& stack : editor.stacks()) {
        if (stack->container != index) continue;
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
    const Packed* left_over = plan_addresses(editor, index, plan);
    if (left_over != nullptr && editor.container(index).layout == Layout::grid) {
        std::sort(plan.begin(), plan.end(), [](const Packed& a, const Packed& b) {
            return std::pair(b.item->width * b.item->height, a.order) <
                   std::pair(a.item->width * a.item->height, b.order);
        });
        left_over = plan_addresses(editor, index, plan);
    }
    if (left_over != nullptr) {
        editor.explain(Omission::not_routed, Reason::no_space, left_over->id, left_over->item->id, no_slot,
                       editor.container(index).id);
        return {};
    }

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

}  // namespace

Outcome run(ActorEditor& editor, const Sort& command) {
    ActorEditor* const owner = owner_of(editor, &command.within);
    if (owner == nullptr) return Refusal::no_such_actor;
    const auto index = owner->resolve(command.container, command.within);
    if (!index) return Refusal::no_such_container;
    if (const Refusal shut = check_access(*owner, *index); shut != Refusal::none) return shut;
    return owner->container(*index).equips ? Outcome() : sort_container(*owner, *index);
}

}  // namespace lockstow::rules
