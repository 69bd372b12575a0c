#include <lockstow/sim/rules/detail/equipment/equipment.hpp>
#include <lockstow/sim/rules/detail/equipment/gear_state.hpp>
#include <lockstow/sim/rules/detail/inventory/incoming_items.hpp>
#include <lockstow/sim/rules/detail/state/actors.hpp>
#include <lockstow/sim/rules/detail/state/container_invariants.hpp>
#include <lockstow/sim/rules/detail/state/container_names.hpp>
#include <lockstow/sim/rules/detail/trade/trade.hpp>

namespace lockstow::rules {

namespace {

/// What is wrong, or null.
using Fault = const char*;

Fault check_definitions(const State& state, ActorId id, const ActorRow& row) {
    const Catalogue& catalogue = state.catalogue;
    if (!id || id.value > state.counters->actors) return "its id was never given out";
    const Kind* const kind = catalogue.kinds.find(row.kind);
    if (kind == nullptr) return "the content has no such kind of actor";
    if (row.belt && catalogue.belts.find(row.belt) == nullptr) return "the content has no such belt";
    if (row.config && catalogue.configs.find(row.config) == nullptr) return "the content has no such config";
    if (row.style && catalogue.styles.find(row.style) == nullptr) return "the content has no such style";
    if (!is_player_or_nobody(state, row.player)) return "its owner is not in the match";
    if (state.stacks.of(id).size() > limits::stacks_per_actor) return "it has too many stacks";
    if (state.tags.of(id).size() > limits::tag_parts_per_actor) return "it has too many tags";
    for (const Stack& stack : state.stacks.of(id)) {
        const Item* const item = catalogue.items.find(stack->item);
        if (item == nullptr) return "the content has no such item";
        if (stack->container >= kind->containers.size() &&
            (!is_held(stack->container) || state.held_containers.find(id, stack->container) == nullptr))
            return "a stack is in a container that it lacks";
        if (stack->count == 0 || stack->count > item->max_stack) return "a stack's count is out of range";
        if (stack->traits != state.traits.of(stack.key()).size()) return "a stack's traits are not all there";
    }
    for (const auto& active : state.active_slots.of(id)) {
        const Container* const hotbar =
            active.key() < kind->containers.size() ? kind->containers[active.key()] : nullptr;
        if (hotbar == nullptr || !hotbar->spec->hotbar || active->slot < 0 ||
            static_cast<std::uint32_t>(active->slot) >= hotbar->width) {
            return "an active slot is not a slot of a hotbar";
        }
    }
    return nullptr;
}

Fault check_container(const ActorReader& reader, ContainerIndex index) {
    const Container& container = reader.container(index);
    Occupancy occupancy(container, index);
    for (const Stack& stack : reader.stacks()) {
        if (stack->container != index) continue;
        const Item& item = reader.item_of(stack);
        if (!content_admits(container, item)) return "a stack is in a container that does not take it";
        if (over_total(reader, item)) return "an item's total is over its cap";
        if (stack->count > stack_limit(reader, stack->location(), item))
            return "a stack is larger than its place allows";
        if (stack->on_belt() && !reader.takes_space_on_belt(item.id, index)) {
            if (stack->location() != Location{.container = index}) return "a stack on the belt takes space";
            continue;
        }
        if (const Fault fault = check_and_take(occupancy, container, item, stack->location())) return fault;
    }
    const std::optional<Weight>& cap = container.spec->max_weight;
    return cap && reader.weight(index) > cap->thousandths ? "a container is over its weight" : nullptr;
}

Fault check_belt(const ActorReader& reader) {
    const ActorRow& row = reader.row();
    std::uint64_t used = 0;
    std::uint32_t waiting = 0;
    for (const Stack& stack : reader.stacks()) {
        const Item& item = reader.item_of(stack);
        if (stack->wait != Wait::none) {
            if (!stack->on_belt() || stack->drawn != 0 || !item.drawable() || item.is_weapon() ||
                stack.key() == row.reach_target) {
                return "a stack waits that cannot";
            }
            ++waiting;
        }
        if (!stack->on_belt()) continue;
        const auto slot = static_cast<std::size_t>(stack->slot);
        if (slot >= reader.filters().size()) return "a stack is on a slot that the belt lacks";
        if (((used >> slot) & 1U) != 0) return "two stacks are on one slot";
        used |= std::uint64_t{1} << slot;
        if (!reader.carried(stack)) return "a stack on the belt is not carried";
        if (!reader.filters()[slot].admits(item)) return "a slot's filter refuses its stack";
        const std::uint32_t limit = reader.belt_limit(item);
        if (limit != 0 && reader.belt_copies(item.id) > limit) return "the belt holds too many copies of an item";
    }
    if (waiting != row.waiting_stacks) return "the number of waiting stacks is wrong";
    if (row.replacement != Wait::none && row.replacement_slot >= reader.filters().size())
        return "a replacement is due for no slot";
    const Stack* const spare = reader.find(row.spare);
    if (row.spare && (spare == nullptr || !(*spare)->on_belt() || !reader.item_of(*spare).is_weapon()))
        return "the spare is no weapon on the belt";
    if (row.belt_blocked != reader.has_belt_blocking_tag() ||
        row.equipment_blocked != reader.has_tag(reader.state().catalogue.equipment_blocked)) {
        return "what is blocked does not follow from its tags";
    }
    return nullptr;
}

Fault check_hand(const ActorReader& reader) {
    std::uint64_t places = 0;
    std::uint64_t orders = 0;
    for (const Stack& stack : reader.stacks()) {
        if (stack->drawn == 0) continue;
        if (!reader.carried(stack)) return "a drawn stack is not carried";
        if (!reader.item_of(stack).drawable() || reader.places_of(stack) == 0) return "a drawn stack has no places";
        if ((places & reader.places_of(stack)) != 0) return "two drawn stacks share a place";
        places |= reader.places_of(stack);
        const std::uint64_t order = stack->drawn <= 64 ? std::uint64_t{1} << (stack->drawn - 1U) : 0;
        if ((order & ~orders) == 0) return "the drawn stacks are in no order";
        orders |= order;
    }
    if ((orders & (orders + 1)) != 0) return "the drawn stacks are in no order";
    const Stack* const driver = reader.find(reader.row().driver);
    if (!reader.row().driver)
        return reader.earliest_drawn(Role::weapon) != nullptr ? "a weapon is drawn but none drives" : nullptr;
    return driver == nullptr || (*driver)->drawn == 0 || !reader.item_of(*driver).is_weapon()
               ? "the driver is no drawn weapon"
               : nullptr;
}

Fault check_timers(const ActorReader& reader) {
    const ActorRow& row = reader.row();
    const Frame now = reader.state().store.frame();
    if (row.busy_until != Frame{} && row.busy_until < now) return "a move should have ended";
    if (row.reach == Reach::none)
        return row.reach_target || row.step_stack || row.step_ends != Frame{} ? "a step runs without a reach" : nullptr;
    if (row.step_ends == Frame{} || row.step_ends < now) return "a reach step should have ended";
    if (is_use(row.reach))
        return row.step_stack == row.reach_target && use_can_go_on(reader) ? nullptr : "a use runs that cannot finish";
    const Stack* const target = reader.find(row.reach_target);
    const Stack* const step = reader.find(row.step_stack);
    if (target == nullptr || step == nullptr || !reader.carried(*target))
        return "a reach names a stack that is not carried";
    if (row.reach == Reach::stow)
        return step != target || (*target)->drawn == 0 ? "a stow is not of a stack in hand" : nullptr;
    const Item& item = reader.item_of(*target);
    const std::uint64_t places = item.grip(row.reach_alt_places).places;
    if ((*target)->drawn != 0 || !item.drawable() || places == 0) return "a draw is of a stack that cannot be drawn";
    const bool sound = step == target ? reader.in_places(places) == nullptr : (reader.places_of(*step) & places) != 0;
    return sound ? nullptr : "a reach is at the wrong step";
}

Status check_actor(const State& state, ActorId id, const ActorRow& row) {
    Fault fault = check_definitions(state, id, row);
    if (fault == nullptr) {
        const ActorReader reader(state, id, row);
        fault = check_held_containers(reader);
        for (const auto& held : reader.held_containers()) {
            if (fault == nullptr) fault = check_container(reader, held.key());
        }
        for (ContainerIndex index = 0; fault == nullptr && index < reader.containers(); ++index) {
            fault = check_container(reader, index);
        }
        for (const auto check : {check_belt, check_hand, check_timers, check_trades, gear_fault}) {
            if (fault == nullptr) fault = check(reader);
        }
    }
    if (fault == nullptr) return {};
    return Error{"actor " + std::to_string(id.value) + ": " + fault, ErrorCode::invalid_state};
}

/// What lies outside actors, and that every row belongs to something.
Fault check_world(const State& state) {
    Fault fault = nullptr;
    const auto require = [&](bool holds, Fault otherwise) { fault = holds || fault != nullptr ? fault : otherwise; };
    const auto owned = [&](ActorId actor, auto /*rows*/) {
        require(state.actors.find(actor) != nullptr, "a row belongs to no actor");
    };
    require(state.settings->players >= 1 && state.settings->players <= max_players,
            "the number of players is impossible");
    require(state.within_limits(), "the world is past its limits");
    state.tags.for_each(owned);
    require(gear_rows_have_actors(state), "a row belongs to no actor");
    state.active_slots.for_each(owned);
    state.held_containers.for_each(owned);
    state.trade.sides.for_each(owned);
    state.trade.offers.for_each(owned);
    require(names_match_content(state), "the content has other containers or slots");
    if (fault == nullptr) fault = check_openings(state);

    std::vector<StackId> ids;
    ids.reserve(state.stacks.size() + state.ground.size());
    state.stacks.for_each([&](ActorId actor, auto stacks) {
        owned(actor, stacks);
        for (const Stack& stack : stacks) ids.push_back(stack.key());
    });
    state.ground.for_each([&](StackId id, const GroundRow& stack) {
        const Item* const item = state.catalogue.items.find(stack.item);
        require(item != nullptr && stack.count != 0 && stack.count <= item->max_stack,
                "a ground stack's item or count is impossible");
        ids.push_back(id);
    });
    state.ground_contents.for_each([&](StackId holder, auto stacks) {
        if (fault == nullptr) fault = check_ground_contents(state, holder);
        for (const auto& stack : stacks) ids.push_back(stack.key());
    });
    if (fault == nullptr) fault = check_stack_ids(state, ids);
    state.traits.for_each([&](StackId stack, auto traits) {
        require(std::binary_search(ids.begin(), ids.end(), stack), "a trait belongs to no stack");
        require(traits.size() <= limits::traits_per_stack, "a stack has too many traits");
    });
    state.spawners.for_each([&](SpawnerId id, const SpawnerRow& spawner) {
        require(id && id.value <= state.counters->spawners, "a spawner's id was never given out");
        require(state.catalogue.spawners.find(spawner.kind) != nullptr, "the content has no such spawner");
    });
    state.controllers.for_each([&](ActorId actor, const ControllerRow& controller) {
        require(actor && actor.value <= state.counters->actors && state.actors.find(actor) == nullptr,
                "an idle controller is not of a removed actor");
        require(state.catalogue.belts.find(controller.belt) != nullptr, "the content has no such belt");
    });
    state.names.for_each([&](ActorId actor, const NameRow& /*name*/) {
        require(state.actors.find(actor) != nullptr || state.controllers.find(actor) != nullptr,
                "a name belongs to no actor");
    });
    return fault;
}

}  // namespace

Status check_invariants(const State& state, ActorId id) {
    const ActorRow* const row = state.actors.find(id);
    return row != nullptr ? check_actor(state, id, *row) : Status();
}

Status check_invariants(const State& state) {
    Status status;
    state.actors.for_each([&](ActorId id, const ActorRow& row) {
        if (status) status = check_actor(state, id, row);
    });
    if (const Fault fault = status ? check_world(state) : nullptr) return Error{fault, ErrorCode::invalid_state};
    return status;
}

}  // namespace lockstow::rules
