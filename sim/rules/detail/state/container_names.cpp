#include <lockstow/sim/rules/detail/state/container_names.hpp>

namespace lockstow::rules {

void name_containers(State& state, const Kind& kind) {
    for (std::size_t number = 0; number < kind.containers.size(); ++number) {
        if (state.kind_containers.find(key_of(kind.id, number)) != nullptr) return;
        state.kind_containers.insert(key_of(kind.id, number), {kind.id, kind.containers[number]->id, number});
        name_slots(state, *kind.containers[number]);
    }
}

void name_slots(State& state, const Container& container) {
    for (std::size_t number = 0; number < container.slots.size(); ++number) {
        if (state.slot_names.find(key_of(container.id, number)) != nullptr) return;
        state.slot_names.insert(key_of(container.id, number), {container.id, container.slots[number].id, number});
    }
}

void name_containers_in_use(State& state) {
    if (state.kind_containers.size() != 0) return;
    state.actors.for_each(
        [&](ActorId /*id*/, const ActorRow& actor) { name_containers(state, state.catalogue.kinds[actor.kind]); });
}

bool names_match_content(const State& state) {
    bool match = true;
    state.kind_containers.for_each([&](std::uint64_t key, const KindContainerRow& row) {
        const Kind* const kind = state.catalogue.kinds.find(row.kind);
        match = match && kind != nullptr && key == key_of(row.kind, row.number) &&
                row.number < kind->containers.size() &&
                kind->containers[static_cast<std::size_t>(row.number)]->id == row.container;
    });
    state.slot_names.for_each([&](std::uint64_t key, const SlotNameRow& row) {
        const Container* const container = state.catalogue.containers.find(row.container);
        match = match && container != nullptr && key == key_of(row.container, row.number) &&
                row.number < container->slots.size() &&
                container->slots[static_cast<std::size_t>(row.number)].id == row.name;
    });
    return match;
}

}  // namespace lockstow::rules
