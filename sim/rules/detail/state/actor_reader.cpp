#include <lockstow/sim/rules/detail/state/actor_reader.hpp>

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

std::optional<ContainerIndex> ActorReader::container_index(ContainerId container) const {
    for (ContainerIndex index = 0; index < containers(); ++index) {
        if (kind_->containers[index]->id == container) return index;
    }
    return {};
}

void ActorReader::list_in_stack_order(std::vector<std::pair<std::uint32_t, StackId>>& out) const {
    out.clear();
    for (const Stack& stack : stacks_) out.emplace_back(stack->order(), stack.key());
    std::sort(out.begin(), out.end());  // The ids break ties.
}

const Stack* ActorReader::resolve(const StackRef& stack) const {
    if (const auto* by_id = std::get_if<StackById>(&stack)) {
        const Stack* const found = find(by_id->id);
        return found != nullptr && (!by_id->item || (*found)->item == by_id->item) ? found : nullptr;
    }
    if (const auto* slot = std::get_if<Slot>(&stack)) {
        return slot->value < filters_.size() ? on_slot(static_cast<std::int16_t>(slot->value)) : nullptr;
    }
    if (const auto* item = std::get_if<ItemId>(&stack)) {
        return first_stack([&](const Stack& candidate) { return candidate->item == *item; });
    }
    if (within_of(stack) != nullptr) return nullptr;
    const Address& address = *std::get_if<Address>(&stack);
    const auto index = container_index(address.container);
    const auto at = index ? location_of(*index, address) : std::nullopt;
    return at ? stack_at(*at) : nullptr;
}

std::optional<Location> ActorReader::location_of(ContainerIndex index, const Address& address) const {
    if (address.x >= container(index).width || address.y >= container(index).height) return {};
    return Location{static_cast<std::int16_t>(address.x), static_cast<std::uint8_t>(address.y), index, address.rotated};
}

const Stack* ActorReader::stack_at(Location at) const {
    const Container& in = container(at.container);
    if (in.layout != Layout::grid) {
        return any_stack([&](const Stack& stack) { return stack->x == at.x && stack->container == at.container; });
    }
    return any_stack([&](const Stack& stack) {
        return stack->container == at.container && stack->x >= 0 &&
               Footprint(in, item_of(stack), stack->location()).overlaps(Footprint(at));
    });
}

std::uint64_t ActorReader::total(ItemId item) const {
    std::uint64_t sum = 0;
    for (const Stack& stack : stacks_) sum += stack->item == item ? stack->count : 0;
    return sum;
}

std::uint64_t ActorReader::weight(ContainerIndex index) const {
    std::uint64_t sum = 0;
    for (const Stack& stack : stacks_) {
        if (stack->container != index || stack->x < 0) continue;
        sum += std::min(item_of(stack).weight * stack->count, UINT64_MAX - sum);
    }
    return sum;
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
