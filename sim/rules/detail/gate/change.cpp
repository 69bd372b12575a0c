#include <lockstow/sim/rules/detail/belt/belt.hpp>
#include <lockstow/sim/rules/detail/equipment/equipment.hpp>

namespace lockstow::rules {

bool State::within_limits() const {
    const WorldLimits& most = settings->limits;
    const CountersRow& made = *counters;
    return actors.size() + controllers.size() <= most.actors && stacks.size() + ground.size() <= most.stacks &&
           traits.size() <= most.traits && tags.size() <= most.tag_parts && spawners.size() <= most.spawners &&
           std::max({made.actors, made.stacks, made.spawners, made.drops}) <= CountersRow::highest;
}

LOCKSTOW_FLATTEN ActorEditor* Change::editor(ActorId actor) {
    if (editors_[0] && editors_[0]->id() == actor) return &*editors_[0];
    const ActorRow* const row = state.actors.find(actor);
    if (row == nullptr) return nullptr;
    const std::size_t index = editors_[0] ? 1 : 0;
    LOCKSTOW_ASSERT(!editors_[index]);
    return &editors_[index].emplace(*this, edit_logs_[index], actor, *row);
}

Refusal Change::finish() {
    for (std::optional<ActorEditor>& editor : editors_) {
        if (!editor) break;
        if (!editor->leaving) {
            if (const Refusal refusal = upkeep(*editor); refusal != Refusal::none) return refusal;
        }
        if (editor->stacks().size() > limits::stacks_per_actor) return Refusal::over_limit;
        editor->report();
        if (editor->leaving) state.actors.erase(editor->id());
    }
    if (grew && !state.within_limits()) return Refusal::over_limit;

    events.emit(state.store);
    return Refusal::none;
}

Frame Change::deadline(std::uint32_t frames) const {
    const Frame now = state.store.frame();
    return now + std::min(frames, Frame{UINT32_MAX} - now);
}

template <class Ask>
bool Change::answer(bool usual, Ask ask) {
    const std::uint32_t question = questions++;
    bool overruled = false;
    if (recorded != nullptr) {
        overruled =
            std::find(recorded->overruled.begin(), recorded->overruled.end(), question) != recorded->overruled.end();
    } else if (predicates != nullptr) {
        overruled = ask() != usual;
    }
    if (overruled) answers.overruled.push_back(question);
    return usual != overruled;
}

bool Change::accepts(const ActorEditor& editor, const Container& container, const Item& item) {
    return answer(true, [&] { return predicates->accepts(editor.id(), container.id, item.id); });
}

bool Change::allows(const ActorEditor& editor, HandAction action, const Stack& stack) {
    return answer(true, [&] { return predicates->allows(editor.id(), action, stack.key(), stack->item); });
}

bool Change::in_range(const ActorEditor& editor, Vec2 to, ActorId other) {
    const Vec2 from = editor.row().position;
    const bool within = distance(from, to) <= editor.kind().spec->pickup_range;
    return answer(within, [&] { return predicates->in_range({editor.id(), from, to, other, within}); });
}

Fixed Change::search_radius(const ActorEditor& editor) {
    if (recorded != nullptr) {
        answers.search_radius = recorded->search_radius;
    } else if (predicates != nullptr) {
        answers.search_radius = predicates->search_radius(editor.id());
    }
    return std::max(answers.search_radius.value_or(Fixed{}), editor.kind().spec->pickup_range);
}

}  // namespace lockstow::rules
