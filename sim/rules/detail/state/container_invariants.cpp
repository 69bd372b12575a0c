#include <lockstow/sim/rules/detail/state/container_invariants.hpp>

#include <map>
#include <set>

namespace lockstow::rules {

namespace {

/// One container of a holder on the ground.
using GroundContainer = std::pair<StackId, ContainerId>;

const char* check_ground_container(const State& state, const Container& container,
                                   std::span<const ContentsRow* const> stacks) {
    Occupancy occupancy(container, first_held);
    for (const ContentsRow* stack : stacks) {
        const Item& item = state.catalogue.items[stack->item];
        if (stack->x >= container.width || stack->y >= container.height) return "a stack lies outside its container";
        if (!content_admits(container, item)) return "a stack is in a container that does not take it";
        if (stack->count == 0 || stack->count > container.stack_limit(item, stack->x))
            return "a stack's count is out of range";
        const Location at{static_cast<std::int16_t>(stack->x), static_cast<std::uint8_t>(stack->y), first_held,
                          stack->rotated};
        if (const char* const fault = check_and_take(occupancy, container, item, at)) return fault;
    }
    return nullptr;
}

}  // namespace

const char* check_and_take(Occupancy& occupancy, const Container& container, const Item& item, Location at) {
    const Footprint cells(container, item, at);
    if (at.x < 0 || !cells.inside(container)) return "a stack lies outside its container";
    if (at.rotated && (container.layout != Layout::grid || !item.rotatable)) return "a stack cannot be rotated";
    if (!slot_fits(container, cells.x, item)) return "a stack is on a slot that does not fit it";
    if (!occupancy.is_free(cells)) return "two stacks overlap";
    occupancy.take(cells);
    return nullptr;
}

const char* check_held_containers(const ActorReader& reader) {
    std::size_t expected = 0;
    for (const Stack& stack : reader.stacks()) expected += reader.item_of(stack).containers.size();
    if (expected != reader.held_containers().size()) return "its holders have other containers";
    if (expected == 0) return nullptr;
    if (expected > limits::held_containers_per_actor) return "it has too many held containers";

    std::set<std::pair<StackId, std::uint32_t>> seen;
    for (const auto& held : reader.held_containers()) {
        const Stack* const holder = reader.find(held->holder);
        if (!is_held(held.key()) || held.key() >= held_numbers_end || holder == nullptr)
            return "a held container has no holder";
        const std::vector<const Container*>& containers = reader.item_of(*holder).containers;
        if (held->position >= containers.size() || containers[held->position]->id != held->container ||
            !seen.emplace(held->holder, held->position).second)
            return "its holders have other containers";
    }
    for (const Stack& stack : reader.stacks()) {
        std::uint32_t depth = 0;
        for (const Stack* outer = &stack; is_held((*outer)->container); outer = reader.holder((*outer)->container)) {
            if (++depth > limits::depth) return "a stack lies inside itself, or too deep";
        }
    }
    return nullptr;
}

const char* check_ground_contents(const State& state, StackId outermost) {
    const Catalogue& catalogue = state.catalogue;
    const GroundRow* const on_ground = state.ground.find(outermost);
    const auto contents = state.ground_contents.of(outermost);
    if (on_ground == nullptr) return "contents on the ground have no holder";
    if (contents.size() >= limits::stacks_per_actor) return "a holder on the ground has too many stacks";

    std::map<GroundContainer, std::vector<const ContentsRow*>> stacks_in;
    std::map<GroundContainer, std::uint64_t> weights;
    for (const auto& stack : contents) {
        const Item* const item = catalogue.items.find(stack->item);
        if (item == nullptr) return "the content has no such item";
        if (stack->traits != state.traits.of(stack.key()).size()) return "a stack's traits are not all there";
        stacks_in[{stack->holder, stack->container}].push_back(&stack.row);
        std::uint32_t depth = 0;
        for (const ContentsRow* row = &stack.row; row != nullptr;
             row = state.ground_contents.find(outermost, row->holder)) {
            if (++depth > limits::depth) return "a stack lies inside itself, or too deep";
            std::uint64_t& weight = weights[{row->holder, row->container}];
            weight += std::min(item->weight * stack->count, UINT64_MAX - weight);
        }
    }
    for (const auto& [place, stacks] : stacks_in) {
        const ContentsRow* const inner = state.ground_contents.find(outermost, place.first);
        if (inner == nullptr && place.first != outermost) return "contents on the ground have no holder";
        const Item* const holder = catalogue.items.find(inner != nullptr ? inner->item : on_ground->item);
        const Container* const container = catalogue.containers.find(place.second);
        if (holder == nullptr || std::count(holder->containers.begin(), holder->containers.end(), container) == 0)
            return "a stack is in a container that its holder lacks";
        if (const char* const fault = check_ground_container(state, *container, stacks)) return fault;
        const std::optional<Weight>& cap = container->spec->max_weight;
        if (cap && weights[place] > cap->thousandths) return "a container is over its weight";
    }
    return nullptr;
}

const char* check_stack_ids(const State& state, std::vector<StackId>& ids) {
    std::sort(ids.begin(), ids.end());
    if (std::adjacent_find(ids.begin(), ids.end()) != ids.end()) return "a stack is in two locations";
    return ids.empty() || (ids.front() && ids.back().value <= state.counters->stacks)
               ? nullptr
               : "a stack's id was never given out";
}

const char* check_openings(const State& state) {
    const char* fault = nullptr;
    state.openings.for_each([&](ActorId actor, auto openings) {
        if (state.actors.find(actor) == nullptr) fault = "a row belongs to no actor";
        if (openings.size() > limits::openings_per_actor) fault = "an actor has too many openings";
        for (const auto& opening : openings) {
            const auto owner = reader_of(state, opening->owner);
            if (!owner || (opening->container && !owner->container_index(opening->container)) || opening->unused != 0)
                fault = "what is open is not there";
        }
    });
    return fault;
}

}  // namespace lockstow::rules
