#include <lockstow/cli/detail/rules/actor_walk.hpp>
#include <lockstow/cli/main.hpp>
#include <lockstow/sim/rules/text/command_text.hpp>

namespace lockstow::cli::report {

Result<std::unique_ptr<Painter>> ActorWalk::open(const PainterSetup& setup) {
    const Call& call = setup.call;
    const auto content = call.has("--content") ? std::optional(call.text("--content")) : std::nullopt;
    auto track = rules::CommandTrack::open(setup.replay, call.program().engine, setup.from, content);
    if (track) return std::make_unique<ActorWalk>(std::move(*track), setup.recorded, setup.out);
    if (content) return track.error();
    if (setup.replay.header().game.id == RulesGame::id) setup.remark = "No actors are drawn: " + track.error().message;
    return nullptr;
}

ActorWalk::ActorWalk(rules::CommandTrack track, const StateImage* recorded, Timeline& out)
    : track_(std::move(track)), out_(out), tables_(track_.stepper().world().content(), out) {
    track_.stepper().watch(*this);
    write_actors(recorded);
}

Status ActorWalk::play(const RecordedFrame& frame, std::optional<ByteSpan> commands, const StateImage* recorded) {
    Status played = commands ? track_.play_next(frame, *commands)
                             : track_.play(frame.frame + 1, rules::CommandTrack::Resync::follow);
    if (played) write_actors(recorded);
    return played;
}

void ActorWalk::began(scenario::Stepper& stepper) {
    stepper.world().explain(true);
    for (const auto& actors : {tables_.actors(), stepper.world().actors()}) {
        for (const ActorId actor : actors) touched_[actor].all = true;
    }
}

void ActorWalk::before(scenario::Stepper& stepper, const LoggedCommand& step) {
    if (!step.is_timers()) narrator_.before(stepper, step);
}

void ActorWalk::before_part(scenario::Stepper& stepper, const LoggedCommand& part) {
    narrator_.before_part(stepper, part);
}

void ActorWalk::after_part(scenario::Stepper& /*stepper*/, const LoggedCommand& /*part*/, const Outcome& outcome) {
    narrator_.after_part(outcome);
}

void ActorWalk::after(scenario::Stepper& stepper, const LoggedCommand& step, const Outcome& outcome) {
    const Events<Event> events = stepper.world().latest_events();
    if (!step.is_timers()) {
        ActorId actor = step.transaction && step.transaction->actor ? step.transaction->actor : outcome.actor;
        for (const LoggedCommand& part : scenario::commands_in(step)) {
            const auto named = actors_of(*part.command);
            for (const ActorId each : named) touched_.try_emplace(each);
            if (!actor) actor = named[0];
        }
        const std::string parts = text::join(narrator_.parts(step), "; ");
        out_.add_line(outcome ? LineKind::command : LineKind::refusal, actor.value,
                      narrator_.line() + (parts.empty() ? "" : " { " + parts + " }") + " -> " + print_outcome(outcome));
    } else if (events.begin() != events.end() || !stepper.world().explanations().empty()) {
        out_.add_line(LineKind::timers, 0, "timers");
    }
    for (const Event event : events) {
        note_changes(event);
        text::Record record = text::record_of(stepper.words(), event);
        std::erase_if(record.fields, [](const auto& field) { return field.first == "player"; });
        out_.add_line(LineKind::event, event.actor.value, record.print());
    }
    for (const Explanation& reason : stepper.world().explanations()) {
        out_.add_line(LineKind::reason, reason.actor.value, text::print_explanation(stepper.words(), reason));
    }
}

void ActorWalk::note_changes(const Event& event) {
    if (!event.actor) return;
    ActorTables::Parts& parts = touched_[event.actor];
    const EventTopic topic = traits_of(event.kind).topic;
    if (event.kind == EventKind::spawned || event.kind == EventKind::loaded) parts.all = true;
    if (event.stack && (parts.stacks.empty() || parts.stacks.back() != event.stack))
        parts.stacks.push_back(event.stack);
    if (topic == EventTopic::equipment || topic == EventTopic::belt) parts.gear = true;
    if (event.other()) parts.dealings = touched_[event.other()].dealings = true;
}

void ActorWalk::write_actors(const StateImage* recorded) {
    scenario::Stepper& stepper = track_.stepper();
    const auto hashes = [&] { return std::pair(track_.recorded_hash(), stepper.world().hash()); };
    if (hashes().first == hashes().second) {
        faithful_ = true;
    } else if (hashes() != loaded_hashes_) {
        faithful_ = recorded != nullptr && stepper.load(recorded->to_snapshot());
        if (recorded != nullptr) loaded_hashes_ = hashes();
    }
    for (const auto& [actor, parts] : touched_) tables_.write(stepper.words(), actor, parts);
    touched_.clear();
}

}  // namespace lockstow::cli::report
