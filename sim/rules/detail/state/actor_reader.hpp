#pragma once

#include <lockstow/sim/rules/detail/state/state.hpp>

namespace lockstow::rules {

/// A stack's `StackRow::order`, and its id.
using OrderedStack = std::pair<std::uint32_t, StackId>;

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
    [[nodiscard]] LOCKSTOW_INLINE const Container& container(ContainerIndex index) const {
        return is_held(index) ? held_container(index) : *kind_->containers[index];
    }
    /// How many containers of its own the actor has.
    [[nodiscard]] ContainerIndex containers() const { return static_cast<ContainerIndex>(kind_->containers.size()); }
    /// One of the actor's own containers, or one that `holder` holds.
    [[nodiscard]] std::optional<ContainerIndex> container_index(ContainerId container, StackId holder = {}) const;
    [[nodiscard]] LOCKSTOW_INLINE const Item& item_of(const Stack& stack) const {
        return state_->catalogue.items[stack->item];
    }

    // Holders. Within a command, a container outlasts its holder, so that events can still name it.

    /// Whether any item of the content holds others. Without one, all of the rest can be skipped.
    [[nodiscard]] bool may_hold() const { return state_->catalogue.uses.holders; }
    [[nodiscard]] auto held_containers() const { return state_->held_containers.of(id_); }
    /// Null for one of the actor's own containers, and if the holder has gone.
    [[nodiscard]] const Stack* holder(ContainerIndex index) const;
    /// Whether the container is one of that stack's, or lies in one at any depth.
    [[nodiscard]] bool is_inside(ContainerIndex index, StackId stack) const;
    /// Whether the container is `outer`, or lies in it at any depth.
    [[nodiscard]] bool is_within(ContainerIndex index, ContainerIndex outer) const;
    /// The same, unless a holder on the way has been lifted.
    [[nodiscard]] bool weighs_on(ContainerIndex index, ContainerIndex outer) const {
        while (index != outer) {
            const Stack* const stack = is_held(index) ? holder(index) : nullptr;
            if (stack == nullptr || (*stack)->x < 0) return false;
            index = (*stack)->container;
        }
        return true;
    }
    /// How many holders lie around what is in the container.
    [[nodiscard]] std::uint32_t depth(ContainerIndex index) const;
    [[nodiscard]] bool has_contents(const Stack& stack) const;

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
            if (test(stack) && (first == nullptr || precedes(stack, *first))) first = &stack;
        }
        return first;
    }
    /// Whether one stack comes before another in stack order. A holder comes before its contents.
    [[nodiscard]] bool precedes(const Stack& one, const Stack& other) const {
        if (!is_held(one->container) || one->container == other->container) return one->order() < other->order();
        return container_precedes(one->container, other->container);
    }
    [[nodiscard]] bool container_precedes(ContainerIndex one, ContainerIndex other) const;
    /// A held container's holder and its place among that holder's containers: all that its order depends on.
    struct HeldPlace {
        const Stack* holder = nullptr;
        std::uint32_t position = 0;
    };
    [[nodiscard]] HeldPlace place_of(ContainerIndex held) const;
    [[nodiscard]] bool held_precedes(HeldPlace one, HeldPlace other) const;
    /// Adds the ids of the stacks that pass `test` to an empty list, in stack order.
    template <class List, class Test>
    void list_in_stack_order(List& out, Test test) const {
        for (const Stack& stack : stacks_) {
            if (test(stack)) out.push_back({stack->order(), stack.key()});
        }
        if (out.size() > 1) sort_in_stack_order(out);
    }
    template <class List>
    void list_in_stack_order(List& out) const {
        list_in_stack_order(out, [](const Stack& /*stack*/) { return true; });
    }
    template <class Allocator>
    LOCKSTOW_NOINLINE void sort_in_stack_order(std::vector<OrderedStack, Allocator>& list) const {
        std::sort(list.begin(), list.end());  // The ids break ties.
        if (list.empty() || !is_held(StackRow::container_in(list.back().first))) return;
        // Each container's stacks now lie together and in order. Comparing held containers is slow, so it is done for
        // these runs, and not for each stack.
        using Run = std::span<const OrderedStack>;
        const std::vector<OrderedStack, Allocator> by_number = list;
        std::vector<Run, typename std::allocator_traits<Allocator>::template rebind_alloc<Run>> runs(
            list.get_allocator());
        const auto container_of = [](Run run) { return StackRow::container_in(run.front().first); };
        for (const OrderedStack& stack : by_number) {
            if (runs.empty() || container_of(runs.back()) != container_of({&stack, 1}))
                runs.emplace_back(&stack, &stack);
            runs.back() = {runs.back().data(), &stack + 1};
        }
        std::sort(runs.begin(), runs.end(),
                  [&](Run one, Run other) { return container_precedes(container_of(one), container_of(other)); });
        auto out = list.begin();
        for (const Run run : runs) out = std::copy(run.begin(), run.end(), out);
    }
    [[nodiscard]] LOCKSTOW_INLINE const Stack* find(StackId id) const {
        const Stack* first = stacks_.data();
        for (std::size_t size = stacks_.size(); size > 1; size -= size / 2) {
            first += first[size / 2].key() <= id ? size / 2 : 0;
        }
        return first != nullptr && first->key() == id ? first : nullptr;
    }
    /// The stack must be there.
    LOCKSTOW_INLINE const Stack& operator[](StackId id) const {
        const Stack* const stack = find(id);
        LOCKSTOW_ASSERT(stack != nullptr);
        return *stack;
    }
    /// The stack that a reference names, or null. One that is `of` another actor names none of this one's.
    [[nodiscard]] const Stack* resolve(const StackRef& stack) const;
    /// The container that a reference names, which may lie `within` a holder.
    [[nodiscard]] std::optional<ContainerIndex> resolve(ContainerId container, const Within& within) const;
    /// Nothing for a position outside the container.
    [[nodiscard]] std::optional<Location> location_of(ContainerIndex index, const Address& address) const;
    /// The stack that covers a cell or an index.
    [[nodiscard]] const Stack* stack_at(Location at) const;

    [[nodiscard]] StackView view_of(const Stack& stack) const;

    [[nodiscard]] std::uint64_t total(ItemId item) const;
    /// Of all that is in the container, at any depth.
    [[nodiscard]] std::uint64_t weight(ContainerIndex index) const;
    /// Rule N3: a held container is neither of these unless its holder is carried or equipped.
    [[nodiscard]] bool accessible(ContainerIndex index) const {
        return container(index).spec->accessible && (!is_held(index) || holder_is_with_actor(index));
    }
    [[nodiscard]] LOCKSTOW_INLINE bool carries(ContainerIndex index) const {
        return is_held(index) ? held_container_carries(index) : kind_->containers[index]->carried;
    }
    [[nodiscard]] bool carried(const Stack& stack) const { return carries(stack->container); }
    /// Rule E5: carried as recipes, paying and offers mean it, which takes in a hotbar that is `carried`.
    [[nodiscard]] bool carried_for_spending(const Stack& stack) const;
    /// Rule N4: whether the container equips, and its holder if it has one is equipped or drawn.
    [[nodiscard]] bool equips_now(ContainerIndex index) const {
        return is_held(index) ? held_container_equips(index) : kind_->containers[index]->equips;
    }
    [[nodiscard]] std::int16_t active_slot(ContainerIndex index) const;
    [[nodiscard]] LOCKSTOW_INLINE bool equipped(const StackRow& stack) const {
        if (is_held(stack.container)) return held_container_equips(stack.container);
        const Container& in = *kind_->containers[stack.container];
        return in.equips && (!in.spec->active_only || active_slot(stack.container) == stack.x);
    }
    /// The question of whether a position is within the actor's range, with the usual answer.
    [[nodiscard]] Predicates::Range range_to(Vec2 to, ActorId other) const {
        return {id_, row_->position, to, other, distance(row_->position, to) <= kind_->spec->pickup_range};
    }
    [[nodiscard]] bool has_tag(TagId tag) const;
    [[nodiscard]] bool has_belt_blocking_tag() const;

    /// Null without a belt, or while the config switches it off.
    [[nodiscard]] const Belt* belt() const { return belt_; }
    [[nodiscard]] std::span<const BeltFilter> filters() const { return filters_; }
    [[nodiscard]] bool belt_takes_space() const { return belt_takes_space_; }
    /// Rule B15: whether a stack of the item in that container keeps its address while it is on the belt.
    [[nodiscard]] bool takes_space_on_belt(ItemId item, ContainerIndex index) const {
        return belt_takes_space_ || is_held(index) || state_->catalogue.items[item].is_holder();
    }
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
    [[nodiscard]] const HeldContainerRow& held_row(ContainerIndex index) const;
    [[nodiscard]] const Container& held_container(ContainerIndex index) const;
    [[nodiscard]] bool holder_is_with_actor(ContainerIndex index) const;
    [[nodiscard]] bool held_container_carries(ContainerIndex index) const;
    [[nodiscard]] bool held_container_equips(ContainerIndex index) const;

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
