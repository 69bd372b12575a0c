#include <lockstow/sim/rules/detail/patches/fitting.hpp>

namespace lockstow::rules {

const Item* present_item(const Catalogue& catalogue, ItemId stored) {
    if (const Item* const item = catalogue.items.find(stored)) return item;
    const auto alias = catalogue.aliases.find(stored);
    return alias != catalogue.aliases.end() ? alias->second : nullptr;
}

std::optional<ContainerIndex> present_container(std::span<const Container* const> containers, ContainerId stored) {
    auto found =
        std::find_if(containers.begin(), containers.end(), [&](const Container* one) { return one->id == stored; });
    if (found == containers.end()) {
        found = std::find_if(containers.begin(), containers.end(),
                             [&](const Container* one) { return is_among(stored, one->spec->aliases); });
    }
    if (found == containers.end()) return {};
    return static_cast<ContainerIndex>(found - containers.begin());
}

std::optional<Location> present_location(const Container& container, ContainerIndex index, const SavedAddress& stored) {
    const std::vector<ContainerSlot>& slots = container.slots;
    std::size_t x = stored.x;
    if (stored.slot_name && (x >= slots.size() || slots[x].id != stored.slot_name)) {
        const auto first_where = [&](auto test) {
            for (x = 0; x < slots.size() && !test();) ++x;
            return x < slots.size();
        };
        if (!first_where([&] { return slots[x].id == stored.slot_name; }) &&
            !first_where([&] { return is_among(stored.slot_name, container.spec->slots[x].aliases); })) {
            return {};
        }
    }
    if (x >= container.width || stored.y >= container.height) return {};
    return Location{static_cast<std::int16_t>(x), static_cast<std::uint8_t>(stored.y), index, stored.rotated};
}

TraitId renamed_trait(const Item& item, TraitId stored) {
    if (std::any_of(item.traits.begin(), item.traits.end(), [&](const TraitRange& own) { return own.id == stored; }))
        return {};
    for (const auto& [name, trait] : item.spec->traits) {
        if (is_among(stored, trait.aliases)) return id_of<TraitId>(name);
    }
    return {};
}

}  // namespace lockstow::rules
