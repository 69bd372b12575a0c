#include <lockstow/sim/rules/detail/belt/belt.hpp>
#include <lockstow/sim/rules/detail/equipment/equipment.hpp>
#include <lockstow/sim/rules/detail/equipment/gear_state.hpp>
#include <lockstow/sim/rules/detail/equipment/stats.hpp>

namespace lockstow::rules {

void forget_gear(ActorEditor& editor) {
    cancel_reach(editor);
    erase_gear(editor.change.state, editor.id());
}

void erase_gear(State& state, ActorId actor) {
    state.gear.base_stats.erase_all(actor);
    state.gear.cooldowns.erase_all(actor);
    state.gear.kept_slots.erase_all(actor);
    state.gear.driver_history.erase(actor);
}

void save_gear(const State& state, ActorId actor, ActorSave& save) {
    const GearTables& gear = state.gear;
    for (const auto& stat : gear.base_stats.of(actor)) save.stats.push_back({stat.key(), stat->value});
    for (const auto& slot : gear.kept_slots.of(actor)) save.kept_slots.push_back({Slot{slot.key()}, slot->item});
}

void load_base_stats(ActorEditor& editor, const ActorSave& save) {
    const auto& table = editor.state().gear.base_stats;
    const auto in_save = [&](StatId id) {
        return std::any_of(save.stats.begin(), save.stats.end(), [&](const SavedStat& one) { return one.id == id; });
    };
    for (std::size_t index = table.of(editor.id()).size(); index-- > 0;) {
        if (const StatId id = table.of(editor.id())[index].key(); !in_save(id)) set_base_stat(editor, id, {});
    }
    for (const SavedStat& stat : save.stats) set_base_stat(editor, stat.id, stat.value);
}

const char* gear_fault(const ActorReader& reader) {
    const GearTables& gear = reader.state().gear;
    if (gear.base_stats.of(reader.id()).size() > limits::base_stats_per_actor) return "it has too many base stats";
    for (const auto& cooldown : gear.cooldowns.of(reader.id())) {
        if (cooldown->ready_at.value > std::uint64_t{reader.state().store.frame().value} + limits::frames)
            return "a cooldown lasts too long";
    }
    for (const auto& slot : gear.kept_slots.of(reader.id())) {
        if (!may_keep_slot(reader, slot.key(), slot->item)) return "a belt slot is kept that cannot be";
    }
    if (!reader.state().catalogue.uses.also) return nullptr;
    const Stack* const blocked = reader.any_stack(
        [&](const Stack& stack) { return stack->x >= 0 && blocker_of(reader, stack->location()) != nullptr; });
    return blocked != nullptr ? "a stack is on a blocked slot" : nullptr;
}

bool gear_rows_have_actors(const State& state) {
    bool all = true;
    const auto check = [&](ActorId actor, const auto& /*rows*/) { all = all && state.actors.find(actor) != nullptr; };
    state.gear.for_each_hashed_table([&](const auto& table, std::uint64_t /*most_rows*/) { table.for_each(check); },
                                     state.catalogue, 0);
    return all;
}

}  // namespace lockstow::rules
