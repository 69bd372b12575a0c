#include <lockstow/sim/rules/detail/state/stack_names.hpp>

namespace lockstow::rules {

std::optional<ActorReader> reader_of(const State& state, ActorId actor) {
    const ActorRow* const row = state.actors.find(actor);
    if (row == nullptr) return {};
    return ActorReader(state, actor, *row);
}

void ActorReader::read_belt() {
    belt_ = row_->belt ? state_->catalogue.belts.find(row_->belt) : nullptr;
    const Config* const config = row_->config ? state_->catalogue.configs.find(row_->config) : nullptr;
    if (config != nullptr && !config->spec->has_belt) belt_ = nullptr;
    belt_takes_space_ = config == nullptr || config->spec->belt_takes_space;
    filters_ = {};
    if (belt_ != nullptr) filters_ = config != nullptr && !config->filters.empty() ? config->filters : belt_->filters;
}

std::optional<ContainerIndex> ActorReader::container_index(ContainerId container, StackId holder) const {
    if (holder) {
        for (const auto& held : held_containers()) {
            if (held->holder == holder && held->container == container) return held.key();
        }
        return {};
    }
    for (ContainerIndex index = 0; index < containers(); ++index) {
        if (kind_->containers[index]->id == container) return index;
    }
    return {};
}

const Stack* ActorReader::resolve(const StackRef& stack) const {
    return StackNames(*this, [](ContainerIndex /*index*/) { return true; }).stack(stack);
}

std::optional<ContainerIndex> ActorReader::resolve(ContainerId container, const Within& within) const {
    return StackNames(*this, [](ContainerIndex /*index*/) { return true; }).container(container, within);
}

std::optional<Location> ActorReader::location_of(ContainerIndex index, const Address& address) const {
    if (address.x >= container(index).width || address.y >= container(index).height) return {};
    return Location{static_cast<std::int16_t>(address.x), static_cast<std::uint8_t>(address.y), index, address.rotated};
}

const Stack* ActorReader::stack_at(Location at) const {
    const Container& in = container(at.container);
    if (in.layout != Layout::grid) {
        const std::uint32_t column = StackRow{.x = at.x, .container = at.container}.column();
        return any_stack([&](const Stack& stack) { return stack->column() == column; });
    }
    return any_stack([&](const Stack& stack) {
        return stack->container == at.container && stack->x >= 0 &&
               Footprint(in, item_of(stack), stack->location()).overlaps(Footprint(at));
    });
}

StackView ActorReader::view_of(const Stack& stack) const {
    const ContainerId in = container(stack->container).id;
    const Stack* const outer = is_held(stack->container) ? holder(stack->container) : nullptr;
    StackView view{.id = stack.key(),
                   .item = stack->item,
                   .count = stack->count,
                   .container = in,
                   .carried = carried(stack),
                   .equipped = equipped(stack.row),
                   .drawn = stack->drawn != 0,
                   .waiting = stack->wait != Wait::none,
                   .holder = outer != nullptr ? outer->key() : StackId{}};
    if (stack->x >= 0) view.address = Address{in, static_cast<std::uint32_t>(stack->x), stack->y, stack->rotated};
    if (stack->on_belt()) view.slot = Slot{static_cast<std::uint32_t>(stack->slot)};
    return view;
}

std::uint64_t ActorReader::total(ItemId item) const {
    std::uint64_t sum = 0;
    for (const Stack& stack : stacks_) sum += stack->item == item ? stack->count : 0;
    return sum;
}

std::uint64_t ActorReader::weight(ContainerIndex index) const {
    const auto weight_of = [&](auto counts) {
        std::uint64_t sum = 0;
        for (const Stack& stack : stacks_) {
            if (counts(stack) && stack->x >= 0) sum += std::min(item_of(stack).weight * stack->count, UINT64_MAX - sum);
        }
        return sum;
    };
    const auto is_in_it = [&](const Stack& stack) { return stack->container == index; };
    const auto is_holder_in_it = [&](const Stack& stack) { return is_in_it(stack) && item_of(stack).is_holder(); };
    if (!may_hold() || any_stack(is_holder_in_it) == nullptr) return weight_of(is_in_it);
    return weight_of([&](const Stack& stack) { return weighs_on(stack->container, index); });
}

bool ActorReader::carried_for_spending(const Stack& stack) const {
    const Container& in = container(stack->container);
    if (!is_held(stack->container)) return in.carried || in.carried_hotbar;
    const Stack* const outer = holder(stack->container);
    return in.carried && outer != nullptr && (equipped(outer->row) || carried_for_spending(*outer));
}

std::int16_t ActorReader::active_slot(ContainerIndex index) const {
    const ActiveRow* const active = state_->active_slots.find(id_, index);
    return active != nullptr ? active->slot : no_slot;
}

bool ActorReader::has_tag(TagId tag) const {
    const auto own = state_->tags.of(id_);
    if (std::any_of(own.begin(), own.end(), [&](const auto& entry) { return entry->matches == tag; })) return true;
    const Style* const style = row_->style ? state_->catalogue.styles.find(row_->style) : nullptr;
    return style != nullptr && std::find(style->tags.begin(), style->tags.end(), tag) != style->tags.end();
}

bool ActorReader::has_belt_blocking_tag() const {
    if (!row_->belt) return false;
    const std::vector<TagId>& blocking = state_->catalogue.belts[row_->belt].blocked_tags;
    return std::any_of(blocking.begin(), blocking.end(), [&](TagId tag) { return has_tag(tag); });
}

std::uint32_t ActorReader::belt_copies(ItemId item) const {
    std::uint32_t copies = 0;
    for (const Stack& stack : stacks_) copies += (stack->on_belt() ? 1U : 0U) & (stack->item == item ? 1U : 0U);
    return copies;
}

const Stack* ActorReader::earliest_drawn(Role role) const {
    const Stack* earliest = nullptr;
    for (const Stack& stack : stacks_) {
        if (stack->drawn == 0 || item_of(stack).role != role) continue;
        if (earliest == nullptr || stack->drawn < (*earliest)->drawn) earliest = &stack;
    }
    return earliest;
}

}  // namespace lockstow::rules
