#include <lockstow/cli/detail/rules/restage.hpp>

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

    void note(const Cue& old, const Cue& now) {
        actors.note(old.outcome.actor, now.outcome.actor);
        spawners.note(old.outcome.spawner, now.outcome.spawner);
        for (std::size_t i = 0; i < old.stacks.size() && i < now.stacks.size(); ++i)
            stacks.note(old.stacks[i], now.stacks[i]);
    }

    bool apply(Cue& cue) const {
        bool exists = true;
        for_each_field<ActorId>(cue, [&](ActorId& id) { exists = actors.apply(id) && exists; });
        for_each_field<SpawnerId>(cue, [&](SpawnerId& id) { exists = spawners.apply(id) && exists; });
        for_each_field<StackId>(cue, [&](StackId& id) { stacks.apply(id); });
        for_each_field<StackRef>(cue, [&](StackRef& name) {
            if (auto* by_id = std::get_if<StackById>(&name)) stacks.apply(by_id->id);
        });
        return exists;
    }
};

/// An item's first stack goes by the item, and any other by `name_of_later`.
void rename_stacks(const World& world, Cue& cue, StackRef (*name_of_later)(const StackView&)) {
    const auto* equip = std::get_if<Equip>(&*cue.step.command);
    const ActorId holder = equip != nullptr && equip->other ? equip->other : actor_of(*cue.step.command);
    for_each_field<StackRef>(cue, [&](StackRef& name) {
        const std::optional<StackView> stack = world.stack(holder, name);
        if (stack) name = world.stack(holder, stack->item)->id == stack->id ? stack->item : name_of_later(*stack);
    });
}

}  // namespace

Script restage(const Script& old, const std::vector<Cue>& cues, Frame end, Rewording reword) {
    Renumberings ids;
    for (const Cue& cue : old.cues) ids.note(cue, {});
    Script script{old.setup, old.first, end};
    script.cues.reserve(cues.size());
    const auto stage = script.open_stage();
    World& world = stage->world();
    for (const Cue& old_cue : cues) {
        Cue cue = old_cue;
        if (!ids.apply(cue)) continue;
        while (world.frame() < cue.frame) stage->end_frame();
        if (cue.step.command) stage->begin_frame();
        if (cue.step.command && reword != nullptr) reword(world, cue);
        const Hash before = world.hash();
        cue.ran(world, stage->run(cue.step));
        ids.note(old_cue, cue);
        if (world.hash() != before || cue.frame + 1 == end) script.cues.push_back(std::move(cue));
    }
    return script;
}

void name_stacks_sturdily(const World& world, Cue& cue) {
    rename_stacks(world, cue, [](const StackView& stack) { return StackRef(stack); });
}

void name_stacks_readably(const World& world, Cue& cue) {
    rename_stacks(world, cue,
                  [](const StackView& stack) { return stack.slot ? StackRef(*stack.slot) : *stack.address; });
}

void issue_as_usual(const World& world, Cue& cue) {
    cue.step.player = scenario::usual_issuer(world, *cue.step.command);
}

}  // namespace lockstow::cli::rules
