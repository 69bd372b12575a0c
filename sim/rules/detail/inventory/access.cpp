#include <lockstow/sim/rules/detail/inventory/access.hpp>
#include <lockstow/sim/rules/detail/state/stack_names.hpp>

namespace lockstow::rules {

namespace {

bool was_opened(const ActorReader& owner, ContainerId container, ActorId actor) {
    const auto openings = owner.state().openings.of(actor);
    return std::any_of(openings.begin(), openings.end(), [&](const auto& opening) {
        return opening->owner == owner.id() && (!opening->container || opening->container == container);
    });
}

/// Ends the openings of `owner` for `actor`. False if there were none.
bool erase_openings(State& state, ActorId actor, ActorId owner) {
    for (std::size_t position = state.openings.of(actor).size(); position-- > 0;) {
        const auto all = state.openings.of(actor);
        if (all[position]->owner == owner) state.openings.erase(actor, all, all[position]);
    }
    return state.opened_for.erase(owner, actor);
}

void index_opening(State& state, ActorId actor, ActorId owner) {
    if (state.opened_for.find(owner, actor) == nullptr) state.opened_for.insert(owner, actor, {actor});
}

/// What a command would do to a stack, as rule A6 sees it.
struct Parting {
    bool drops = false;
    bool gives_away = false;
    bool ends_effect = false;  ///< it is then neither equipped nor drawn
};

bool binds(const ActorReader& owner, const Stack& stack, Parting parting) {
    const Item& item = owner.item_of(stack);
    return (item.forbids_drop && parting.drops) || (item.forbids_give_away && parting.gives_away) ||
           (item.forbids_unequip && parting.ends_effect && owner.equips_now(stack->container));
}

/// Whether taking this holder off takes off a stack inside it: one that is equipped only through it.
bool is_equipped_through(const ActorReader& owner, const Stack& inner, const Stack& holder) {
    const Stack* outer = owner.holder(inner->container);
    while (outer != &holder && (*outer)->drawn == 0) outer = owner.holder((*outer)->container);
    return outer == &holder;
}

LOCKSTOW_NOINLINE bool is_bound(const ActorEditor& owner, const Stack& stack, Parting parting) {
    if (!owner.change.by_player || owner.row().player == nobody) return false;
    if (binds(owner, stack, parting)) return true;
    return owner.item_of(stack).is_holder() && owner.any_stack([&](const Stack& inner) {
        if (!owner.is_inside(inner->container, stack.key())) return false;
        const bool leaves = parting.drops || parting.gives_away;
        return binds(owner, inner,
                     {parting.drops, parting.gives_away,
                      leaves || (parting.ends_effect && is_equipped_through(owner, inner, stack))});
    }) != nullptr;
}

/// Whether a stack that its actor moves to that container is equipped or drawn there, whatever is selected.
bool stays_in_effect(const ActorReader& reader, const Stack& stack, std::optional<ContainerIndex> into) {
    if (!into) return stack->drawn != 0;
    if (*into == stack->container || (stack->drawn != 0 && reader.carries(*into))) {
        return !reader.container(*into).spec->active_only || !reader.equipped(stack.row);
    }
    // A socket will not do, since its holder could then be stowed.
    return !is_held(*into) && reader.equips_now(*into) && !reader.container(*into).spec->active_only;
}

}  // namespace

Refusal access_from_afar(const ActorReader& owner, ContainerIndex index, const ActorReader& actor) {
    const Player player = owner.row().player;
    const bool same_player = player != nobody && player == actor.row().player;
    const Refusal shut = same_player || player == nobody ? Refusal::no_access : Refusal::not_owner;
    for (; owner.container(index).access != Access::game; index = (*owner.holder(index))->container) {
        if (is_held(index)) continue;
        const Container& outermost = owner.container(index);
        const bool is_own = owner.id() == actor.id();
        if ((is_own && outermost.access != Access::opened) || was_opened(owner, outermost.id, actor.id()))
            return Refusal::none;
        const bool by_range = outermost.access == Access::nearby || (outermost.access == Access::owner && same_player);
        return by_range ? Refusal::out_of_range : shut;
    }
    return shut;
}

LOCKSTOW_NOINLINE Refusal check_restricted_access(ActorEditor& owner, ContainerIndex index, bool for_owner) {
    const Refusal refusal = access_from_afar(owner, index, for_owner ? owner : owner.change.actor());
    return refusal == Refusal::out_of_range && owner.change.in_range(owner) ? Refusal::none : refusal;
}

const Stack* ActorEditor::resolve(const StackRef& stack) {
    return StackNames(*this, [&](ContainerIndex index) { return is_open(*this, index); }).stack(stack);
}

std::optional<ContainerIndex> ActorEditor::resolve(ContainerId container, const Within& within) {
    return StackNames(*this, [&](ContainerIndex index) { return is_open(*this, index); }).container(container, within);
}

Refusal check_exit(ActorEditor& owner, const Stack& stack, Exit exit) {
    if (const Refusal refusal = check_access(owner, stack->container); refusal != Refusal::none) return refusal;
    Change& change = owner.change;
    const bool parts = exit == Exit::drop || exit == Exit::give_away;
    if (parts && change.state.catalogue.uses.forbids &&
        is_bound(owner, stack, {exit == Exit::drop, exit == Exit::give_away, true}))
        return Refusal::bound;
    if (!change.asks_game() || exit == Exit::spend) return Refusal::none;
    const auto vetoes = [&](bool applies, ItemAction action) {
        return applies && !change.permits(owner, action, stack);
    };
    const bool vetoed = vetoes(true, ItemAction::take) ||
                        vetoes(parts && owner.container(stack->container).equips, ItemAction::unequip) ||
                        vetoes(exit == Exit::drop, ItemAction::drop) || vetoes(exit == Exit::use, ItemAction::use) ||
                        vetoes(exit == Exit::combine, ItemAction::combine);
    return vetoed ? Refusal::vetoed : Refusal::none;
}

Refusal check_move(ActorEditor& from, const Stack& stack, ActorEditor& to, std::optional<ContainerIndex> into) {
    if (const Refusal refusal = check_access(from, stack->container); refusal != Refusal::none) return refusal;
    if (const Refusal refusal = into ? check_access(to, *into) : Refusal::none; refusal != Refusal::none)
        return refusal;
    Change& change = from.change;
    const bool stays = &from == &to;
    if (change.state.catalogue.uses.forbids &&
        is_bound(from, stack, {false, !stays, !stays || !stays_in_effect(from, stack, into)}))
        return Refusal::bound;
    if (!change.asks_game() || (stays && into == stack->container)) return Refusal::none;
    const auto vetoes = [&](bool applies, ItemAction action) {
        return applies && !change.permits(from, action, stack);
    };
    const bool vetoed = vetoes(true, ItemAction::take) ||
                        vetoes(from.container(stack->container).equips, ItemAction::unequip) ||
                        vetoes(into && to.container(*into).equips, ItemAction::equip);
    return vetoed ? Refusal::vetoed : Refusal::none;
}

Outcome run(ActorEditor& editor, const Open& command) {
    State& state = editor.change.state;
    const auto owner = reader_of(state, command.other);
    if (!owner) return Refusal::no_such_actor;
    if (command.container && !owner->container_index(command.container)) return Refusal::no_such_container;
    if (was_opened(*owner, command.container, editor.id())) return {};
    if (!command.container) erase_openings(state, editor.id(), command.other);

    const auto openings = state.openings.of(editor.id());
    if (openings.size() >= limits::openings_per_actor) return Refusal::over_limit;
    state.openings.insert(editor.id(), lowest_free_key(openings, 0), {command.container, command.other});
    index_opening(state, editor.id(), command.other);
    editor.change.grew = true;
    Event& event = editor.raise(EventKind::opened);
    event.container = command.container;
    event.amount = command.other.value;
    return {};
}

Outcome run(ActorEditor& editor, const Close& command) {
    State& state = editor.change.state;
    if (state.actors.find(command.other) == nullptr) return Refusal::no_such_actor;
    if (erase_openings(state, editor.id(), command.other)) editor.raise(EventKind::closed).amount = command.other.value;
    return {};
}

void close_all(ActorEditor& editor) {
    State& state = editor.change.state;
    while (!state.openings.of(editor.id()).empty())
        erase_openings(state, editor.id(), state.openings.of(editor.id()).back()->owner);
    while (!state.opened_for.of(editor.id()).empty()) {
        const ActorId actor = state.opened_for.of(editor.id()).back()->actor;
        erase_openings(state, actor, editor.id());
        Event& event = editor.change.raise(EventKind::closed);
        event.player = state.actors[actor].player;
        event.actor = actor;
        event.amount = editor.id().value;
    }
}

void index_openings(State& state) {
    state.openings.for_each([&](ActorId actor, auto openings) {
        for (const auto& opening : openings) index_opening(state, actor, opening->owner);
    });
}

}  // namespace lockstow::rules
