#include <lockstow/sim/rules/detail/inventory/occupancy.hpp>

namespace lockstow::rules {

bool slot_fits(const Container& container, std::uint32_t slot, const Item& item) {
    if (container.layout != Layout::slots) return true;
    const ContainerSlot& definition = container.slots[slot];
    return definition.accepts.matches(item.tags) && (!container.equips || item.equip_slots.matches(definition.name));
}

bool content_admits(const Container& container, const Item& item) {
    if (!container.accepts.matches(item.tags) || !item.tolerate.matches(container.tags)) return false;
    if (container.layout != Layout::slots) return true;
    for (std::uint32_t slot = 0; slot < container.width; ++slot) {
        if (slot_fits(container, slot, item)) return true;
    }
    return false;
}

Occupancy::Occupancy(const Container& container, ContainerIndex index) : container_(&container), index_(index) {
    const std::size_t words = container.width * container.height / 64 + 2;
    bits_[0] = bits_[1] = 0;
    if (words > 2) std::fill_n(bits_.begin(), words, 0);
    for (std::uint32_t shift = container.width; container.layout == Layout::grid && shift < 64; shift *= 2) {
        column_ |= column_ << shift;
    }
}

LOCKSTOW_FLATTEN Occupancy::Occupancy(const ActorReader& reader, ContainerIndex index)
    : Occupancy(reader.container(index), index) {
    const Container& container = *container_;
    if (container.layout != Layout::grid && container.width <= 64) {
        // The common case, without a branch for the processor to guess at.
        std::uint64_t bits = 0;
        for (const Stack& stack : reader.stacks()) {
            // A stack without an address has an x far past 64, and so is told apart with those of other containers.
            const std::uint32_t x = stack->column() - (std::uint32_t{index} << 16U);
            bits |= std::uint64_t{x < 64} << (x % 64);
        }
        bits_[0] = bits;
        return;
    }
    for (const Stack& stack : reader.stacks()) {
        if (stack->container == index && stack->x >= 0)
            take(Footprint(container, reader.item_of(stack), stack->location()));
    }
}

void Occupancy::take(const Footprint& cells) {
    // Most footprints span less than a word, and are laid down at once.
    if (const std::uint32_t span = (cells.height - 1) * container_->width + cells.width; span < 64) {
        const std::uint64_t shape =
            (column_ & ((std::uint64_t{1} << span) - 1)) * ((std::uint64_t{1} << cells.width) - 1);
        const std::uint32_t first = cells.y * container_->width + cells.x;
        bits_[first / 64] |= shape << (first % 64);
        bits_[first / 64 + 1] |= shape >> 1U >> (63 - first % 64);
        return;
    }
    for (std::uint32_t y = cells.y; y < cells.y + cells.height; ++y) {
        const std::uint32_t first = y * container_->width + cells.x;
        for (std::uint32_t cell = first, end = first + cells.width; cell < end; cell = (cell | 63U) + 1) {
            bits_[cell / 64] |= UINT64_MAX >> (64 - std::min(end - cell, 64U)) << (cell % 64);
        }
    }
}

std::optional<std::uint32_t> Occupancy::last_taken_column(const Footprint& cells) const {
    for (std::uint32_t x = cells.x + cells.width; x-- > cells.x;) {
        for (std::uint32_t y = cells.y; y < cells.y + cells.height; ++y) {
            if (taken(y * container_->width + x)) return x;
        }
    }
    return {};
}

std::optional<Location> Occupancy::search(const Item& item, bool second_choice) {
    const Container& container = *container_;
    const bool grid = container.layout == Layout::grid;
    if (second_choice && (container.layout == Layout::list || (grid && !item.rotatable))) return {};
    for (std::uint32_t& cell = resume_[second_choice ? 1 : 0]; cell < container.width * container.height; ++cell) {
        if (taken(cell)) {
            cell += static_cast<std::uint32_t>(std::countr_one(bits_[cell / 64] >> (cell % 64))) - 1;
            continue;
        }
        if (!grid) {
            const bool suits =
                container.layout == Layout::list ||
                (container.slots[cell].accepts.empty == second_choice && slot_fits(container, cell, item));
            if (suits) return Location{static_cast<std::int16_t>(cell), 0, index_};
            continue;
        }
        const Location at{static_cast<std::int16_t>(cell % container.width),
                          static_cast<std::uint8_t>(cell / container.width), index_, second_choice};
        const Footprint cells(container, item, at);
        if (!cells.inside(container)) continue;
        const auto column = last_taken_column(cells);
        if (!column) return at;
        cell += *column - cells.x;
    }
    return {};
}

std::optional<Location> Occupancy::take_free(const Item& item) {
    if (item_ != &item) resume_ = {};
    item_ = &item;
    auto at = search(item, false);
    if (!at) at = search(item, true);
    if (at) take(Footprint(*container_, item, *at));
    return at;
}

}  // namespace lockstow::rules
