#include <lockstow/sim/rules/detail/belt/belt.hpp>
#include <lockstow/sim/rules/detail/equipment/equipment.hpp>
#include <lockstow/sim/rules/detail/equipment/gear_state.hpp>
#include <lockstow/sim/rules/detail/inventory/incoming_items.hpp>
#include <lockstow/sim/rules/detail/inventory/inventory.hpp>
#include <lockstow/sim/rules/detail/state/actor_names.hpp>
#include <lockstow/sim/rules/detail/state/actors.hpp>
#include <lockstow/sim/rules/detail/state/container_names.hpp>
#include <lockstow/sim/rules/detail/trade/trade.hpp>

namespace lockstow::rules {

namespace {

Refusal give_starting_items(ActorEditor& editor) {
    editor.starting = true;
    for (const Amount& start : editor.kind().starting_items) {
        IncomingItems incoming = IncomingItems::create(editor.change, *start.item, start.count);
        if (const Outcome outcome = deliver(editor, incoming, Anywhere{}, false); !outcome) return outcome.refusal;
        if (const Refusal refusal = upkeep(editor); refusal != Refusal::none) return refusal;
        if (!editor.kind().spec->draw_starting_items || !start.item->drawable()) continue;
        for (const Stack& stack : editor.stacks()) {
            if (stack.key() < incoming.first_stack || stack->item != start.item->id || stack->drawn != 0 ||
                !editor.carried(stack))
                continue;
            const std::optional<bool> alt_places = free_grip(editor, *start.item);
            if (alt_places && editor.change.allows(editor, HandAction::draw, stack)) {
                arrive(editor, stack, *alt_places);
            } else {
                editor.explain(Omission::not_drawn, alt_places ? Reason::vetoed : Reason::place_taken, stack);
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
    name_containers(state, *kind);
    change.grew = true;
    ActorEditor& editor = *change.editor(id);
    editor.raise(EventKind::spawned);
    Outcome outcome = give_starting_items(editor);
    if (outcome) outcome.actor = id;
    return outcome;
}

Outcome run(Change& change, const Remove& command) {
    State& state = change.state;
    ActorEditor* const editor = change.editor(command.actor);
    if (editor == nullptr && !(command.dismiss && state.controllers.erase(command.actor)))
        return Refusal::no_such_actor;
    if (editor != nullptr && editor->row().belt && !command.dismiss) {
        state.controllers.insert(command.actor, {editor->row().belt});
    } else {
        forget_name(state, command.actor);
    }
    if (editor == nullptr) return {};

    if (command.drop) drop_everything(*editor);
    close_all(*editor);
    end_trades(*editor);
    destroy_everything(*editor);
    state.tags.erase_all(command.actor);
    forget_gear(*editor);
    editor->raise(EventKind::removed);
    editor->leaving = true;
    return {};
}

Outcome run(ActorEditor& editor, const SetOwner& command) {
    if (!is_player_or_nobody(editor.state(), command.player)) return Refusal::no_such_player;
    editor.edit().player = command.player;
    return {};
}

Outcome run(ActorEditor& editor, const Teleport& command) {
    editor.edit().position = command.position;
    return {};
}

Outcome run(ActorEditor& editor, const Tag& command) {
    if (const Refusal refusal = check_tag(command.tag); refusal != Refusal::none) return refusal;
    auto& tags = editor.change.state.tags;
    const TagId tag = tag_id(command.tag);
    const auto own = tags.of(editor.id());
    if (std::any_of(own.begin(), own.end(), [&](const auto& entry) { return entry->tag == tag; })) return {};
    for_each_tag_part(command.tag, [&](std::string_view part) {
        const TagRow row{tag, tag_id(part)};
        // The key follows from the row, so that the order in which tags came leaves no trace.
        auto key = static_cast<std::uint32_t>(hash_bytes(bytes_of(row)));
        while (tags.find(editor.id(), key) != nullptr) ++key;
        tags.insert(editor.id(), key, row);
    });
    if (tags.of(editor.id()).size() > limits::tag_parts_per_actor) return Refusal::over_limit;
    editor.change.grew = true;
    editor.refresh();
    return {};
}

Outcome run(ActorEditor& editor, const Untag& command) {
    if (const Refusal refusal = check_tag(command.tag); refusal != Refusal::none) return refusal;
    auto& tags = editor.change.state.tags;
    const TagId tag = tag_id(command.tag);
    for (std::size_t index = tags.of(editor.id()).size(); index-- > 0;) {
        if (const auto& entry = tags.of(editor.id())[index]; entry->tag == tag) tags.erase(editor.id(), entry.key());
    }
    editor.refresh();
    return {};
}

Outcome run(ActorEditor& editor, const SetStyle& command) {
    if (command.style && editor.state().catalogue.styles.find(command.style) == nullptr) return Refusal::unknown_name;
    editor.edit().style = command.style;
    editor.refresh();
    return {};
}

}  // namespace lockstow::rules
