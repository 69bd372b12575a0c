#include <lockstow/cli/detail/rules/rerun.hpp>

#include <unordered_map>

namespace lockstow::cli::rules {
namespace {

/// What each old id of one kind is now. One that it has not heard of stays as it is.
template <class MadeId>
class Renumbering {
public:
    void note(MadeId old, MadeId now) {
        if (old) now_[old.value] = now;
    }
    /// False if what the id stood for is no longer made.
    bool apply(MadeId& id) const {
        const auto found = now_.find(id.value);
        if (found != now_.end()) id = found->second;
        return found == now_.end() || id;
    }

private:
    std::unordered_map<std::uint32_t, MadeId> now_;
};

struct Renumberings {
    Renumbering<ActorId> actors;
    Renumbering<SpawnerId> spawners;
    Renumbering<StackId> stacks;

    void note(const ScriptEntry& old, const ScriptEntry& now) {
        actors.note(old.outcome.actor, now.outcome.actor);
        spawners.note(old.outcome.spawner, now.outcome.spawner);
        for (std::size_t i = 0; i < old.stacks.size() && i < now.stacks.size(); ++i)
            stacks.note(old.stacks[i], now.stacks[i]);
    }

    bool apply(ScriptEntry& entry) const {
        bool exists = true;
        for_each_field<ActorId>(entry, [&](ActorId& id) { exists = actors.apply(id) && exists; });
        for_each_field<SpawnerId>(entry, [&](SpawnerId& id) { exists = spawners.apply(id) && exists; });
        for_each_field<StackId>(entry, [&](StackId& id) { stacks.apply(id); });
        for_each_field<StackRef>(entry, [&](StackRef& name) {
            if (auto* by_id = std::get_if<StackById>(&name)) stacks.apply(by_id->id);
        });
        return exists;
    }
};

/// An item's first stack goes by the item, and any other by `name_of_later`.
void rename_stacks(const World& world, ScriptEntry& entry, StackRef (*name_of_later)(const StackView&)) {
    const auto* equip = std::get_if<Equip>(&*entry.step.command);
    const ActorId owner = equip != nullptr && equip->other ? equip->other : actor_of(*entry.step.command);
    for_each_field<StackRef>(entry, [&](StackRef& name) {
        const std::optional<StackView> stack = world.stack(owner, name);
        if (stack) name = world.stack(owner, stack->item)->id == stack->id ? stack->item : name_of_later(*stack);
    });
}

}  // namespace

Script rerun(const Script& old, const std::vector<ScriptEntry>& entries, Frame end, EntryEdit edit_entry) {
    Renumberings ids;
    for (const ScriptEntry& entry : old.entries) ids.note(entry, {});
    Script script{old.setup, old.first, end};
    script.entries.reserve(entries.size());
    const auto stepper = script.open_stepper();
    World& world = stepper->world();
    for (const ScriptEntry& old_entry : entries) {
        ScriptEntry entry = old_entry;
        if (!ids.apply(entry)) continue;
        while (world.frame() < entry.frame) stepper->end_frame();
        if (entry.step.command) stepper->begin_frame();
        if (entry.step.command && edit_entry != nullptr) edit_entry(world, entry);
        const Hash before = world.hash();
        entry.ran(world, stepper->run(entry.step));
        ids.note(old_entry, entry);
        if (world.hash() != before || entry.frame + 1 == end) script.entries.push_back(std::move(entry));
    }
    return script;
}

void name_stacks_sturdily(const World& world, ScriptEntry& entry) {
    rename_stacks(world, entry, [](const StackView& stack) { return StackRef(stack); });
}

void name_stacks_readably(const World& world, ScriptEntry& entry) {
    rename_stacks(world, entry,
                  [](const StackView& stack) { return stack.slot ? StackRef(*stack.slot) : *stack.address; });
}

void issue_as_usual(const World& world, ScriptEntry& entry) {
    entry.step.player = scenario::usual_issuer(world, *entry.step.command);
}

}  // namespace lockstow::cli::rules
