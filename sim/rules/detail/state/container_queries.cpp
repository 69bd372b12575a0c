#include <lockstow/sim/rules/detail/gate/gate.hpp>
#include <lockstow/sim/rules/detail/inventory/access.hpp>

// The queries that take `in` and `of`.

namespace lockstow {

namespace {

std::optional<rules::ActorReader> reader_within(const rules::State& state, ActorId actor, const Within* within) {
    return rules::reader_of(state, within != nullptr && within->of ? within->of : actor);
}

}  // namespace

std::optional<StackView> World::stack(ActorId actor, const StackRef& stack) const {
    const auto owner = reader_within(gate_->state, actor, within_of(stack));
    const rules::Stack* const found = owner ? owner->resolve(stack) : nullptr;
    if (found == nullptr) return {};
    return owner->view_of(*found);
}

std::vector<StackView> World::contents(ActorId actor, const StackRef& holder) const {
    const auto owner = reader_within(gate_->state, actor, within_of(holder));
    const rules::Stack* const found = owner ? owner->resolve(holder) : nullptr;
    if (found == nullptr) return {};
    std::vector<rules::OrderedStack> ordered;
    owner->list_in_stack_order(ordered,
                               [&](const rules::Stack& stack) { return owner->holder(stack->container) == found; });
    std::vector<StackView> all;
    all.reserve(ordered.size());
    for (const auto& [order, id] : ordered) all.push_back(owner->view_of((*owner)[id]));
    return all;
}

Weight World::weight(ActorId actor, ContainerId container, const Within& within) const {
    const auto owner = reader_within(gate_->state, actor, &within);
    if (!owner) return {};
    const auto index = owner->resolve(container, within);
    return {index ? owner->weight(*index) : 0};
}

Refusal World::access(ActorId actor, ContainerId container, const Within& within) const {
    const auto asker = rules::reader_of(gate_->state, actor);
    const auto owner = reader_within(gate_->state, actor, &within);
    if (!asker || !owner) return Refusal::no_such_actor;
    const auto index = owner->resolve(container, within);
    if (!index) return Refusal::no_such_container;
    const Refusal refusal = rules::access_from_afar(*owner, *index, *asker);
    if (refusal != Refusal::out_of_range) return refusal;
    const Predicates::Range range = asker->range_to(owner->row().position, owner->id());
    const Predicates* const game = gate_->change.predicates;
    return (game != nullptr ? game->in_range(range) : range.within_pickup_range) ? Refusal::none : refusal;
}

std::vector<OpeningView> World::openings(ActorId actor) const {
    std::vector<OpeningView> all;
    for (const auto& opening : gate_->state.openings.of(actor)) all.push_back({opening->owner, opening->container});
    return all;
}

std::vector<StackView> World::ground_contents(StackId holder) const {
    std::vector<StackView> all;
    for (const auto& stack : gate_->state.ground_contents.of(holder)) {
        all.push_back({.id = stack.key(),
                       .item = stack->item,
                       .count = stack->count,
                       .container = stack->container,
                       .address = Address{stack->container, stack->x, stack->y, stack->rotated},
                       .holder = stack->holder});
    }
    return all;
}

}  // namespace lockstow
