#include <lockstow/sim/rules/detail/state/container_names.hpp>

#include <cstring>

namespace lockstow::rules {

void name_containers(State& state, const Kind& kind) {
    keep_name(state, kind.id);
    for (std::size_t number = 0; number < kind.containers.size(); ++number) {
        if (state.kind_containers.find(key_of(kind.id, number)) != nullptr) return;
        state.kind_containers.insert(key_of(kind.id, number), {kind.id, kind.containers[number]->id, number});
        name_slots(state, *kind.containers[number]);
    }
}

void name_slots(State& state, const Container& container) {
    keep_name(state, container.id);
    for (std::size_t number = 0; number < container.slots.size(); ++number) {
        if (state.slot_names.find(key_of(container.id, number)) != nullptr) return;
        state.slot_names.insert(key_of(container.id, number), {container.id, container.slots[number].id, number});
        keep_name(state, container.slots[number].id);
    }
}

LOCKSTOW_NOINLINE void add_content_name(State& state, std::uint64_t id, std::string_view name) {
    std::size_t size = std::min(name.size(), sizeof(NameRow));
    // A long name is cut between letters.
    while (size != name.size() && (static_cast<unsigned char>(name[size]) & 0xC0U) == 0x80U) --size;
    if (size != 0) std::memcpy(state.content_names.insert(id).text.data(), name.data(), size);
}

void name_settings(State& state) {
    for (const Belt& belt : state.catalogue.belts.all()) keep_name(state, belt.id);
    for (const Config& config : state.catalogue.configs.all()) keep_name(state, config.id);
    for (const Style& style : state.catalogue.styles.all()) keep_name(state, style.id);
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
