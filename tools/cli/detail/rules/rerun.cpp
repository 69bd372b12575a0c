#include <lockstow/cli/detail/rules/rerun.hpp>
#include <lockstow/scenario/detail/queries.hpp>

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
        for (std::size_t i = 0; i < old.actors.size(); ++i)
            actors.note(old.actors[i], i < now.actors.size() ? now.actors[i] : ActorId{});
        spawners.note(old.outcome.spawner, now.outcome.spawner);
        for (std::size_t i = 0; i < old.stacks.size() && i < now.stacks.size(); ++i)
            stacks.note(old.stacks[i], now.stacks[i]);
    }

    bool apply(LoggedCommand& step) const {
        bool exists = !step.transaction || actors.apply(step.transaction->actor);
        const auto renumber = [&](auto& stack) {
            if (auto* by_id = std::get_if<StackById>(&stack)) stacks.apply(by_id->id);
        };
        for_each_field<ActorId>(step, [&](ActorId& id) { exists = actors.apply(id) && exists; });
        for_each_field<SpawnerId>(step, [&](SpawnerId& id) { exists = spawners.apply(id) && exists; });
        for_each_field<StackId>(step, [&](StackId& id) { stacks.apply(id); });
        for_each_pointer(step, [&](const text::FieldPointer& field) {
            if (StackRef* const stack = text::stack_in(field)) {
                auto* const nested = std::get_if<NestedStack>(stack);
                nested != nullptr ? renumber(nested->name) : renumber(*stack);
            }
            if (Within* const within = text::within_in(field)) {
                exists = actors.apply(within->of) && exists;
                for (StackName& holder : within->in) renumber(holder);
            }
        });
        return exists;
    }
};

/// A stack goes by its item where that means the same stack, and else by `name_of_later`.
void rename_stacks(const World& world, Command& command,
                   StackRef (*name_of_later)(const World&, ActorId, const StackView&)) {
    const auto* equip = std::get_if<Equip>(&command);
    const ActorId usual_owner = equip != nullptr && equip->other ? equip->other : actor_of(command);
    const text::CommandFields fields(command);
    for (const text::CommandFields::Field& field : fields.all()) {
        StackRef* const name = text::stack_in(field.pointer);
        if (name == nullptr) continue;
        const ActorId of = within_of(*name) != nullptr ? within_of(*name)->of : ActorId{};
        const ActorId owner = of ? of : usual_owner;
        const std::optional<StackView> stack = world.stack(owner, *name);
        if (!stack) continue;
        const StackRef better =
            world.stack(owner, stack->item)->id == stack->id ? stack->item : name_of_later(world, owner, *stack);
        *name = scenario::stack_of(better, of);
    }
}

/// Leaving out an offer lowers the revisions after it, and an acceptance that held is meant to go on holding.
void keep_accepting(const World& world, LoggedCommand& step) {
    auto* const accept = step.command ? std::get_if<Accept>(&*step.command) : nullptr;
    if (accept != nullptr) accept->revision = world.trade(accept->actor, accept->other).value_or(TradeView{}).revision;
}

void edit_commands(World& world, LoggedCommand& step, EntryEdit edit) {
    if (step.command) edit(world, step);
    if (!step.transaction) return;
    world.rehearse([&] {
        for (LoggedCommand& part : step.steps) {
            edit(world, part);
            scenario::apply_step(world, part);
        }
    });
}

}  // namespace

void for_each_pointer(LoggedCommand& step, const std::function<void(const text::FieldPointer&)>& visit) {
    for (LoggedCommand& part : scenario::commands_in(step)) {
        const text::CommandFields fields(*part.command);
        for (const text::CommandFields::Field& field : fields.all()) visit(field.pointer);
    }
}

Script rerun(const Script& old, const std::vector<ScriptEntry>& entries, Frame end, EntryEdit edit_entry) {
    Renumberings ids;
    const ScriptEntry left_out;
    for (const ScriptEntry& entry : old.entries) ids.note(entry, left_out);
    Script script{old.setup, old.first, end};
    script.entries.reserve(entries.size());
    const auto stepper = script.open_stepper();
    World& world = stepper->world();
    for (const ScriptEntry& old_entry : entries) {
        LoggedCommand step = old_entry.step.unpacked();
        // A transaction's commands can name the actors that it spawns.
        for (std::uint32_t i = 0; i < old_entry.actors.size(); ++i)
            ids.actors.note(old_entry.actors[i], {world.next_actor().value + i});
        if (!ids.apply(step)) {
            ids.note(old_entry, left_out);
            continue;
        }
        while (world.frame() < old_entry.frame) stepper->end_frame();
        if (!step.is_timers()) stepper->begin_frame();
        if (edit_entry != nullptr) edit_commands(world, step, edit_entry);
        if (old_entry.outcome) keep_accepting(world, step);
        const Hash before = world.hash();
        ScriptEntry entry{old_entry.frame, step};
        entry.ran(world, stepper->run(step));
        ids.note(old_entry, entry);
        if (world.hash() != before || entry.frame + 1 == end) script.entries.push_back(std::move(entry));
    }
    return script;
}

void name_stacks_sturdily(const World& world, LoggedCommand& step) {
    rename_stacks(world, *step.command,
                  [](const World& /*world*/, ActorId /*owner*/, const StackView& stack) { return StackRef(stack); });
}

void name_stacks_readably(const World& world, LoggedCommand& step) {
    rename_stacks(world, *step.command, [](const World& in, ActorId owner, const StackView& stack) {
        return stack.slot ? StackRef(*stack.slot) : scenario::place_of(in, owner, stack);
    });
}

void issue_as_usual(const World& world, LoggedCommand& step) {
    step.player = scenario::usual_issuer(world, *step.command);
}

}  // namespace lockstow::cli::rules
