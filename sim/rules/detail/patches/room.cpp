#include <lockstow/sim/rules/detail/patches/fitting.hpp>
#include <lockstow/sim/rules/detail/state/container_invariants.hpp>

namespace lockstow::rules {

std::uint64_t Room::weight_left() const {
    const std::optional<Weight>& cap = container_.spec->max_weight;
    return cap ? cap->thousandths - weight_ : UINT64_MAX;
}

bool Room::clashes(Location at, const Item& item) const {
    return std::any_of(in_slots_.begin(), in_slots_.end(), [&](const auto& other) {
        return item.also.meets(container_.slots[other.first].name) ||
               other.second->also.meets(container_.slots[static_cast<std::size_t>(at.x)].name);
    });
}

void Room::add(Location at, const Item& item, std::uint64_t weight) {
    weight_ += std::min(weight, UINT64_MAX / 2 - weight_);
    if (container_.equips && container_.layout == Layout::slots)
        in_slots_.emplace_back(static_cast<std::size_t>(at.x), &item);
}

bool Room::take(Location at, const Item& item, std::uint64_t weight) {
    if (weight > weight_left() || clashes(at, item) || check_and_take(occupancy_, container_, item, at) != nullptr)
        return false;
    add(at, item, weight);
    return true;
}

std::optional<Location> Room::take_free(const Item& item, std::uint64_t weight_of_one, std::uint32_t& count) {
    if (weight_of_one > weight_left()) return {};
    std::optional<Location> at = occupancy_.take_free(item);
    while (at && clashes(*at, item)) at = occupancy_.take_free(item);
    if (!at) return {};
    count = std::min(count, container_.stack_limit(item, static_cast<std::size_t>(at->x)));
    if (weight_of_one != 0)
        count = static_cast<std::uint32_t>(std::min<std::uint64_t>(count, weight_left() / weight_of_one));
    add(*at, item, weight_of_one * count);
    return at;
}

}  // namespace lockstow::rules
