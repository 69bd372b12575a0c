#pragma once

#include <lockstow/sim/rules/detail/state/state.hpp>

namespace lockstow::rules {

/// Reads one actor with its containers, stacks and belt. It looks the actor's rows and content up once, so that a rule
/// can ask many questions cheaply. It points into the tables: it and the stacks that it gives are valid until rows are
/// added or removed. `ActorEditor` adds writing, and keeps itself valid.
class ActorReader {
public:
    ActorReader(const State& state, ActorId id, const ActorRow& row)
        : state_(&state), id_(id), row_(&row), kind_(&state.catalogue.kinds[row.kind]), stacks_(state.stacks.of(id)) {
        read_belt();
    }

    [[nodiscard]] const State& state() const { return *state_; }
    [[nodiscard]] ActorId id() const { return id_; }
    [[nodiscard]] const ActorRow& row() const { return *row_; }
    [[nodiscard]] const Kind& kind() const { return *kind_; }
    [[nodiscard]] const Container& container(ContainerIndex index) const { return *kind_->containers[index]; }
    [[nodiscard]] ContainerIndex containers() const { return static_cast<ContainerIndex>(kind_->containers.size()); }
    [[nodiscard]] std::optional<ContainerIndex> container_index(ContainerId container) const;
    [[nodiscard]] const Item& item_of(const Stack& stack) const { return state_->catalogue.items[stack->item]; }

    /// In order of id.
    [[nodiscard]] std::span<const Stack> stacks() const { return stacks_; }
    /// The first in order of id that passes `test`.
    template <class Test>
    [[nodiscard]] const Stack* any_stack(Test test) const {
        for (const Stack& stack : stacks_) {
            if (test(stack)) return &stack;
        }
        return nullptr;
    }
    /// The first in stack order that passes `test`.
    template <class Test>
    [[nodiscard]] const Stack* first_stack(Test test) const {
        const Stack* first = nullptr;
        for (const Stack& stack : stacks_) {
            if (test(stack) && (first == nullptr || stack->order() < (*first)->order())) first = &stack;
        }
        return first;
    }
    /// Replaces `out` with the ids of all stacks, in stack order.
    void list_in_stack_order(std::vector<std::pair<std::uint32_t, StackId>>& out) const;
    [[nodiscard]] const Stack* find(StackId id) const {
        const Stack* first = stacks_.data();
        for (std::size_t size = stacks_.size(); size > 1; size -= size / 2) {
            first += first[size / 2].key() <= id ? size / 2 : 0;
        }
        return first != nullptr && first->key() == id ? first : nullptr;
    }
    /// The stack must be there.
    const Stack& operator[](StackId id) const {
        const Stack* const stack = find(id);
        LOCKSTOW_ASSERT(stack != nullptr);
        return *stack;
    }
    /// The stack that a command names, or null.
    [[nodiscard]] const Stack* resolve(const StackRef& stack) const;
    /// Nothing for a position outside the container.
    [[nodiscard]] std::optional<Location> location_of(ContainerIndex index, const Address& address) const;
    /// The stack that covers a cell or an index.
    [[nodiscard]] const Stack* stack_at(Location at) const;

    [[nodiscard]] std::uint64_t total(ItemId item) const;
    [[nodiscard]] std::uint64_t weight(ContainerIndex index) const;
    [[nodiscard]] bool carried(const Stack& stack) const { return container(stack->container).carried; }
    [[nodiscard]] std::int16_t active_slot(ContainerIndex index) const;
    [[nodiscard]] bool equipped(const StackRow& stack) const {
        const Container& in = container(stack.container);
        return in.equips && (!in.spec->active_only || active_slot(stack.container) == stack.x);
    }
    [[nodiscard]] bool has_tag(TagId tag) const;
    [[nodiscard]] bool has_belt_blocking_tag() const;

    /// Null without a belt, or while the config switches it off.
    [[nodiscard]] const Belt* belt() const { return belt_; }
    [[nodiscard]] std::span<const BeltFilter> filters() const { return filters_; }
    [[nodiscard]] bool belt_takes_space() const { return belt_takes_space_; }
    /// A bit for each slot.
    [[nodiscard]] std::uint64_t all_slots() const {
        return filters_.empty() ? 0 : UINT64_MAX >> (64 - filters_.size());
    }
    [[nodiscard]] const Stack* on_slot(std::int16_t slot) const {
        return any_stack([&](const Stack& stack) { return stack->slot == slot; });
    }
    [[nodiscard]] std::int16_t driver_slot() const { return row_->driver ? (*this)[row_->driver]->slot : no_slot; }
    [[nodiscard]] std::uint32_t belt_copies(ItemId item) const;
    [[nodiscard]] std::uint32_t belt_limit(const Item& item) const {
        return item.spec->belt_limit.value_or(belt_ != nullptr ? belt_->spec->max_copies : 0);
    }
    /// Whether the stack's belt slot is shown as in use.
    [[nodiscard]] bool lit(const StackRow& stack) const {
        return stack.drawn != 0 && stack.on_belt() && state_->catalogue.items[stack.item].role != Role::worn;
    }

    /// A bit for each place, such as a hand, that the stack occupies. 0 unless it is drawn.
    [[nodiscard]] std::uint64_t places_of(const Stack& stack) const {
        return stack->drawn != 0 ? item_of(stack).grip(stack->alt_places).places : 0;
    }
    [[nodiscard]] const Stack* in_places(std::uint64_t places) const {
        return any_stack([&](const Stack& stack) { return (places_of(stack) & places) != 0; });
    }
    /// The stack in hand with this role that was drawn earliest.
    [[nodiscard]] const Stack* earliest_drawn(Role role) const;

protected:
    void read_belt();
    void read_stacks() { stacks_ = state_->stacks.of(id_); }

private:
    const State* state_;
    ActorId id_;
    const ActorRow* row_;
    const Kind* kind_;
    std::span<const Stack> stacks_;
    const Belt* belt_ = nullptr;
    std::span<const BeltFilter> filters_;
    bool belt_takes_space_ = true;
};

/// Nothing if there is no such actor.
std::optional<ActorReader> reader_of(const State& state, ActorId actor);

/// The cells that a stack covers.
struct Footprint {
    Footprint(const Container& container, const Item& item, Location at)
        : x(static_cast<std::uint32_t>(at.x)), y(at.y) {
        if (container.layout != Layout::grid) return;
        width = at.rotated ? item.height : item.width;
        height = at.rotated ? item.width : item.height;
    }
    explicit Footprint(Location cell) : x(static_cast<std::uint32_t>(cell.x)), y(cell.y) {}

    [[nodiscard]] bool overlaps(const Footprint& other) const {
        return x < other.x + other.width && other.x < x + width && y < other.y + other.height && other.y < y + height;
    }
    [[nodiscard]] bool inside(const Container& container) const {
        return x + width <= container.width && y + height <= container.height;
    }

    std::uint32_t x;
    std::uint32_t y;
    std::uint32_t width = 1;
    std::uint32_t height = 1;
};

}  // namespace lockstow::rules
