#include <lockstow/sim/rules/detail/belt/belt.hpp>
#include <lockstow/sim/rules/detail/equipment/equipment.hpp>
#include <lockstow/sim/rules/detail/patches/fitting.hpp>
#include <lockstow/sim/rules/detail/patches/stored_stacks.hpp>

#include <set>

namespace lockstow::rules {

ActorSave save_of(const ActorReader& reader) {
    const State& state = reader.state();
    ActorSave save = stored_stacks(state, reader.id()).save;
    std::set<std::uint64_t> named{0};
    const auto add_name = [&](auto id) {
        if (named.insert(id.value).second) save.names.append(state.content->name(id)).append(" ");
    };
    for (SavedStack& stack : save.stacks) {
        for (const TraitRange& own : state.catalogue.items[stack.item].traits) {
            if (!own.saved) std::erase_if(stack.traits, [&](const Trait& trait) { return trait.id == own.id; });
        }
        add_name(stack.item);
        add_name(stack.container);
        if (stack.address) add_name(stack.address->slot_name);
    }
    for (const SavedActiveSlot& active : save.active_slots) add_name(active.container);
    for (const SavedKeptSlot& kept : save.kept_slots) add_name(kept.item);
    return save;
}

Outcome run(ActorEditor& editor, const Load& command) {
    ActorSave& save = editor.change.save;
    if (!save.read(command.save)) return Refusal::bad_save;
    LoadNotes notes(editor.state(), editor.change.load_notes);
    notes.turn_to(editor.id());
    for (std::string_view rest = save.names; notes.wanted() && !rest.empty();) {
        const std::string_view name = rest.substr(0, rest.find(' '));
        notes.learn(id_of<ItemId>(name).value, name);
        rest.remove_prefix(std::min(name.size() + 1, rest.size()));
    }
    editor.raise(EventKind::loaded);
    destroy_everything(editor);
    return restore_actor(editor, save, {}, notes);
}

void destroy_everything(ActorEditor& editor) {
    Scratch<OrderedStack> all(editor.change.arena);
    all.reserve(editor.stacks().size());
    for (auto stack = editor.stacks().rbegin(); stack != editor.stacks().rend(); ++stack) {
        all.emplace_back(0, stack->key());
        if (stack->row.traits != 0) editor.change.state.traits.erase_all(stack->key());
    }
    editor.release_all(all);
    for (auto active = editor.state().active_slots.of(editor.id()); !active.empty();
         active = editor.state().active_slots.of(editor.id())) {
        editor.set_active_slot(active.back().key(), no_slot);
    }
    cancel_replacement(editor);
    editor.edits.emptied_slots.clear();
}

}  // namespace lockstow::rules
