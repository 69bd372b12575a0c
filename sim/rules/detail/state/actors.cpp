#include <lockstow/sim/rules/detail/belt/belt.hpp>
#include <lockstow/sim/rules/detail/equipment/equipment.hpp>
#include <lockstow/sim/rules/detail/inventory/inventory.hpp>
#include <lockstow/sim/rules/detail/inventory/parcel.hpp>
#include <lockstow/sim/rules/detail/state/actor_names.hpp>
#include <lockstow/sim/rules/detail/state/actors.hpp>

namespace lockstow::rules {

namespace {

Refusal give_starting_items(Holder& holder) {
    for (const Amount& start : holder.kind().starting_items) {
        Parcel parcel = Parcel::create(holder.change, *start.item, start.count);
        if (const Outcome outcome = deliver(holder, parcel, Anywhere{}, false); !outcome) return outcome.refusal;
        if (const Refusal refusal = upkeep(holder); refusal != Refusal::none) return refusal;
        if (!holder.kind().spec->draw_starting_items || !start.item->drawable()) continue;
        for (const Stack& stack : holder.stacks()) {
            if (stack.key() < parcel.first_stack || stack->item != start.item->id || stack->drawn != 0 ||
                !holder.carried(stack))
                continue;
            const std::optional<bool> alt_places = free_grip(holder, *start.item);
            if (alt_places && holder.change.allows(holder, HandAction::draw, stack)) {
                arrive(holder, stack, *alt_places);
            } else {
                holder.explain(Omission::not_drawn, alt_places ? Reason::vetoed : Reason::place_taken, stack);
            }
        }
    }
    return Refusal::none;
}

/// A tag's id without the allocation that `id_of` makes for a long one, unless it has capitals.
TagId tag_id(std::string_view tag) {
    const bool folded =
        std::none_of(tag.begin(), tag.end(), [](char c) { return (c >= 'A' && c <= 'Z') || (c & 0x80) != 0; });
    return folded ? TagId{std::max<Hash>(hash_text(tag), 1)} : id_of<TagId>(tag);
}

Refusal check_tag(const std::string& tag) {
    if (tag.size() > limits::tag_bytes) return Refusal::over_limit;
    return tag.empty() ? Refusal::unknown_name : Refusal::none;
}

}  // namespace

Outcome run(Change& change, const Spawn& command) {
    State& state = change.state;
    const Kind* const kind = state.catalogue.kinds.find(command.kind);
    if (kind == nullptr) return Refusal::unknown_name;
    if (!is_player_or_nobody(state, command.player)) return Refusal::no_such_player;
    if (command.name.size() > limits::actor_name_bytes) return Refusal::over_limit;

    const ActorId id{++state.counters.edit().actors};
    state.actors.insert(id, {.kind = kind->id,
                             .belt = kind->belt,
                             .config = kind->config,
                             .player = command.player,
                             .entity = command.entity,
                             .position = command.position});
    give_name(state, id, command.name);
    change.grew = true;
    Holder& holder = *change.holder(id);
    holder.raise(EventKind::spawned);
    Outcome outcome = give_starting_items(holder);
    if (outcome) outcome.actor = id;
    return outcome;
}

Outcome run(Change& change, const Remove& command) {
    State& state = change.state;
    Holder* const holder = change.holder(command.actor);
    if (holder == nullptr && !(command.dismiss && state.controllers.erase(command.actor)))
        return Refusal::no_such_actor;
    if (holder != nullptr && holder->row().belt && !command.dismiss) {
        state.controllers.insert(command.actor, {holder->row().belt});
    } else {
        forget_name(state, command.actor);
    }
    if (holder == nullptr) return {};

    if (command.drop) {
        holder->list_in_stack_order(change.ordered);
        for (const auto& [order, id] : change.ordered) drop(*holder, (*holder)[id], (*holder)[id]->count);
    }
    destroy_everything(*holder);
    state.tags.erase_all(command.actor);
    holder->raise(EventKind::removed);
    holder->leaving = true;
    return {};
}

Outcome run(Holder& holder, const SetOwner& command) {
    if (!is_player_or_nobody(holder.state(), command.player)) return Refusal::no_such_player;
    holder.edit().player = command.player;
    return {};
}

Outcome run(Holder& holder, const Teleport& command) {
    holder.edit().position = command.position;
    return {};
}

Outcome run(Holder& holder, const Tag& command) {
    if (const Refusal refusal = check_tag(command.tag); refusal != Refusal::none) return refusal;
    auto& tags = holder.change.state.tags;
    const TagId tag = tag_id(command.tag);
    const auto own = tags.of(holder.id());
    if (std::any_of(own.begin(), own.end(), [&](const auto& entry) { return entry->tag == tag; })) return {};
    for_each_tag_part(command.tag, [&](std::string_view part) {
        const TagRow row{tag, tag_id(part)};
        // The key follows from the row, so that the order in which tags came leaves no trace.
        auto key = static_cast<std::uint32_t>(hash_bytes(bytes_of(row)));
        while (tags.find(holder.id(), key) != nullptr) ++key;
        tags.insert(holder.id(), key, row);
    });
    if (tags.of(holder.id()).size() > limits::tag_parts_per_actor) return Refusal::over_limit;
    holder.change.grew = true;
    holder.refresh();
    return {};
}

Outcome run(Holder& holder, const Untag& command) {
    if (const Refusal refusal = check_tag(command.tag); refusal != Refusal::none) return refusal;
    auto& tags = holder.change.state.tags;
    const TagId tag = tag_id(command.tag);
    for (std::size_t index = tags.of(holder.id()).size(); index-- > 0;) {
        if (const auto& entry = tags.of(holder.id())[index]; entry->tag == tag) tags.erase(holder.id(), entry.key());
    }
    holder.refresh();
    return {};
}

Outcome run(Holder& holder, const SetStyle& command) {
    if (command.style && holder.state().catalogue.styles.find(command.style) == nullptr) return Refusal::unknown_name;
    holder.edit().style = command.style;
    holder.refresh();
    return {};
}

}  // namespace lockstow::rules
