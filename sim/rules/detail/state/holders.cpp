#include <lockstow/sim/rules/detail/state/actor_reader.hpp>

// What follows from a stack's lying in another. Nothing of it is stored: each answer walks out through the holders, of
// which there are at most `limits::depth`, so moving a bag writes one row.

namespace lockstow::rules {

LOCKSTOW_INLINE const HeldContainerRow& ActorReader::held_row(ContainerIndex index) const {
    // Each takes the lowest free number, so most are where their number says.
    const auto all = held_containers();
    const std::size_t position = index - std::size_t{first_held};
    if (position < all.size() && all[position].key() == index) return all[position].row;
    return *state_->held_containers.find(id_, index);
}

const Container& ActorReader::held_container(ContainerIndex index) const {
    return state_->catalogue.containers[held_row(index).container];
}

const Stack* ActorReader::holder(ContainerIndex index) const {
    return is_held(index) ? find(held_row(index).holder) : nullptr;
}

bool ActorReader::holder_is_with_actor(ContainerIndex index) const {
    const Stack* const stack = holder(index);
    return stack != nullptr && (carried(*stack) || equipped(stack->row));
}

bool ActorReader::held_container_carries(ContainerIndex index) const {
    return held_container(index).carried && holder_is_with_actor(index);
}

bool ActorReader::held_container_equips(ContainerIndex index) const {
    const Stack* const stack = held_container(index).equips ? holder(index) : nullptr;
    return stack != nullptr && ((*stack)->drawn != 0 || equipped(stack->row));
}

bool ActorReader::is_inside(ContainerIndex index, StackId stack) const {
    for (const Stack* outer = holder(index); outer != nullptr; outer = holder((*outer)->container)) {
        if (outer->key() == stack) return true;
    }
    return false;
}

bool ActorReader::is_within(ContainerIndex index, ContainerIndex outer) const {
    if (index == outer) return true;
    const Stack* const stack = is_held(index) ? holder(index) : nullptr;
    return stack != nullptr && is_within((*stack)->container, outer);
}

std::uint32_t ActorReader::depth(ContainerIndex index) const {
    const Stack* const stack = holder(index);
    return stack != nullptr ? 1 + depth((*stack)->container) : 0;
}

bool ActorReader::has_contents(const Stack& stack) const {
    return may_hold() && item_of(stack).is_holder() &&
           any_stack([&](const Stack& other) { return holder(other->container) == &stack; }) != nullptr;
}

bool ActorReader::container_precedes(ContainerIndex one, ContainerIndex other) const {
    return is_held(one) && is_held(other) ? held_precedes(place_of(one), place_of(other)) : one < other;
}

ActorReader::HeldPlace ActorReader::place_of(ContainerIndex held) const {
    const HeldContainerRow& row = held_row(held);
    return {find(row.holder), row.position};
}

bool ActorReader::held_precedes(HeldPlace one, HeldPlace other) const {
    if (one.holder == other.holder) return one.position < other.position;
    LOCKSTOW_ASSERT(one.holder != nullptr && other.holder != nullptr);
    const Stack& first = *one.holder;
    const Stack& second = *other.holder;
    if (first->container != second->container) return container_precedes(first->container, second->container);
    // Two holders that have both been lifted have no addresses to go by.
    return OrderedStack{first->order(), first.key()} < OrderedStack{second->order(), second.key()};
}

}  // namespace lockstow::rules
