#include <lockstow/sim/rules/detail/equipment/equipment.hpp>
#include <lockstow/sim/rules/detail/equipment/stats.hpp>
#include <lockstow/sim/rules/detail/gate/gate.hpp>
#include <lockstow/sim/rules/detail/inventory/inventory.hpp>
#include <lockstow/sim/rules/detail/state/actor_names.hpp>

#include <set>

namespace lockstow {

namespace {

using rules::ActorReader;
using rules::Stack;

/// What `ask` says of the actor, or an empty answer if there is none.
template <class Ask>
auto about(const rules::State& state, ActorId actor, Ask ask) -> decltype(ask(std::declval<const ActorReader&>())) {
    const auto reader = rules::reader_of(state, actor);
    if (!reader) return {};
    return ask(*reader);
}

std::optional<Slot> as_slot(std::int16_t slot) {
    if (slot == rules::no_slot) return {};
    return Slot{static_cast<std::uint32_t>(slot)};
}

std::optional<StackView> view_of(const ActorReader& reader, const Stack* found) {
    if (found == nullptr) return {};
    return reader.view_of(*found);
}

/// Calls `visit(stack, its equip table)` for what is equipped or drawn, in order of id.
template <class Visit>
void for_each_in_effect(const ActorReader& reader, Visit visit) {
    for (const Stack& stack : reader.stacks()) {
        if (stack->drawn == 0 && !reader.equipped(stack.row)) continue;
        if (const EquipSpec* const equip = reader.item_of(stack).equip) visit(stack, *equip);
    }
}

GroundView ground_view(StackId id, const rules::GroundRow& row) { return {id, row.item, row.count, row.position}; }

}  // namespace

std::vector<ActorId> World::actors() const {
    std::vector<ActorId> all;
    all.reserve(actor_count());
    gate_->state.actors.for_each([&](ActorId id, const rules::ActorRow& /*row*/) { all.push_back(id); });
    return all;
}

std::uint32_t World::actor_count() const { return static_cast<std::uint32_t>(gate_->state.actors.size()); }

ActorId World::next_actor() const { return {gate_->state.counters->actors + 1}; }

std::optional<ActorView> World::actor(ActorId actor) const {
    const rules::ActorRow* const row = gate_->state.actors.find(actor);
    if (row == nullptr) return {};
    ActorView view{actor,
                   row->kind,
                   row->player,
                   row->entity,
                   row->position,
                   row->belt,
                   row->config,
                   row->style,
                   row->driver,
                   {},
                   {},
                   row->step_ends,
                   row->replacement != rules::Wait::none,
                   row->equipment_blocked,
                   row->belt_blocked};
    if (row->busy_until != Frame{}) view.busy_until = row->busy_until;
    if (row->reach != rules::Reach::none) {
        const ActorReader reader(gate_->state, actor, *row);
        view.step = rules::step_for(reader, reader[row->step_stack]);
    }
    return view;
}

std::string World::name(ActorId actor) const {
    const rules::NameRow* const row = gate_->state.names.find(actor);
    return row != nullptr ? rules::name_in(bytes_of(*row)) : std::string();
}

ActorId World::actor_named(std::string_view name) const { return rules::actor_named(gate_->state, name); }

bool World::has_tag(ActorId actor, std::string_view tag) const {
    return about(gate_->state, actor, [&](const ActorReader& reader) { return reader.has_tag(id_of<TagId>(tag)); });
}

bool World::settled() const {
    const rules::State& state = gate_->state;
    bool running = false;
    state.due.for_each([&](Frame /*frame*/, auto entries) {
        for (auto entry = entries.begin(); !running && entry != entries.end(); ++entry) {
            const rules::ActorRow* const row = state.actors.find((*entry)->actor);
            running = row != nullptr && (row->step_ends != Frame{} || row->busy_until != Frame{});
        }
    });
    return !running;
}

std::vector<ContainerId> World::containers(ActorId actor) const {
    return about(gate_->state, actor, [](const ActorReader& reader) {
        std::vector<ContainerId> all;
        for (const rules::Container* container : reader.kind().containers) all.push_back(container->id);
        return all;
    });
}

std::uint32_t World::stack_count(ActorId actor) const {
    return static_cast<std::uint32_t>(gate_->state.stacks.of(actor).size());
}

std::vector<StackView> World::stacks(ActorId actor) const {
    return about(gate_->state, actor, [](const ActorReader& reader) {
        std::vector<std::pair<std::uint32_t, StackId>> ordered;
        reader.list_in_stack_order(ordered);
        std::vector<StackView> all;
        all.reserve(ordered.size());
        for (const auto& [order, id] : ordered) all.push_back(*view_of(reader, reader.find(id)));
        return all;
    });
}

std::vector<Trait> World::traits(StackId stack) const {
    std::vector<Trait> all;
    for (const auto& trait : gate_->state.traits.of(stack)) all.push_back({trait.key(), trait->value});
    return all;
}

std::optional<Fixed> World::trait(StackId stack, TraitId trait) const {
    const rules::TraitRow* const row = gate_->state.traits.find(stack, trait);
    return row != nullptr ? std::optional(row->value) : std::nullopt;
}

std::uint64_t World::count(ActorId actor, ItemId item) const {
    return about(gate_->state, actor, [&](const ActorReader& reader) { return reader.total(item); });
}

ContainerId World::route(ActorId actor, ItemId item, std::uint32_t count) const {
    return preview(Give{actor, item, count}).outcome.container;
}

std::optional<std::uint32_t> World::active_slot(ActorId actor, ContainerId hotbar) const {
    return about(gate_->state, actor, [&](const ActorReader& reader) {
        const auto index = reader.container_index(hotbar);
        const auto slot = as_slot(index ? reader.active_slot(*index) : rules::no_slot);
        return slot ? std::optional(slot->value) : std::nullopt;
    });
}

std::optional<StackView> World::in_place(ActorId actor, std::string_view place) const {
    return about(gate_->state, actor, [&](const ActorReader& reader) {
        const auto& places = gate_->state.catalogue.places;
        const auto bit = places.find(fold_case(place));
        return view_of(reader, bit != places.end() ? reader.in_places(bit->second) : nullptr);
    });
}

std::vector<Grant> World::abilities(ActorId actor) const {
    return about(gate_->state, actor, [](const ActorReader& reader) {
        std::vector<Grant> all;
        const auto grant = [&](const EquipSpec& equip, StackId source, ItemId item) {
            for (const std::string& ability : equip.abilities) all.push_back({ability, source, item});
        };
        for_each_in_effect(reader,
                           [&](const Stack& stack, const EquipSpec& equip) { grant(equip, stack.key(), stack->item); });
        const rules::Item* const fallback = reader.kind().default_item;
        if (!reader.row().driver && fallback != nullptr && fallback->equip != nullptr)
            grant(*fallback->equip, {}, fallback->id);
        return all;
    });
}

Fixed World::stat(ActorId actor, std::string_view stat) const {
    return about(gate_->state, actor,
                 [&](const ActorReader& reader) { return total_stat(reader, id_of<StatId>(stat)); });
}

Fixed World::base_stat(ActorId actor, std::string_view stat) const {
    return about(gate_->state, actor,
                 [&](const ActorReader& reader) { return rules::base_stat(reader, id_of<StatId>(stat)); });
}

bool World::meets_requirements(ActorId actor, ItemId item) const {
    const rules::Item* const known = gate_->state.catalogue.items.find(item);
    return about(gate_->state, actor, [&](const ActorReader& reader) {
        return known != nullptr && rules::meets_requirements(reader, *known);
    });
}

std::optional<StackView> World::blocker(ActorId actor, const Address& slot, const Within& within) const {
    return about(gate_->state, actor, [&](const ActorReader& reader) {
        const auto index = reader.resolve(slot.container, within);
        const auto at = index ? reader.location_of(*index, slot) : std::nullopt;
        return view_of(reader, at ? blocker_of(reader, *at) : nullptr);
    });
}

std::uint32_t World::cooldown_left(ActorId actor, ItemId item) const {
    const rules::Item* const known = gate_->state.catalogue.items.find(item);
    return about(gate_->state, actor, [&](const ActorReader& reader) {
        return known != nullptr ? rules::cooldown_left(reader, *known) : 0;
    });
}

std::vector<Shown> World::shown(ActorId actor) const {
    return about(gate_->state, actor, [](const ActorReader& reader) {
        std::vector<Shown> all;
        for_each_in_effect(reader, [&](const Stack& stack, const EquipSpec& equip) {
            const bool inactive =
                reader.container(stack->container).spec->hotbar && reader.active_slot(stack->container) != stack->x;
            if (equip.show_only_when_active && inactive) return;
            for (const Attachment& attachment : equip.attach) all.push_back({&attachment, stack.key()});
        });
        return all;
    });
}

Bytes World::save_actor(ActorId actor) const {
    return about(gate_->state, actor, [](const ActorReader& reader) { return rules::save_of(reader).to_bytes(); });
}

std::vector<SlotView> World::belt(ActorId actor) const {
    return about(gate_->state, actor, [](const ActorReader& reader) {
        std::vector<SlotView> slots;
        slots.reserve(reader.filters().size());
        for (const rules::BeltFilter& filter : reader.filters()) slots.push_back({filter.text});
        for (const auto& kept : reader.state().gear.kept_slots.of(reader.id())) slots[kept.key()].kept_for = kept->item;
        for (const Stack& stack : reader.stacks()) {
            if (!stack->on_belt()) continue;
            SlotView& slot = slots[static_cast<std::size_t>(stack->slot)];
            slot.stack = view_of(reader, &stack);
            slot.lit = reader.lit(stack.row);
        }
        return slots;
    });
}

std::optional<Slot> World::driver_slot(ActorId actor) const {
    return about(gate_->state, actor, [](const ActorReader& reader) { return as_slot(reader.driver_slot()); });
}

std::uint32_t World::belt_copies(ActorId actor, ItemId item) const {
    return about(gate_->state, actor, [&](const ActorReader& reader) { return reader.belt_copies(item); });
}

std::uint32_t World::belt_limit(ActorId actor, ItemId item) const {
    const rules::Item* const known = gate_->state.catalogue.items.find(item);
    return about(gate_->state, actor,
                 [&](const ActorReader& reader) { return known != nullptr ? reader.belt_limit(*known) : 0; });
}

std::vector<std::string_view> World::belt_assets(ActorId actor) const {
    return about(gate_->state, actor, [](const ActorReader& reader) {
        std::set<std::string_view> assets;
        for (const Stack& stack : reader.stacks()) {
            const EquipSpec* const equip = stack->on_belt() ? reader.item_of(stack).equip : nullptr;
            if (equip == nullptr) continue;
            for (const Attachment& attachment : equip->attach) assets.insert(attachment.asset);
        }
        return std::vector(assets.begin(), assets.end());
    });
}

std::vector<GroundView> World::ground() const {
    std::vector<GroundView> all;
    gate_->state.ground.for_each([&](StackId id, const rules::GroundRow& row) { all.push_back(ground_view(id, row)); });
    return all;
}

std::vector<GroundView> World::ground_near(Vec2 position, Fixed radius) const {
    std::vector<GroundView> all;
    for (const StackId id : rules::ground_within(gate_->state, position, radius))
        all.push_back(ground_view(id, gate_->state.ground[id]));
    return all;
}

std::uint64_t World::ground_count(ItemId item) const {
    const rules::SupplyRow* const supply = gate_->state.supply.find(item);
    return supply != nullptr ? supply->on_ground : 0;
}

std::vector<SpawnerView> World::spawners() const {
    std::vector<SpawnerView> all;
    gate_->state.spawners.for_each([&](SpawnerId id, const rules::SpawnerRow& row) {
        const rules::SpawnerKind& kind = gate_->state.catalogue.spawners[row.kind];
        all.push_back(
            {id, kind.id, kind.item->id, row.position, {static_cast<std::uint32_t>(row.ready_at)}, &kind.spec->assets});
    });
    return all;
}

}  // namespace lockstow
