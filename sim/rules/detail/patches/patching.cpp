#include <lockstow/sim/rules/detail/equipment/gear_state.hpp>
#include <lockstow/sim/rules/detail/patches/fitting.hpp>
#include <lockstow/sim/rules/detail/patches/patching.hpp>
#include <lockstow/sim/rules/detail/patches/stored_stacks.hpp>
#include <lockstow/sim/rules/detail/state/container_invariants.hpp>
#include <lockstow/sim/rules/detail/state/container_names.hpp>
#include <lockstow/sim/rules/detail/trade/trade.hpp>

// What still means the same and breaks no rule is left alone. All else is lifted out of the tables as saves. That
// leaves a world which must pass every check, and so is safe to run rules in; then the saves are put back.

namespace lockstow::rules {

namespace {

/// For a table that is to be written while it is gone through.
template <class Key, class Rows>
std::vector<Key> keys_of(const Rows& table) {
    std::vector<Key> keys;
    table.for_each([&](Key key, const auto& /*row*/) { keys.push_back(key); });
    return keys;
}

/// Writes the labels afresh, for all that the state has, as `catalogue` defines it.
void label(State& state, const Catalogue& catalogue) {
    for (const auto key : keys_of<std::uint64_t>(state.kind_containers)) state.kind_containers.erase(key);
    for (const auto key : keys_of<std::uint64_t>(state.slot_names)) state.slot_names.erase(key);
    for (const auto key : keys_of<std::uint64_t>(state.content_names)) state.content_names.erase(key);
    name_settings(state);
    const auto name_item = [&](ItemId id) {
        keep_name(state, id);
        const Item* const item = catalogue.items.find(id);
        if (item == nullptr) return;
        for (const Container* container : item->containers) name_slots(state, *container);
    };
    const auto name_items = [&](auto /*owner*/, auto stacks) {
        for (const auto& stack : stacks) name_item(stack->item);
    };
    state.actors.for_each([&](ActorId /*id*/, const ActorRow& actor) {
        if (const Kind* const kind = catalogue.kinds.find(actor.kind)) name_containers(state, *kind);
    });
    state.stacks.for_each(name_items);
    state.ground_contents.for_each(name_items);
    state.ground.for_each([&](StackId /*id*/, const GroundRow& stack) { name_item(stack.item); });
    state.spawners.for_each([&](SpawnerId /*id*/, const SpawnerRow& spawner) { keep_name(state, spawner.kind); });
}

Error damaged(const std::string& cause) { return Error{cause, ErrorCode::invalid_state}; }

class Patcher {
public:
    Patcher(State& state, LoadNotes& notes) : state_(state), catalogue_(state.catalogue), notes_(notes) {
        for (const Kind& kind : catalogue_.kinds.all()) {
            for (const std::string& alias : kind.spec->aliases) kind_aliases_.emplace(id_of<KindId>(alias), &kind);
        }
    }

    Status run() {
        if (!state_.within_limits()) return damaged("the world is past its limits");
        if (const char* const fault = check_ids()) return damaged(fault);
        for (const ActorId actor : keys_of<ActorId>(state_.actors)) {
            if (!actor_stands(actor)) lift_actor(actor);
        }
        for (const StackId stack : keys_of<StackId>(state_.ground)) {
            if (!ground_stands(stack)) lift_from_ground(stack);
        }
        for (const Lifted& lifted : lifted_) {
            if (!lifted.stacks.complete || lifted.stacks.ids.size() > limits::stacks_per_actor)
                return damaged("a stack lies in a holder that is not there");
        }
        fit_openings();
        end_trades_of_the_removed();
        fit_the_rest();
        label(state_, catalogue_);
        if (Status sound = check_invariants(state_); !sound) return sound;
        for (const Lifted& lifted : lifted_) {
            if (put_back(lifted) == Refusal::none) continue;
            const std::string owner = lifted.actor ? "actor " + std::to_string(lifted.actor.value) : "the ground";
            return Error{"with this content, what " + owner + " has would pass a limit", ErrorCode::over_limit};
        }
        return {};
    }

private:
    struct Lifted {
        StoredStacks stacks;
        ActorId actor;  ///< which may be gone
        Vec2 position;
        std::uint32_t drop_number = 0;
        std::vector<OfferRow> offers;
    };

    /// The stacks keep their ids, so those are checked before any is out of the checks' sight.
    [[nodiscard]] const char* check_ids() const {
        std::vector<StackId> ids = keys_of<StackId>(state_.ground);
        const auto add = [&](auto /*owner*/, auto stacks) {
            for (const auto& stack : stacks) ids.push_back(stack.key());
        };
        state_.stacks.for_each(add);
        state_.ground_contents.for_each(add);
        return check_stack_ids(state_, ids);
    }

    [[nodiscard]] bool traits_stand(StackId stack, ItemId id) const {
        const Item* const item = catalogue_.items.find(id);
        const auto own = state_.traits.of(stack);
        return item != nullptr &&
               std::all_of(item->traits.begin(), item->traits.end(),
                           [&](const TraitRange& trait) { return state_.traits.find(stack, trait.id) != nullptr; }) &&
               std::none_of(own.begin(), own.end(),
                            [&](const auto& trait) { return static_cast<bool>(renamed_trait(*item, trait.key())); });
    }

    [[nodiscard]] bool slot_stands(ContainerId id, std::uint32_t x) const {
        const Container* const container = catalogue_.containers.find(id);
        return container != nullptr &&
               stored_slot(state_, id, x) == (x < container->slots.size() ? container->slots[x].id : TagId{});
    }

    [[nodiscard]] bool actor_stands(ActorId actor) const {
        if (!check_invariants(state_, actor)) return false;
        const ActorReader reader(state_, actor, state_.actors[actor]);
        const auto place_stands = [&](ContainerIndex index, std::int16_t x) {
            const ContainerId stored = stored_container(state_, actor, index);
            return stored == reader.container(index).id &&
                   (x < 0 || slot_stands(stored, static_cast<std::uint32_t>(x)));
        };
        const auto active = state_.active_slots.of(actor);
        return std::all_of(active.begin(), active.end(),
                           [&](const auto& one) { return place_stands(one.key(), one->slot); }) &&
               std::all_of(reader.stacks().begin(), reader.stacks().end(), [&](const Stack& stack) {
                   return place_stands(stack->container, stack->x) && traits_stand(stack.key(), stack->item);
               });
    }

    [[nodiscard]] bool ground_stands(StackId id) const {
        const GroundRow& stack = state_.ground[id];
        const auto contents = state_.ground_contents.of(id);
        return traits_stand(id, stack.item) && stack.count <= catalogue_.items[stack.item].max_stack &&
               check_ground_contents(state_, id) == nullptr &&
               std::all_of(contents.begin(), contents.end(), [&](const auto& inner) {
                   return slot_stands(inner->container, inner->x) && traits_stand(inner.key(), inner->item);
               });
    }

    void keep(Lifted lifted) {
        for (const StackId stack : lifted.stacks.ids) state_.traits.erase_all(stack);
        lifted_.push_back(std::move(lifted));
    }

    void lift_from_ground(StackId id) {
        keep({stored_on_ground(state_, id), {}, state_.ground[id].position, state_.ground[id].drop_number});
        state_.ground.erase(id);
        state_.ground_contents.erase_all(id);
    }

    /// A definition that is gone gives way to `otherwise`.
    template <class Definition, class NameId>
    NameId kept_or(const Definitions<Definition>& all, NameId id, NameId otherwise) {
        if (!id || all.find(id) != nullptr) return id;
        notes_.cleared("the " + std::string(NameId::domain), id);
        return otherwise;
    }

    void lift_actor(ActorId actor) {
        const ActorRow old = state_.actors[actor];
        keep({stored_stacks(state_, actor), actor, old.position});
        for (const auto& offer : state_.trade.offers.of(actor)) lifted_.back().offers.push_back(offer.row);
        state_.trade.offers.erase_all(actor);
        state_.stacks.erase_all(actor);
        state_.held_containers.erase_all(actor);
        state_.active_slots.erase_all(actor);
        state_.gear.kept_slots.erase_all(actor);

        notes_.turn_to(actor);
        const Kind* kind = catalogue_.kinds.find(old.kind);
        if (const auto alias = kind_aliases_.find(old.kind); kind == nullptr && alias != kind_aliases_.end())
            kind = alias->second;
        if (kind == nullptr) {
            notes_.cleared("the actor, of the kind", old.kind);
            state_.tags.erase_all(actor);
            state_.openings.erase_all(actor);
            erase_gear(state_, actor);
            state_.actors.erase(actor);
            removed_.push_back(actor);
            return;
        }
        state_.actors.edit(actor) = ActorRow{.kind = kind->id,
                                             .belt = kept_or(catalogue_.belts, old.belt, kind->belt),
                                             .config = kept_or(catalogue_.configs, old.config, kind->config),
                                             .busy_until = old.busy_until,
                                             .player = old.player,
                                             .style = kept_or(catalogue_.styles, old.style, StyleId{}),
                                             .entity = old.entity,
                                             .position = old.position};
        change_.begin();
        change_.editor(actor)->refresh();
    }

    void fit_openings() {
        for (const ActorId actor : keys_of<ActorId>(state_.openings)) {
            notes_.turn_to(actor);
            for (std::size_t position = state_.openings.of(actor).size(); position-- > 0;) {
                const auto opening = state_.openings.of(actor)[position];
                const ActorRow* const owner = state_.actors.find(opening->owner);
                if (owner != nullptr && !opening->container) continue;
                const Kind* const kind = owner != nullptr ? &catalogue_.kinds[owner->kind] : nullptr;
                if (const auto index =
                        kind != nullptr ? present_container(kind->containers, opening->container) : std::nullopt) {
                    state_.openings.edit(actor, opening.key()).container = kind->containers[*index]->id;
                } else {
                    notes_.cleared("what was open of", opening->owner);
                    state_.openings.erase(actor, opening.key());
                }
            }
        }
    }

    void end_trades_of_the_removed() {
        for (const ActorId actor : removed_) state_.trade.sides.erase_all(actor);
        for (const ActorId actor : keys_of<ActorId>(state_.trade.sides)) {
            notes_.turn_to(actor);
            for (std::size_t position = state_.trade.sides.of(actor).size(); position-- > 0;) {
                const ActorId other = state_.trade.sides.of(actor)[position].key();
                if (state_.actors.find(other) != nullptr) continue;
                notes_.cleared("the trade with", other);
                withdraw_offers(state_, actor, other);
                state_.trade.sides.erase(actor, other);
            }
        }
    }

    /// What a player agreed to may have changed, so each of the actor's trades gets a new revision.
    void offer_again(ActorId actor, std::span<const OfferRow> offers) {
        change_.begin();
        const ActorReader reader(state_, actor, state_.actors[actor]);
        std::uint32_t number = 0;
        for (const OfferRow& offer : offers) {
            if (state_.trade.sides.find(actor, offer.to) == nullptr) continue;
            if (offer_stands(reader, offer)) {
                state_.trade.offers.insert(actor, number++, offer);
            } else {
                notes_.cleared("an offer to", offer.to);
            }
        }
        for (std::size_t position = state_.trade.sides.of(actor).size(); position-- > 0;) {
            revise_trade(change_, actor, state_.trade.sides.of(actor)[position].key());
        }
    }

    void fit_the_rest() {
        for (const ActorId actor : keys_of<ActorId>(state_.controllers)) {
            notes_.turn_to(actor);
            if (kept_or(catalogue_.belts, state_.controllers[actor].belt, BeltId{})) continue;
            state_.controllers.erase(actor);
            removed_.push_back(actor);
        }
        for (const ActorId actor : removed_) state_.names.erase(actor);
        notes_.turn_to({});
        for (const SpawnerId spawner : keys_of<SpawnerId>(state_.spawners)) {
            if (catalogue_.spawners.find(state_.spawners[spawner].kind) != nullptr) continue;
            notes_.cleared("a spawner of the kind", state_.spawners[spawner].kind);
            state_.spawners.erase(spawner);
        }
    }

    Refusal put_back(const Lifted& lifted) {
        const auto& [save, ids, complete] = lifted.stacks;
        notes_.turn_to(lifted.actor);
        change_.begin();
        change_.grew = true;
        ActorEditor* const editor = change_.editor(lifted.actor);
        Refusal refusal = editor != nullptr ? restore_actor(*editor, save, ids, notes_)
                                            : restore_to_ground(change_, lifted.position, save, ids, notes_);
        if (!lifted.actor && state_.ground.find(ids.front()) != nullptr)
            state_.ground.edit(ids.front()).drop_number = lifted.drop_number;
        if (refusal == Refusal::none) refusal = change_.finish();
        if (refusal == Refusal::none && editor != nullptr) offer_again(lifted.actor, lifted.offers);
        return refusal;
    }

    State& state_;
    const Catalogue& catalogue_;
    LoadNotes& notes_;
    /// Not the gate's, so that the game's predicates are not asked in the middle of a load.
    Change change_{state_};
    std::map<KindId, const Kind*> kind_aliases_;
    std::vector<Lifted> lifted_;
    std::vector<ActorId> removed_;
};

}  // namespace

Status patch_world(State& state, const LoadOptions& options) {
    std::vector<LoadNote> found;
    LoadNotes notes(state, options.strict || options.report != nullptr ? &found : nullptr);
    state.content_names.for_each(
        [&](std::uint64_t id, const NameRow& row) { notes.learn(id, name_in(bytes_of(row))); });
    if (!state.made_with.erase(0)) {
        // Rule P5.
        const Result<ContentPtr> old = options.saved_with.empty()
                                           ? Result<ContentPtr>(state.content)
                                           : Content::parse(options.saved_with, "the content that it was saved with");
        if (!old) return old.error();
        label(state, (*old)->catalogue());
        for (const auto& [domain, names] : (*old)->names()) {
            for (const auto& [id, name] : names) notes.learn(id, name);
        }
    }
    state.made_with.insert(0, {state.content->hash()});
    if (Status patched = Patcher(state, notes).run(); !patched) return patched;
    return conclude(std::move(found), options);
}

}  // namespace lockstow::rules
