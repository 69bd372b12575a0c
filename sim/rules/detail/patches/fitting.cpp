#include <lockstow/sim/rules/detail/patches/fitting.hpp>
#include <lockstow/sim/rules/detail/state/container_names.hpp>

#include <memory>

namespace lockstow::rules {

Fitting::Fitting(Change& change, ActorEditor* owner, const ActorSave& save, std::span<const StackId> ids,
                 LoadNotes& notes)
    : change_(change),
      owner_(owner),
      save_(save),
      ids_(ids),
      notes_(notes),
      plans_(save.stacks.size(), change.arena),
      pieces_(change.arena),
      totals_(change.arena) {
    for (std::uint32_t position = 0; position < size(); ++position) resolve(position);
    fill_holders();
    make_pieces();
}

void Fitting::resolve(std::uint32_t position) {
    const SavedStack& saved = save_.stacks[position];
    Plan& plan = plans_[position];
    plan.root = position;
    const Item* const item = present_item(change_.state.catalogue, saved.item);
    if (item == nullptr || saved.count == 0) {
        plan.skipped = item == nullptr ? Refusal::unknown_name : Refusal::bad_count;
        return note(LoadNote::Fate::skipped, position, saved.count);
    }
    plan.item = item;
    plan.traits = present_traits(*item, saved.traits);

    std::span<const Container* const> containers;
    const Plan* const holder = saved.holder ? &plans_[*saved.holder] : nullptr;
    if (holder == nullptr && owner_ != nullptr) containers = owner_->kind().containers;
    if (holder != nullptr && holder->item != nullptr && holder->depth < limits::depth)
        containers = holder->item->containers;
    if (const auto index = present_container(containers, saved.container)) {
        plan.container = containers[*index];
        plan.index = *index;
    }
    if (holder != nullptr && plan.container != nullptr) {
        plan.depth = holder->depth + 1;
        plan.outside = holder->outside || holder->left == 0;
    }
    plan.left = plan.outside || owner_ == nullptr ? saved.count : within_total(*item, saved.count);
    plan.excess = saved.count - plan.left;
}

std::uint32_t Fitting::within_total(const Item& item, std::uint32_t count) {
    if (item.max_total == 0) return count;
    auto total =
        std::partition_point(totals_.begin(), totals_.end(), [&](const auto& one) { return one.first->id < item.id; });
    if (total == totals_.end() || total->first != &item) total = totals_.emplace(total, &item, 0);
    count = std::min(count, item.max_total - total->second);
    total->second += count;
    return count;
}

std::span<const Trait> Fitting::present_traits(const Item& item, std::span<const Trait> stored) {
    over_limit_ = over_limit_ || stored.size() > limits::traits_per_stack;
    const auto is_renamed = [&](const Trait& trait) { return static_cast<bool>(renamed_trait(item, trait.id)); };
    if (over_limit_ || std::none_of(stored.begin(), stored.end(), is_renamed)) return stored;
    auto* const traits = change_.arena.take<Trait>(stored.size());
    std::uninitialized_copy(stored.begin(), stored.end(), traits);
    for (Trait& trait : std::span(traits, stored.size())) {
        const TraitId now = renamed_trait(item, trait.id);
        // A stack that has both names keeps both values.
        const bool has_it =
            std::any_of(traits, traits + stored.size(), [&](const Trait& other) { return other.id == now; });
        if (now && !has_it) trait.id = now;
    }
    return {traits, stored.size()};
}

void Fitting::fill_holders() {
    Scratch<std::uint32_t> inside(change_.arena);
    for (std::uint32_t position = 0; position < size(); ++position) {
        if (plans_[position].depth != 0) inside.push_back(position);
    }
    // A holder comes before its contents, so the latest holders are the innermost.
    const auto container_of = [&](std::uint32_t position) {
        return std::pair(size() - *save_.stacks[position].holder, plans_[position].index);
    };
    std::sort(inside.begin(), inside.end(), [&](std::uint32_t a, std::uint32_t b) {
        return std::pair(container_of(a), a) < std::pair(container_of(b), b);
    });
    for (std::span<const std::uint32_t> rest = inside; !rest.empty();) {
        std::size_t count = 1;
        while (count < rest.size() && container_of(rest[count]) == container_of(rest[0])) ++count;
        fill(rest.first(count));
        rest = rest.subspan(count);
    }
}

/// The stacks at `positions` were all in one container of one holder.
void Fitting::fill(std::span<const std::uint32_t> positions) {
    const Container& container = *plans_[positions[0]].container;
    Room room(change_, container, first_held);
    Scratch<std::uint32_t> admitted(change_.arena);
    for (const std::uint32_t position : positions) {
        const Plan& plan = plans_[position];
        if (plan.left == 0 || !content_admits(container, *plan.item)) continue;
        if (owner_ != nullptr && !change_.accepts(*owner_, container, *plan.item)) continue;
        const std::optional<SavedAddress>& address = save_.stacks[position].address;
        if (const auto at = address ? present_location(container, first_held, *address) : std::nullopt) {
            const std::uint32_t count =
                std::min(plan.left, container.stack_limit(*plan.item, static_cast<std::size_t>(at->x)));
            if (room.take(*at, *plan.item, next_weight(plan) * count)) add_piece(position, *at, count);
        }
        if (plan.left != 0) admitted.push_back(position);
    }
    for (const std::uint32_t position : admitted) {
        const Plan& plan = plans_[position];
        const std::uint32_t homeless = plan.left;
        // Each saved stack is sure of one piece. Further ones must not take the holder past the limit on stacks.
        while (plan.left != 0 && (!plan.placed || size() + pieces_.size() < limits::stacks_per_actor)) {
            std::uint32_t count = plan.left;
            const std::optional<Location> at = room.take_free(*plan.item, next_weight(plan), count);
            if (!at) break;
            add_piece(position, *at, count);
        }
        if (plan.left != homeless) note(LoadNote::Fate::moved, position, homeless - plan.left, container.id);
    }
    std::uint64_t& weight = plans_[*save_.stacks[positions[0]].holder].contents_weight;
    weight += std::min(room.weight(), UINT64_MAX / 2 - weight);
}

void Fitting::add_piece(std::uint32_t position, Location at, std::uint32_t count) {
    pieces_.push_back({position, at, count, static_cast<std::uint32_t>(pieces_.size())});
    plans_[position].left -= count;
    plans_[position].placed = true;
}

/// Gives each piece its id, its traits and its row, and sorts them by their outermost holders.
void Fitting::make_pieces() {
    std::sort(pieces_.begin(), pieces_.end(), [](const Piece& a, const Piece& b) {
        return std::pair(a.position, a.number) < std::pair(b.position, b.number);
    });
    for (Piece& piece : pieces_) {
        Plan& plan = plans_[piece.position];
        const std::uint32_t holder = *save_.stacks[piece.position].holder;
        const StackId holder_id = first_id(holder);
        const StackId id = plan.id ? change_.new_stack_id() : first_id(piece.position);
        const IncomingItems items = new_items(piece.position, piece.count);
        write_traits(change_, id, items);
        name_slots(change_.state, *plan.container);
        piece.root = plan.root = plans_[holder].root;
        piece.entry = {id,
                       {plan.item->id, plan.container->id, holder_id, piece.count,
                        static_cast<std::uint32_t>(piece.at.x), piece.at.y, piece.at.rotated, items.trait_count}};
    }
    std::sort(pieces_.begin(), pieces_.end(), [](const Piece& a, const Piece& b) {
        return std::pair(a.root, a.entry.id) < std::pair(b.root, b.entry.id);
    });
}

StackId Fitting::first_id(std::uint32_t position) {
    StackId& id = plans_[position].id;
    if (!id) id = ids_.empty() ? change_.new_stack_id() : ids_[position];
    return id;
}

IncomingItems Fitting::new_items(std::uint32_t position, std::uint32_t count) {
    IncomingItems incoming = IncomingItems::create(change_, *plans_[position].item, count, plans_[position].traits);
    incoming.arrival = Arrival::split;
    over_limit_ = over_limit_ || incoming.trait_count > limits::traits_per_stack;
    return incoming;
}

const Contents* Fitting::contents_of(std::uint32_t position) {
    const auto first =
        std::partition_point(pieces_.begin(), pieces_.end(), [&](const Piece& piece) { return piece.root < position; });
    const auto last =
        std::partition_point(first, pieces_.end(), [&](const Piece& piece) { return piece.root == position; });
    const auto count = static_cast<std::size_t>(last - first);
    if (count == 0) return nullptr;
    const Plan& plan = plans_[position];
    auto* const entries = change_.arena.take<Contents::Entry>(count);
    auto* const contents =
        new (change_.arena.take<Contents>(1)) Contents{plan.id, {entries, count}, plan.contents_weight};
    for (auto piece = first; piece != last; ++piece) {
        new (entries + (piece - first)) Contents::Entry(piece->entry);
        contents->depth = std::max(contents->depth, plans_[piece->position].depth - plan.depth);
    }
    return contents;
}

IncomingItems Fitting::take(std::uint32_t position, std::uint32_t count) {
    Plan& plan = plans_[position];
    IncomingItems incoming = new_items(position, count);
    plan.left -= count;
    incoming.weight = next_weight(plan);
    // New ids are given out as stacks land, but for a holder's, which its contents already name.
    if (std::exchange(plan.placed, true) || (ids_.empty() && !plan.id)) return incoming;
    incoming.source = first_id(position);
    incoming.whole = true;
    incoming.contents = contents_of(position);
    write_traits(change_, incoming.source, incoming);
    return incoming;
}

IncomingItems Fitting::take_rest(std::uint32_t position) {
    Plan& plan = plans_[position];
    const bool alone = plan.item->is_holder() && !plan.placed;
    const std::uint32_t count = alone ? std::min(plan.left, 1U) : plan.left;
    const std::uint32_t excess = alone ? 1 - count : plan.excess;
    IncomingItems incoming = take(position, count);
    plan.excess -= excess;
    incoming.size += excess;
    incoming.withheld = excess + (plan.outside ? std::exchange(incoming.left, 0) : 0);
    return incoming;
}

bool Fitting::drop_rest(std::uint32_t position, IncomingItems& incoming, Vec2 at, bool is_news) {
    const std::uint32_t count = incoming.left + incoming.withheld;
    const std::uint64_t stacks = (std::uint64_t{count} + incoming.item->max_stack - 1) / incoming.item->max_stack;
    // A stack for each that was saved is no growth.
    dropped_ += stacks > 1 ? stacks - 1 : 0;
    if (dropped_ >= limits::stacks_per_actor || !lay_on_ground(change_, at, incoming, owner_)) return false;
    if (incoming.whole && !incoming.landed) change_.state.traits.erase_all(incoming.source);
    if (count != 0 && is_news) note(LoadNote::Fate::dropped, position, count);
    if (!is_news && stacks > 1) note(LoadNote::Fate::moved, position, count - incoming.item->max_stack);
    return true;
}

void Fitting::note(LoadNote::Fate fate, std::uint32_t position, std::uint32_t count, ContainerId to) {
    notes_.items(fate, save_, position, ids_.empty() ? StackId{} : ids_[position], count, to);
}

Refusal restore_to_ground(Change& change, Vec2 position, const ActorSave& save, std::span<const StackId> ids,
                          LoadNotes& notes) {
    Fitting fitting(change, nullptr, save, ids, notes);
    for (std::uint32_t index = 0; index < fitting.size(); ++index) {
        for (bool lay_there = !save.stacks[index].container && !save.stacks[index].address; fitting[index].left != 0;
             lay_there = false) {
            IncomingItems incoming = fitting.take_rest(index);
            if (!fitting.drop_rest(index, incoming, position, !lay_there)) return Refusal::over_limit;
        }
    }
    return fitting.over_limit() ? Refusal::over_limit : Refusal::none;
}

}  // namespace lockstow::rules
