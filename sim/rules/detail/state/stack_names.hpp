#pragma once

#include <lockstow/sim/rules/detail/state/actor_reader.hpp>

namespace lockstow::rules {

/// Looks up what a command names in one actor. `is_open(ContainerIndex)` says which containers are open to whoever
/// asks, since an item's name prefers a stack in one of those.
template <class IsOpen>
class StackNames {
public:
    StackNames(const ActorReader& reader, IsOpen is_open) : reader_(reader), is_open_(is_open) {}

    [[nodiscard]] LOCKSTOW_INLINE const Stack* stack(const StackRef& reference) const {
        if (const auto* by_id = std::get_if<StackById>(&reference)) return with_id(*by_id);
        const auto* const nested = std::get_if<NestedStack>(&reference);
        return nested == nullptr ? plain_stack(reference) : nested_stack(*nested);
    }

    [[nodiscard]] std::optional<ContainerIndex> container(ContainerId id, const Within& within) const {
        const std::optional<StackId> in = holder(within);
        return in ? reader_.container_index(id, *in) : std::nullopt;
    }

private:
    [[nodiscard]] LOCKSTOW_INLINE const Stack* with_id(const StackById& name) const {
        const Stack* const found = reader_.find(name.id);
        return found != nullptr && (!name.item || (*found)->item == name.item) ? found : nullptr;
    }

    [[nodiscard]] LOCKSTOW_NOINLINE const Stack* plain_stack(const StackRef& name) const { return named(name, {}); }

    [[nodiscard]] LOCKSTOW_NOINLINE const Stack* nested_stack(const NestedStack& nested) const {
        const std::optional<StackId> in = holder(nested.within);
        return in ? named(nested.name, *in) : nullptr;
    }

    /// The innermost holder, no stack for the actor itself, or nothing if it is not there.
    [[nodiscard]] std::optional<StackId> holder(const Within& within) const {
        if (within.of && within.of != reader_.id()) return {};
        StackId in;
        for (auto name = within.in.rbegin(); name != within.in.rend(); ++name) {
            const Stack* const found = named(*name, in);
            if (found == nullptr) return {};
            in = found->key();
        }
        return in;
    }

    [[nodiscard]] bool lies_in(const Stack& stack, StackId in) const {
        return !in || reader_.is_inside(stack->container, in);
    }

    template <class Name>
    [[nodiscard]] LOCKSTOW_INLINE const Stack* named(const Name& name, StackId in) const {
        const Stack* found = nullptr;
        if (const auto* by_id = std::get_if<StackById>(&name)) {
            found = with_id(*by_id);
        } else if (const auto* slot = std::get_if<Slot>(&name)) {
            if (slot->value < reader_.filters().size()) found = reader_.on_slot(static_cast<std::int16_t>(slot->value));
        } else if (const auto* item = std::get_if<ItemId>(&name)) {
            found = reader_.first_stack([&](const Stack& stack) { return stack->item == *item && lies_in(stack, in); });
            return found == nullptr || drawback(*found) == 0 ? found : best_of(*item, in);
        } else if (const auto* address = std::get_if<Address>(&name)) {
            const auto index = reader_.container_index(address->container, in);
            const auto at = index ? reader_.location_of(*index, *address) : std::nullopt;
            return at ? reader_.stack_at(*at) : nullptr;
        }
        return found != nullptr && lies_in(*found, in) ? found : nullptr;
    }

    /// To be shut is worse than to be inaccessible.
    [[nodiscard]] int drawback(const Stack& stack) const {
        return (is_open_(stack->container) ? 0 : 2) + (reader_.accessible(stack->container) ? 0 : 1);
    }

    [[nodiscard]] LOCKSTOW_NOINLINE const Stack* best_of(ItemId item, StackId in) const {
        const Stack* best = nullptr;
        int least = 0;
        for (const Stack& stack : reader_.stacks()) {
            if (stack->item != item || !lies_in(stack, in)) continue;
            const int own = drawback(stack);
            if (best != nullptr && (own > least || (own == least && !reader_.precedes(stack, *best)))) continue;
            best = &stack;
            least = own;
        }
        return best;
    }

    const ActorReader& reader_;
    IsOpen is_open_;
};

}  // namespace lockstow::rules
