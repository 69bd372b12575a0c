#include <lockstow/sim/rules/detail/belt/belt.hpp>
#include <lockstow/sim/rules/detail/equipment/equipment.hpp>

namespace lockstow::rules {

namespace {

void end_reach(ActorEditor& editor) {
    ActorRow& row = editor.edit();
    row.reach = Reach::none;
    row.reach_target = row.step_stack = {};
    row.step_ends = {};
    row.reach_alt_places = false;
}

/// The stack that a draw must stow next, passing over those that hold only the places in `cleared`.
const Stack* next_in_the_way(const ActorReader& reader, const Grip& grip, std::uint64_t cleared = 0) {
    for (const std::uint64_t place : grip.in_order) {
        if (const Stack* const stack = (place & cleared) == 0 ? reader.in_places(place) : nullptr) return stack;
    }
    return nullptr;
}

/// Calls `visit` with the stack of each step of a reach that has yet to begin.
template <class Visit>
void for_each_step(const ActorReader& reader, const Stack& target, bool alt_places, Visit visit) {
    const Grip& grip = reader.item_of(target).grip(alt_places);
    for (std::uint64_t cleared = reader.places_of(target); target->drawn == 0;) {
        const Stack* const stack = next_in_the_way(reader, grip, cleared);
        if (stack == nullptr) break;
        cleared |= reader.places_of(*stack);
        visit(*stack);
    }
    visit(target);
}

void finish_step(ActorEditor& editor, const Stack& stack) {
    const ActorRow reach = editor.row();
    if (stack.key() != reach.reach_target) return put_away(editor, stack, &editor.item_of(editor[reach.reach_target]));
    end_reach(editor);
    if (reach.reach == Reach::stow) return put_away(editor, stack, nullptr);
    arrive(editor, stack, reach.reach_alt_places, reach.reach == Reach::draw_to_drive);
}

void time_step(ActorEditor& editor, const ReachStep& step) {
    ActorRow& row = editor.edit();
    row.step_stack = step.stack;
    row.step_ends = editor.change.deadline(step.frames);
    editor.change.state.schedule(editor.id(), row.step_ends);
}

/// Runs steps until one takes time or the reach is over.
void run_steps(ActorEditor& editor) {
    while (editor.row().reach != Reach::none) {
        const Stack& target = editor[editor.row().reach_target];
        const Stack* const in_the_way =
            editor.row().reach == Reach::stow
                ? nullptr
                : next_in_the_way(editor, editor.item_of(target).grip(editor.row().reach_alt_places));
        const Stack& stack = in_the_way != nullptr ? *in_the_way : target;
        const ReachStep step = step_for(editor, stack);
        editor.raise(step.action == HandAction::draw ? EventKind::draw_began : EventKind::stow_began, stack).amount =
            step.frames;
        if (step.frames != 0) return time_step(editor, step);
        finish_step(editor, stack);
    }
}

void raise_cancelled(ActorEditor& editor) {
    const StackId id = editor.row().step_stack;
    if (const Stack* const stack = editor.find(id)) {
        editor.raise(EventKind::reach_cancelled, *stack);
        return;
    }
    Event& event = editor.raise(EventKind::reach_cancelled);
    event.stack = id;
    for (const StackBefore& before : editor.edits.stacks) {
        if (before.id == id && is_use(editor.row().reach)) event.item = before.row.item;
    }
}

LOCKSTOW_NOINLINE Refusal use_ends(ActorEditor& editor) {
    const Stack& stack = editor[editor.row().step_stack];
    end_reach(editor);
    // What the use leaves goes only where the actor's player could have put it.
    editor.change.by_player = editor.row().player != nobody;
    return finish_use(editor, stack);
}

}  // namespace

ReachStep step_for(const ActorReader& reader, const Stack& stack) {
    if (is_use(reader.row().reach))
        return {HandAction::use, stack.key(), stack->item, reader.item_of(stack).use_frames};
    const EquipSpec& equip = *reader.item_of(stack).equip;
    if (stack->drawn != 0) return {HandAction::stow, stack.key(), stack->item, equip.stow_frames};
    return {HandAction::draw, stack.key(), stack->item, equip.draw_frames};
}

bool begin_reach(ActorEditor& editor, const Stack& target, Reach reach, bool alt_places) {
    Change& change = editor.change;
    Preview* const preview = change.preview != nullptr && change.preview->reach_size == 0 ? change.preview : nullptr;
    if (preview != nullptr || change.predicates != nullptr || change.recorded != nullptr) {
        bool allowed = true;
        for_each_step(editor, target, alt_places, [&](const Stack& stack) {
            const ReachStep step = step_for(editor, stack);
            allowed = allowed && change.allows(editor, step.action, stack);
            if (preview != nullptr) preview->reach[preview->reach_size++] = step;
        });
        if (!allowed && preview != nullptr) preview->reach_size = 0;
        if (!allowed) return false;
    }
    set_wait(editor, target, Wait::none);
    ActorRow& row = editor.edit();
    row.reach = reach;
    row.reach_target = target.key();
    row.reach_alt_places = alt_places;
    run_steps(editor);
    return true;
}

LOCKSTOW_NOINLINE void begin_use(ActorEditor& editor, const Stack& stack, Reach reach) {
    ActorRow& row = editor.edit();
    row.reach = reach;
    row.reach_target = stack.key();
    const ReachStep step = step_for(editor, stack);
    if (Preview* const preview = editor.change.preview; preview != nullptr && preview->reach_size == 0)
        preview->reach[preview->reach_size++] = step;
    editor.raise(EventKind::use_began, stack).amount = step.frames;
    time_step(editor, step);
}

void cancel_reach(ActorEditor& editor) {
    if (editor.row().reach == Reach::none) return;
    raise_cancelled(editor);
    end_reach(editor);
}

void skip_lost_step(ActorEditor& editor) {
    const ActorRow& row = editor.row();
    if (is_use(row.reach) && !use_can_go_on(editor)) return cancel_reach(editor);
    if (row.step_stack == row.reach_target) return;
    if (const Stack* const stack = editor.find(row.step_stack); stack != nullptr && (*stack)->drawn != 0) return;
    raise_cancelled(editor);
    run_steps(editor);
}

Refusal step_ends(ActorEditor& editor) {
    if (is_use(editor.row().reach)) return use_ends(editor);
    finish_step(editor, editor[editor.row().step_stack]);
    run_steps(editor);
    return Refusal::none;
}

Refusal step_fails(ActorEditor& editor) {
    cancel_reach(editor);
    return Refusal::none;
}

Refusal move_ends(ActorEditor& editor) {
    editor.edit().busy_until = {};
    forget_vetoes(editor);
    return Refusal::none;
}

Outcome run(ActorEditor& editor, const Busy& command) {
    if (command.frames > limits::frames) return Refusal::over_limit;
    if (command.frames == 0) return move_ends(editor);
    editor.edit().busy_until = editor.change.deadline(command.frames);
    editor.change.state.schedule(editor.id(), editor.row().busy_until);
    return {};
}

Outcome run(ActorEditor& editor, const Interrupt& /*command*/) {
    cancel_reach(editor);
    if (editor.row().busy_until != Frame{}) move_ends(editor);
    return {};
}

Outcome run(ActorEditor& editor, const Freeze& command) {
    if (command.frames > limits::frames) return Refusal::over_limit;
    for (Frame ActorRow::*const deadline : {&ActorRow::step_ends, &ActorRow::busy_until}) {
        const Frame old = editor.row().*deadline;
        if (old == Frame{} || command.frames == 0) continue;
        editor.edit().*deadline = old + std::min(command.frames, Frame{UINT32_MAX} - old);
        editor.change.state.schedule(editor.id(), editor.row().*deadline);
    }
    return {};
}

}  // namespace lockstow::rules
