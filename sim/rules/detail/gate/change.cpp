#include <lockstow/sim/rules/detail/belt/belt.hpp>
#include <lockstow/sim/rules/detail/equipment/equipment.hpp>
#include <lockstow/sim/rules/detail/inventory/incoming_items.hpp>
#include <lockstow/sim/rules/detail/trade/trade.hpp>

namespace lockstow::rules {

namespace {

/// Upkeep may draw or stow a holder, and so change what is carried, which needs upkeep again.
LOCKSTOW_NOINLINE Refusal upkeep_with_holders(ActorEditor& editor) {
    for (std::uint32_t round = 0;; ++round) {
        const Refusal refusal = upkeep(editor);
        if (refusal != Refusal::none || !editor.settle_contents()) return refusal;
        if (round < limits::depth) continue;
        // Some content could go round in a circle, so from here on stacks only leave the belt and the hand.
        editor.edits.arrivals.clear();
        editor.edits.emptied_slots.clear();
        cancel_replacement(editor);
    }
}

}  // namespace

bool State::within_limits() const {
    const WorldLimits& most = settings->limits;
    const CountersRow& made = *counters;
    return actors.size() + controllers.size() <= most.actors &&
           stacks.size() + ground.size() + ground_contents.size() <= most.stacks &&
           openings.size() <= std::uint64_t{most.actors} * limits::mean_openings &&
           traits.size() + gear.base_stats.size() <= most.traits && tags.size() <= most.tag_parts &&
           spawners.size() <= most.spawners && trade.within(most.actors, most.stacks) &&
           std::max({made.actors, made.stacks, made.spawners, made.drops}) <= CountersRow::highest;
}

LOCKSTOW_INLINE ActorEditor* Change::add_editor(std::size_t index, ActorId actor) {
    const ActorRow* const row = state.actors.find(actor);
    if (row == nullptr) return nullptr;
    LOCKSTOW_ASSERT(index < editors_.size());
    editors_in_use_ = index + 1;
    return &editors_[index].emplace(*this, edit_logs_[index], actor, *row);
}

LOCKSTOW_FLATTEN ActorEditor* Change::first_editor(ActorId actor) { return add_editor(0, actor); }

ActorEditor* Change::editor(ActorId actor) {
    for (std::size_t index = 0; index < editors_in_use_; ++index) {
        if (editors_[index]->id() == actor) return &*editors_[index];
    }
    return add_editor(editors_in_use_, actor);
}

LOCKSTOW_INLINE Refusal Change::finish(ActorEditor& editor) {
    if (editor.check_totals && any_arrival_over_total(editor)) return Refusal::over_total;
    const bool may_hold = state.catalogue.uses.holders;
    if (!editor.leaving) {
        const Refusal refusal = may_hold ? upkeep_with_holders(editor) : upkeep(editor);
        if (refusal != Refusal::none) return refusal;
    }
    if (editor.beat_the_clock) return Refusal::in_hand;
    if (editor.stacks().size() > limits::stacks_per_actor) return Refusal::over_limit;
    editor.report();
    if (may_hold && !editor.forget_lost_containers()) return Refusal::over_limit;
    if (editor.leaving) state.actors.erase(editor.id());
    return Refusal::none;
}

Refusal Change::finish() {
    if (const Refusal refusal = editors_in_use_ != 0 ? finish(actor()) : Refusal::none; refusal != Refusal::none)
        return refusal;
    for (std::size_t index = 1; index < editors_in_use_; ++index) {
        if (const Refusal refusal = finish(*editors_[index]); refusal != Refusal::none) return refusal;
    }
    if (state.trade.offers.size() != 0) review_trades(*this, std::span(editors_).first(editors_in_use_));
    if (grew && !state.within_limits()) return Refusal::over_limit;

    events.emit(state.store);
    return Refusal::none;
}

Frame Change::deadline(std::uint32_t frames) const {
    const Frame now = state.store.frame();
    return now + std::min(frames, Frame{UINT32_MAX} - now);
}

template <class Ask>
bool Change::answer(std::uint32_t question, bool usual, Ask ask) {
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
    return answer(questions++, true, [&] { return predicates->accepts(editor.id(), container.id, item.id); });
}

bool Change::allows(const ActorEditor& editor, HandAction action, const Stack& stack) {
    return answer(questions++, true, [&] { return predicates->allows(editor.id(), action, stack.key(), stack->item); });
}

bool Change::in_range(const ActorEditor& editor, Vec2 to, ActorId other) {
    const Predicates::Range range = editor.range_to(to, other);
    return answer(questions++, range.within_pickup_range, [&] { return predicates->in_range(range); });
}

bool Change::in_range(ActorEditor& other) {
    if (&other == &actor()) return true;
    if (!other.in_range) other.in_range = in_range(actor(), other.row().position, other.id());
    return other.in_range.value_or(false);
}

LOCKSTOW_NOINLINE bool Change::permits(const ActorEditor& owner, ItemAction action, const Stack& stack) {
    return permits(owner.id(), action, owner.view_of(stack));
}

LOCKSTOW_NOINLINE bool Change::permits(ActorId owner, ItemAction action, const StackView& stack) {
    return answer(Answers::first_permission + permissions++, true, [&] {
        Scratch<Trait> traits(arena);
        for (const auto& trait : state.traits.of(stack.id)) traits.push_back({trait.key(), trait->value});
        return predicates->permits({actor().id(), action, owner, stack, traits});
    });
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
