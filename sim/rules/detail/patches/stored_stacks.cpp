#include <lockstow/sim/rules/detail/equipment/gear_state.hpp>
#include <lockstow/sim/rules/detail/patches/stored_stacks.hpp>

#include <tuple>

namespace lockstow::rules {

namespace {

struct StoredRow {
    StackId holder;
    std::uint64_t container_order = 0;
    std::uint32_t order = 0;
    StackId id;
    SavedStack stack;
};

/// Lists the rows that have no holder, and then each one's contents in turn, which is stack order.
StoredStacks in_stack_order(const State& state, std::vector<StoredRow> rows) {
    const auto key = [](const StoredRow& row) {
        return std::tuple(row.holder, row.container_order, row.order, row.id);
    };
    std::sort(rows.begin(), rows.end(), [&](const StoredRow& a, const StoredRow& b) { return key(a) < key(b); });
    StoredStacks stored;
    stored.save.stacks.reserve(rows.size());
    const auto add_all_in = [&](StackId holder, std::optional<std::uint32_t> position) {
        auto row =
            std::partition_point(rows.begin(), rows.end(), [&](const StoredRow& one) { return one.holder < holder; });
        for (; row != rows.end() && row->holder == holder && stored.ids.size() < rows.size(); ++row) {
            SavedStack& stack = stored.save.stacks.emplace_back(row->stack);
            stack.holder = position;
            if (stack.address) stack.address->slot_name = stored_slot(state, stack.container, stack.address->x);
            for (const auto& trait : state.traits.of(row->id)) stack.traits.push_back({trait.key(), trait->value});
            stored.ids.push_back(row->id);
        }
    };
    add_all_in({}, {});
    for (std::uint32_t position = 0; position < stored.ids.size(); ++position)
        add_all_in(stored.ids[position], position);
    stored.complete = stored.ids.size() == rows.size();
    return stored;
}

}  // namespace

ContainerId stored_container(const State& state, ActorId actor, ContainerIndex index) {
    if (is_held(index)) {
        const HeldContainerRow* const held = state.held_containers.find(actor, index);
        return held != nullptr ? held->container : ContainerId{};
    }
    const KindContainerRow* const own = state.kind_containers.find(key_of(state.actors[actor].kind, index));
    return own != nullptr ? own->container : ContainerId{};
}

TagId stored_slot(const State& state, ContainerId container, std::uint32_t x) {
    const SlotNameRow* const slot = state.slot_names.find(key_of(container, x));
    return slot != nullptr ? slot->name : TagId{};
}

StoredStacks stored_stacks(const State& state, ActorId actor) {
    std::vector<StoredRow> rows;
    rows.reserve(state.stacks.of(actor).size());
    for (const Stack& stack : state.stacks.of(actor)) {
        StoredRow& row = rows.emplace_back(StoredRow{.order = stack->order(), .id = stack.key()});
        if (const HeldContainerRow* const held = state.held_containers.find(actor, stack->container)) {
            row.holder = held->holder;
            row.container_order = held->position;
        }
        row.stack = {.item = stack->item,
                     .count = stack->count,
                     .container = stored_container(state, actor, stack->container),
                     .drawn = stack->drawn,
                     .alt_places = stack->alt_places,
                     .driver = stack.key() == state.actors[actor].driver};
        if (stack->x >= 0)
            row.stack.address = SavedAddress{static_cast<std::uint32_t>(stack->x), stack->y, stack->rotated};
        if (stack->on_belt()) row.stack.slot = Slot{static_cast<std::uint32_t>(stack->slot)};
    }
    StoredStacks stored = in_stack_order(state, std::move(rows));
    for (const auto& active : state.active_slots.of(actor)) {
        const ContainerId hotbar = stored_container(state, actor, active.key());
        const auto x = static_cast<std::uint32_t>(active->slot);
        stored.save.active_slots.push_back({hotbar, {.x = x, .slot_name = stored_slot(state, hotbar, x)}});
    }
    save_gear(state, actor, stored.save);
    return stored;
}

StoredStacks stored_on_ground(const State& state, StackId stack) {
    std::vector<StoredRow> rows{{.id = stack, .stack = {state.ground[stack].item, state.ground[stack].count}}};
    for (const auto& inner : state.ground_contents.of(stack)) {
        rows.push_back(
            {inner->holder,
             inner->container.value,
             inner->y * limits::capacity + inner->x,
             inner.key(),
             {inner->item, inner->count, inner->container, SavedAddress{inner->x, inner->y, inner->rotated}}});
    }
    return in_stack_order(state, std::move(rows));
}

}  // namespace lockstow::rules
