#pragma once

#include <lockstow/sim/rules/detail/state/actor_reader.hpp>

namespace lockstow::rules {

/// Whether the item and the container put up with each other, leaving the game's own rule aside.
bool content_admits(const Container& container, const Item& item);
/// Whether a slot fits an item; in a list or a grid, any position does.
bool slot_fits(const Container& container, std::uint32_t slot, const Item& item);

/// Rule N5: the most of the item that one stack holds there. A stack without an address goes by its container.
inline std::uint32_t stack_limit(const ActorReader& reader, Location at, const Item& item) {
    return reader.container(at.container).stack_limit(item, static_cast<std::size_t>(at.x));
}

/// Which cells of one container are taken.
class Occupancy {
public:
    /// Starts with an empty container.
    Occupancy(const Container& container, ContainerIndex index);
    /// Starts with what the container holds.
    Occupancy(const ActorReader& reader, ContainerIndex index);

    [[nodiscard]] bool is_free(const Footprint& cells) const { return !last_taken_column(cells); }
    void take(const Footprint& cells);
    /// Takes the free address that rule I4 gives the item.
    std::optional<Location> take_free(const Item& item);

private:
    [[nodiscard]] bool taken(std::uint32_t cell) const { return ((bits_[cell / 64] >> (cell % 64)) & 1U) != 0; }
    [[nodiscard]] std::optional<std::uint32_t> last_taken_column(const Footprint& cells) const;
    std::optional<Location> search(const Item& item, bool second_choice);

    const Container* container_ = nullptr;
    ContainerIndex index_ = 0;
    std::uint64_t column_ = 1;  ///< the bits of the first column that the first word holds
    /// Where the search for this item stopped, for its first and its second choice: cells only fill up.
    const Item* item_ = nullptr;
    std::array<std::uint32_t, 2> resume_{};
    /// Row by row, with a word to spare. Only the words that the container needs are ever set.
    std::array<std::uint64_t, limits::grid_side * limits::grid_side / 64 + 2> bits_;
};

}  // namespace lockstow::rules
