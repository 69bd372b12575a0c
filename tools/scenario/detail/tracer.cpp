#include <lockstow/scenario/detail/queries.hpp>
#include <lockstow/scenario/detail/tracer.hpp>
#include <lockstow/sim/rules/detail/text/command_fields.hpp>
#include <lockstow/sim/rules/text/command_text.hpp>

#include <fmt/format.h>

namespace lockstow::scenario {
namespace {

/// Whether a field of one of `actor`'s commands names this stack, or something in it.
bool names_stack(const World& world, ActorId actor, const text::FieldPointer& field, StackId wanted) {
    const auto is_wanted = [&](const StackRef& reference) {
        const StackName name = plain_name(reference);
        if (const auto* by_id = std::get_if<StackById>(&name)) return by_id->id == wanted;
        const std::optional<StackView> stack = world.stack(actor, reference);
        return stack && stack->id == wanted;
    };
    if (const auto* id = std::get_if<StackId*>(&field)) return **id == wanted;
    if (const auto* slot = std::get_if<Slot*>(&field)) return is_wanted(**slot);
    if (const StackRef* stack = text::stack_in(field); stack != nullptr && is_wanted(*stack)) return true;
    const Within* const within = text::within_in(field);
    return within != nullptr && !within->in.empty() && is_wanted(holder_in(*within));
}

}  // namespace

std::string TracedStep::print() const {
    std::string out = fmt::format("frame {}: {}{}{}\n", frame.value, command, outcome.empty() ? "" : " -> ", outcome);
    for (const std::string& part : parts) out += "  | " + part + '\n';
    for (const std::string& event : events) out += "    " + event + '\n';
    for (const std::string& reason : reasons) out += "    why: " + reason + '\n';
    return out;
}

Result<ActorId> Tracer::named_actor(Stepper& stepper) const {
    text::Tokens in(text::is_digits(filter_.actor) ? "actor" + filter_.actor : filter_.actor);
    const ActorId actor = stepper.words().read_actor(in);
    if (const Status read = in.finish(); !read) return read.error();
    return actor;
}

Status Tracer::check_actor(Stepper& stepper) const {
    if (filter_.actor.empty()) return {};
    const Result<ActorId> actor = named_actor(stepper);
    if (!actor) return actor.error();
    if (*actor >= stepper.world().next_actor())
        return Error{"there is no actor " + text::mention(filter_.actor), ErrorCode::bad_argument};
    return {};
}

void Tracer::find_actor(Stepper& stepper) {
    if (filter_.actor.empty()) return;
    if (const Result<ActorId> actor = named_actor(stepper)) actor_ = *actor;
}

void Tracer::began(Stepper& stepper) {
    stepper.world().explain(true);
    find_actor(stepper);
    if (!filter_.stack) return;
    for (const ActorId actor : stepper.world().actors()) {
        if (const std::optional<StackView> stack = stepper.world().stack(actor, StackById{filter_.stack})) {
            stack_holder_ = actor;
            stack_item_ = stack->item;
        }
    }
}

void Tracer::before(Stepper& stepper, const LoggedCommand& step) {
    names_actor_ = names_stack_ = false;
    narrator_.before(stepper, step);
    if (step.transaction) names_actor_ = is_followed(step.transaction->actor);
    if (step.command) note_names(stepper.world(), *step.command);
}

void Tracer::before_part(Stepper& stepper, const LoggedCommand& part) {
    narrator_.before_part(stepper, part);
    note_names(stepper.world(), *part.command);
}

void Tracer::after_part(Stepper& /*stepper*/, const LoggedCommand& /*part*/, const Outcome& outcome) {
    narrator_.after_part(outcome);
}

void Tracer::note_names(const World& world, Command command) {
    for (const ActorId actor : actors_of(command)) names_actor_ |= is_followed(actor);
    if (!filter_.stack) return;
    const text::CommandFields fields(command);
    for (const text::CommandFields::Field& field : fields.all())
        names_stack_ |= names_stack(world, actor_of(command), field.pointer, filter_.stack);
}

bool Tracer::concerns(const Explanation& reason) const {
    // A slot that is not refilled is named by the stack that ran out, and it is the spare that people ask about.
    const bool passed_over =
        reason.omission == Omission::not_refilled && reason.actor == stack_holder_ && reason.item == stack_item_;
    return reason.stack == filter_.stack || passed_over;
}

void Tracer::after(Stepper& stepper, const LoggedCommand& step, const Outcome& outcome) {
    const World& world = stepper.world();
    if (outcome.actor) find_actor(stepper);
    bool has_stack = !filter_.stack || names_stack_;
    TracedStep traced{world.frame()};
    for (const Event event : world.latest_events()) {
        if (filter_.stack && event.stack == filter_.stack) {
            has_stack = true;
            stack_item_ = event.item;
            if (event.kind == EventKind::stack_added) stack_holder_ = event.actor;
        }
        if (names_actor_ || is_followed(event.actor)) {
            traced.events.push_back(text::record_of(stepper.words(), event).print());
        }
    }
    for (const Explanation& reason : world.explanations()) {
        has_stack = has_stack || concerns(reason);
        if (names_actor_ || is_followed(reason.actor))
            traced.reasons.push_back(print_explanation(stepper.words(), reason));
    }
    if (!has_stack || (!names_actor_ && traced.events.empty() && traced.reasons.empty())) return;
    traced.command = narrator_.line();
    traced.parts = narrator_.parts(step);
    if (!step.is_timers()) traced.outcome = describe_outcome(outcome);
    report_(traced);
}

}  // namespace lockstow::scenario
