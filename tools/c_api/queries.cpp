#include "handles.hpp"

namespace lockstow::c_api {

namespace {

template <Identifier T>
std::uint32_t or_none(const std::optional<T>& value) {
    return value ? value->value : LOCKSTOW_NONE;
}

LockstowShown shown_to_c(const Shown& shown) {
    const Attachment& attachment = *shown.attachment;
    LockstowShown result{
        .asset = attachment.asset.c_str(), .socket = attachment.socket.c_str(), .source = shown.source.value};
    for (std::size_t axis = 0; axis < attachment.offset.size(); ++axis) {
        result.offset[axis] = attachment.offset[axis].raw();
        result.rotation[axis] = attachment.rotation[axis].raw();
        result.scale[axis] = attachment.scale[axis].raw();
    }
    return result;
}

/// For a view of a whole string of the content, which therefore ends with a zero.
const char* content_text(std::string_view text) { return text.empty() ? "" : text.data(); }

std::string no_actor(std::uint32_t actor) { return "there is no actor " + std::to_string(actor); }

}  // namespace

const World& world_with(GameArgument game, std::uint32_t actor) {
    const World& world = world_of(game);
    if (!world.actor({actor})) fail(LOCKSTOW_NOT_FOUND, no_actor(actor));
    return world;
}

LockstowStack stack_to_c(const std::optional<StackView>& found) {
    const StackView stack = found.value_or(StackView{});
    const Address address = stack.address.value_or(Address{{}, LOCKSTOW_NONE, LOCKSTOW_NONE});
    return {stack.id.value, stack.count,         stack.item.value,  stack.container.value, address.x,
            address.y,      or_none(stack.slot), address.rotated,   stack.carried,         stack.equipped,
            stack.drawn,    stack.waiting,       stack.holder.value};
}

}  // namespace lockstow::c_api

using namespace lockstow;
using namespace lockstow::c_api;

uint64_t lockstow_id(const char* name) {
    uint64_t id = 0;
    guarded([&] { id = id_of<ItemId>(LOCKSTOW_TEXT(name)).value; });
    return id;
}

uint32_t lockstow_short_id(const char* name) {
    uint32_t id = 0;
    guarded([&] { id = id_of<TraitId>(LOCKSTOW_TEXT(name)).value; });
    return id;
}

LockstowStatus lockstow_name(LockstowGame* game, const char* domain, uint64_t id, char* text, size_t capacity,
                             size_t* size) {
    return guarded([&] {
        const std::string_view name = world_of(game).content().name(LOCKSTOW_TEXT(domain), id);
        if (name.empty()) fail(LOCKSTOW_NOT_FOUND, "the content has no " + std::string(domain) + " with that id");
        give_text(name, text, capacity, size);
    });
}

LockstowStatus lockstow_actors(LockstowGame* game, uint32_t* actors, size_t capacity, size_t* size) {
    return guarded(
        [&] { give_list(world_of(game).actors(), actors, capacity, size, [](ActorId id) { return id.value; }); });
}

LockstowStatus lockstow_actor(LockstowGame* game, uint32_t actor, LockstowActor* view) {
    return guarded([&] {
        const World& world = world_of(game);
        const std::optional<ActorView> known = world.actor({actor});
        if (!known) return remember(LOCKSTOW_NOT_FOUND, no_actor(actor).c_str());
        const ActorView& found = *known;
        const LockstowActor answer{.id = actor,
                                   .player = found.player.value,
                                   .kind = found.kind.value,
                                   .entity = found.entity,
                                   .belt = found.belt.value,
                                   .config = found.config.value,
                                   .style = found.style.value,
                                   .position = to_c(found.position),
                                   .driver = found.driver.value,
                                   .driver_slot = or_none(world.driver_slot({actor})),
                                   .busy_until = or_none(found.busy_until),
                                   .step_ends = found.step ? found.step_ends.value : LOCKSTOW_NONE,
                                   .step = found.step ? to_c(*found.step) : LockstowStep{},
                                   .replacement_due = found.replacement_due,
                                   .equipment_blocked = found.equipment_blocked,
                                   .belt_blocked = found.belt_blocked};
        give_struct(answer, view);
        return LOCKSTOW_OK;
    });
}

LockstowStatus lockstow_actor_name(LockstowGame* game, uint32_t actor, char* text, size_t capacity, size_t* size) {
    return guarded([&] { give_text(world_with(game, actor).name({actor}), text, capacity, size); });
}

LockstowStatus lockstow_has_tag(LockstowGame* game, uint32_t actor, const char* tag, bool* has) {
    return guarded([&] { LOCKSTOW_AT(has) = world_with(game, actor).has_tag({actor}, LOCKSTOW_TEXT(tag)); });
}

LockstowStatus lockstow_containers(LockstowGame* game, uint32_t actor, LockstowContainer* containers, size_t capacity,
                                   size_t* size) {
    return guarded([&] {
        const World& world = world_with(game, actor);
        give_list(world.containers({actor}), containers, capacity, size, [&](ContainerId id) {
            return LockstowContainer{id.value, world.weight({actor}, id).thousandths,
                                     world.active_slot({actor}, id).value_or(LOCKSTOW_NONE)};
        });
    });
}

LockstowStatus lockstow_stacks(LockstowGame* game, uint32_t actor, LockstowStack* stacks, size_t capacity,
                               size_t* size) {
    return guarded([&] { give_list(world_with(game, actor).stacks({actor}), stacks, capacity, size, stack_to_c); });
}

LockstowStatus lockstow_count(LockstowGame* game, uint32_t actor, uint64_t item, uint64_t* count) {
    return guarded([&] { LOCKSTOW_AT(count) = world_with(game, actor).count({actor}, {item}); });
}

LockstowStatus lockstow_trait(LockstowGame* game, uint32_t stack, const char* trait, LockstowFixed* value) {
    return guarded([&] {
        const std::optional<Fixed> found = world_of(game).trait({stack}, id_of<TraitId>(LOCKSTOW_TEXT(trait)));
        if (!found)
            return remember(LOCKSTOW_NOT_FOUND, ("stack " + std::to_string(stack) + " has no trait " + trait).c_str());
        LOCKSTOW_AT(value) = found->raw();
        return LOCKSTOW_OK;
    });
}

LockstowStatus lockstow_belt(LockstowGame* game, uint32_t actor, LockstowSlot* slots, size_t capacity, size_t* size) {
    return guarded([&] {
        give_list(world_with(game, actor).belt({actor}), slots, capacity, size, [](const SlotView& slot) {
            return LockstowSlot{content_text(slot.filter), stack_to_c(slot.stack), slot.lit, slot.kept_for.value};
        });
    });
}

LockstowStatus lockstow_in_place(LockstowGame* game, uint32_t actor, const char* place, LockstowStack* stack) {
    return guarded(
        [&] { LOCKSTOW_AT(stack) = stack_to_c(world_with(game, actor).in_place({actor}, LOCKSTOW_TEXT(place))); });
}

LockstowStatus lockstow_abilities(LockstowGame* game, uint32_t actor, LockstowAbility* abilities, size_t capacity,
                                  size_t* size) {
    return guarded([&] {
        give_list(world_with(game, actor).abilities({actor}), abilities, capacity, size, [](const Grant& grant) {
            return LockstowAbility{content_text(grant.ability), grant.source.value, grant.item.value};
        });
    });
}

LockstowStatus lockstow_stat(LockstowGame* game, uint32_t actor, const char* stat, LockstowFixed* value) {
    return guarded([&] { LOCKSTOW_AT(value) = world_with(game, actor).stat({actor}, LOCKSTOW_TEXT(stat)).raw(); });
}

LockstowStatus lockstow_base_stat(LockstowGame* game, uint32_t actor, const char* stat, LockstowFixed* value) {
    return guarded([&] { LOCKSTOW_AT(value) = world_with(game, actor).base_stat({actor}, LOCKSTOW_TEXT(stat)).raw(); });
}

LockstowStatus lockstow_meets_requirements(LockstowGame* game, uint32_t actor, uint64_t item, bool* met) {
    return guarded([&] { LOCKSTOW_AT(met) = world_with(game, actor).meets_requirements({actor}, {item}); });
}

LockstowStatus lockstow_blocker(LockstowGame* game, uint32_t actor, uint32_t holder, uint64_t container, uint32_t slot,
                                uint32_t* stack) {
    return guarded([&] {
        Within within;
        if (holder != 0) within.in.emplace_back(StackById{{holder}});
        const std::optional<StackView> blocker = world_with(game, actor).blocker({actor}, {{container}, slot}, within);
        LOCKSTOW_AT(stack) = blocker ? blocker->id.value : 0;
    });
}

LockstowStatus lockstow_cooldown_left(LockstowGame* game, uint32_t actor, uint64_t item, uint32_t* frames) {
    return guarded([&] { LOCKSTOW_AT(frames) = world_with(game, actor).cooldown_left({actor}, {item}); });
}

LockstowStatus lockstow_shown(LockstowGame* game, uint32_t actor, LockstowShown* shown, size_t capacity, size_t* size) {
    return guarded([&] { give_list(world_with(game, actor).shown({actor}), shown, capacity, size, shown_to_c); });
}

LockstowStatus lockstow_save_actor(LockstowGame* game, uint32_t actor, void* buffer, size_t capacity, size_t* size) {
    return guarded([&] { give_bytes(world_with(game, actor).save_actor({actor}), buffer, capacity, size); });
}

LockstowStatus lockstow_ground(LockstowGame* game, const LockstowVec2* centre, LockstowFixed radius,
                               LockstowGroundStack* stacks, size_t capacity, size_t* size) {
    return guarded([&] {
        const World& world = world_of(game);
        if (radius < 0) fail(LOCKSTOW_BAD_ARGUMENT, "radius is negative");
        const std::vector<GroundView> found =
            centre == nullptr ? world.ground() : world.ground_near(from_c(*centre), from_c(radius));
        give_list(found, stacks, capacity, size, [](const GroundView& stack) {
            return LockstowGroundStack{stack.id.value, stack.count, stack.item.value, to_c(stack.position)};
        });
    });
}

LockstowStatus lockstow_spawners(LockstowGame* game, LockstowSpawner* spawners, size_t capacity, size_t* size) {
    return guarded([&] {
        give_list(world_of(game).spawners(), spawners, capacity, size, [](const SpawnerView& one) {
            return LockstowSpawner{one.id.value, one.ready_at.value, one.kind.value, one.item.value,
                                   to_c(one.position)};
        });
    });
}
