#include <lockstow/sim/rules/detail/state/actor_reader.hpp>

// What follows from a stack's lying in another. Nothing of it is stored: each answer walks out through the holders, of
// which there are at most `limits::depth`, so moving a bag writes one row.

namespace lockstow::rules {

const Container& ActorReader::held_container(ContainerIndex index) const {
    return state_->catalogue.containers[state_->held_containers.find(id_, index)->container];
}

const Stack* ActorReader::holder(ContainerIndex index) const {
    return is_held(index) ? find(state_->held_containers.find(id_, index)->holder) : nullptr;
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
    if (!is_held(one) || !is_held(other)) return one < other;
    const HeldContainerRow& first = *state_->held_containers.find(id_, one);
    const HeldContainerRow& second = *state_->held_containers.find(id_, other);
    if (first.holder == second.holder) return first.position < second.position;
    const Stack& first_holder = (*this)[first.holder];
    const Stack& second_holder = (*this)[second.holder];
    if (first_holder->container != second_holder->container)
        return container_precedes(first_holder->container, second_holder->container);
    // Two holders that have both been lifted have no addresses to go by.
    return OrderedStack{first_holder->order(), first.holder} < OrderedStack{second_holder->order(), second.holder};
}

}  // namespace lockstow::rules
