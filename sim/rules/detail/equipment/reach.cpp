#include <lockstow/sim/rules/detail/belt/belt.hpp>
#include <lockstow/sim/rules/detail/equipment/equipment.hpp>

namespace lockstow::rules {

namespace {

void end_reach(Holder& holder) {
    ActorRow& row = holder.edit();
    row.reach = Reach::none;
    row.reach_target = row.step_stack = {};
    row.step_ends = {};
    row.reach_alt_places = false;
}

/// The stack that a draw must stow next, passing over those that hold only the places in `cleared`.
const Stack* next_in_the_way(const Holdings& holdings, const Grip& grip, std::uint64_t cleared = 0) {
    for (const std::uint64_t place : grip.in_order) {
        if (const Stack* const stack = (place & cleared) == 0 ? holdings.in_places(place) : nullptr) return stack;
    }
    return nullptr;
}

/// Calls `visit` with the stack of each step of a reach that has yet to begin.
template <class Visit>
void for_each_step(const Holdings& holdings, const Stack& target, bool alt_places, Visit visit) {
    const Grip& grip = holdings.item_of(target).grip(alt_places);
    for (std::uint64_t cleared = holdings.places_of(target); target->drawn == 0;) {
        const Stack* const stack = next_in_the_way(holdings, grip, cleared);
        if (stack == nullptr) break;
        cleared |= holdings.places_of(*stack);
        visit(*stack);
    }
    visit(target);
}

void finish_step(Holder& holder, const Stack& stack) {
    const ActorRow reach = holder.row();
    if (stack.key() != reach.reach_target) return put_away(holder, stack, &holder.item_of(holder[reach.reach_target]));
    end_reach(holder);
    if (reach.reach == Reach::stow) return put_away(holder, stack, nullptr);
    arrive(holder, stack, reach.reach_alt_places, reach.reach == Reach::draw_to_drive);
}

/// Runs steps until one takes time or the reach is over.
void run_steps(Holder& holder) {
    while (holder.row().reach != Reach::none) {
        const Stack& target = holder[holder.row().reach_target];
        const Stack* const in_the_way =
            holder.row().reach == Reach::stow
                ? nullptr
                : next_in_the_way(holder, holder.item_of(target).grip(holder.row().reach_alt_places));
        const Stack& stack = in_the_way != nullptr ? *in_the_way : target;
        const ReachStep step = step_for(holder, stack);
        holder.raise(step.action == HandAction::draw ? EventKind::draw_began : EventKind::stow_began, stack).amount =
            step.frames;
        if (step.frames == 0) {
            finish_step(holder, stack);
            continue;
        }
        ActorRow& row = holder.edit();
        row.step_stack = stack.key();
        row.step_ends = holder.change.deadline(step.frames);
        return holder.change.state.schedule(holder.id(), row.step_ends);
    }
}

void raise_cancelled(Holder& holder) {
    const StackId id = holder.row().step_stack;
    const Stack* const stack = holder.find(id);
    (stack != nullptr ? holder.raise(EventKind::reach_cancelled, *stack) : holder.raise(EventKind::reach_cancelled))
        .stack = id;
}

}  // namespace

ReachStep step_for(const Holdings& holdings, const Stack& stack) {
    const EquipSpec& equip = *holdings.item_of(stack).equip;
    if (stack->drawn != 0) return {HandAction::stow, stack.key(), stack->item, equip.stow_frames};
    return {HandAction::draw, stack.key(), stack->item, equip.draw_frames};
}

bool begin_reach(Holder& holder, const Stack& target, Reach reach, bool alt_places) {
    Change& change = holder.change;
    Preview* const preview = change.preview != nullptr && change.preview->reach_size == 0 ? change.preview : nullptr;
    if (preview != nullptr || change.predicates != nullptr || change.recorded != nullptr) {
        bool allowed = true;
        for_each_step(holder, target, alt_places, [&](const Stack& stack) {
            const ReachStep step = step_for(holder, stack);
            allowed = allowed && change.allows(holder, step.action, stack);
            if (preview != nullptr) preview->reach[preview->reach_size++] = step;
        });
        if (!allowed && preview != nullptr) preview->reach_size = 0;
        if (!allowed) return false;
    }
    set_wait(holder, target, Wait::none);
    ActorRow& row = holder.edit();
    row.reach = reach;
    row.reach_target = target.key();
    row.reach_alt_places = alt_places;
    run_steps(holder);
    return true;
}

void cancel_reach(Holder& holder) {
    if (holder.row().reach == Reach::none) return;
    raise_cancelled(holder);
    end_reach(holder);
}

void skip_lost_step(Holder& holder) {
    const ActorRow& row = holder.row();
    if (row.step_stack == row.reach_target) return;
    if (const Stack* const stack = holder.find(row.step_stack); stack != nullptr && (*stack)->drawn != 0) return;
    raise_cancelled(holder);
    run_steps(holder);
}

void step_ends(Holder& holder) {
    finish_step(holder, holder[holder.row().step_stack]);
    run_steps(holder);
}

void move_ends(Holder& holder) {
    holder.edit().busy_until = {};
    forget_vetoes(holder);
}

Outcome run(Holder& holder, const Busy& command) {
    if (command.frames > limits::frames) return Refusal::over_limit;
    if (command.frames == 0) {
        move_ends(holder);
        return {};
    }
    holder.edit().busy_until = holder.change.deadline(command.frames);
    holder.change.state.schedule(holder.id(), holder.row().busy_until);
    return {};
}

Outcome run(Holder& holder, const Interrupt& /*command*/) {
    cancel_reach(holder);
    if (holder.row().busy_until != Frame{}) move_ends(holder);
    return {};
}

Outcome run(Holder& holder, const Freeze& command) {
    if (command.frames > limits::frames) return Refusal::over_limit;
    for (Frame ActorRow::*const deadline : {&ActorRow::step_ends, &ActorRow::busy_until}) {
        const Frame old = holder.row().*deadline;
        if (old == Frame{} || command.frames == 0) continue;
        holder.edit().*deadline = old + std::min(command.frames, Frame{UINT32_MAX} - old);
        holder.change.state.schedule(holder.id(), holder.row().*deadline);
    }
    return {};
}

}  // namespace lockstow::rules
