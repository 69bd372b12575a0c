#include <lockstow/scenario/detail/inspector.hpp>
#include <lockstow/sim/rules/text/command_text.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace lockstow::scenario {
namespace {

/// Long enough for the reaches and moves in a snapshot to end.
constexpr std::uint32_t twin_frames = 32;

}  // namespace

ActorMirror& Inspector::mirror(ActorId actor) {
    if (actor.value >= mirrors_.size()) mirrors_.resize(std::size_t{actor.value} + 1);
    return mirrors_[actor.value];
}

void Inspector::report(Violation::Kind kind, const std::string& text) {
    if (!violation_) violation_ = Violation{kind, frame_, text};
}

void Inspector::began(Stepper& stepper) {
    const World& world = stepper.world();
    frame_ = world.frame();
    twin_frames_left_ = 0;
    ledger_.begin(world);
    mirrors_.clear();
    for (const ActorId actor : world.actors()) mirror(actor).take(world, actor);
}

void Inspector::before(Stepper& stepper, const LoggedCommand& step) {
    if (violation_) return;
    World& world = stepper.world();
    frame_ = world.frame();
    previewed_.reset();
    if (step.is_timers()) return;
    hash_before_ = world.hash();
    if (step.command) ledger_.open(world, *step.command);
    if (step.transaction) ledger_before_ = ledger_;
    previewed_ = preview_step(world, step);
    if (world.hash() != hash_before_) report(Violation::Kind::preview, "a preview changed the hash");
}

void Inspector::before_part(Stepper& stepper, const LoggedCommand& part) {
    if (!violation_) ledger_.open(stepper.world(), *part.command);
}

void Inspector::after_part(Stepper& stepper, const LoggedCommand& part, const Outcome& outcome) {
    if (!violation_ && outcome) check_change(stepper, part, outcome);
}

void Inspector::after(Stepper& stepper, const LoggedCommand& step, const Outcome& outcome) {
    if (violation_) return;
    if (previewed_ && *previewed_ != outcome) {
        report(Violation::Kind::preview, fmt::format("the preview ({}) and the outcome ({}) differ",
                                                     print_outcome(*previewed_), print_outcome(outcome)));
    }
    frame_is_busy_ = frame_is_busy_ || !step.is_timers();
    if (!outcome) {
        check_refusal(stepper);
    } else if (!step.transaction) {
        check_change(stepper, step, outcome);
    }
    ledger_before_.reset();
    mirrors_before_.clear();
}

void Inspector::check_change(Stepper& stepper, const LoggedCommand& step, const Outcome& outcome) {
    const World& world = stepper.world();
    events_.clear();
    for (const Event event : world.latest_events()) events_.push_back(event);
    frame_is_busy_ = frame_is_busy_ || !events_.empty();

    touched_.clear();
    const auto touch = [&](ActorId actor) {
        if (!actor || actor >= world.next_actor()) return;
        if (std::find(touched_.begin(), touched_.end(), actor) == touched_.end()) touched_.push_back(actor);
        if (ledger_before_) mirrors_before_.try_emplace(actor, mirror(actor));
    };
    if (step.command) {
        for (const ActorId actor : actors_of(*step.command)) touch(actor);
        ledger_.declare(world, *step.command, outcome);
    }
    // What changes without its events is left for the check of the whole world to find.
    Depth depth = events_.empty() ? Depth::state : Depth::events;
    for (const Event& event : events_) {
        if (traits_of(event.kind).topic == EventTopic::equipment) depth = Depth::grants;
        touch(event.actor);
        if (!ledger_.observe(world, step, event))
            report(Violation::Kind::events, "impossible event: " + print_event(world, event));
    }
    for (const ActorId actor : touched_) check_actor(stepper, actor, depth);
    if (const auto wrong = ledger_.close(world.content())) {
        report(Violation::Kind::totals, fmt::format("the total of {} is off by {:+} from what was declared",
                                                    stepper.words().print_name(wrong->first), wrong->second));
    }
}

void Inspector::check_refusal(Stepper& stepper) {
    if (stepper.world().hash() != hash_before_) report(Violation::Kind::refusal, "a refused command changed the hash");
    const Events<Event> events = stepper.world().latest_events();
    if (events.begin() != events.end()) report(Violation::Kind::refusal, "a refused command has events");
    if (ledger_before_) ledger_ = std::move(*ledger_before_);
    for (auto& [actor, earlier] : mirrors_before_) mirror(actor) = std::move(earlier);
}

void Inspector::check_actor(Stepper& stepper, ActorId actor, Depth depth) {
    const World& world = stepper.world();
    const auto of_actor = [&](Violation::Kind kind, const std::string& text) {
        report(kind, stepper.words().print(actor) + ": " + text);
    };
    if (const Status sound = world.check_invariants(actor); !sound) {
        return report(Violation::Kind::state, sound.error().message);
    }
    if (depth == Depth::state) return;

    ActorMirror& followed = mirror(actor);
    fresh_.take(world, actor);
    ledger_.observe(followed, fresh_);
    // An actor's belt comes and goes with it, under `spawned` and `removed`.
    if (!followed.kind) followed.belt.resize(fresh_.belt.size());
    for (const Event& event : events_) {
        if (event.actor != actor || followed.follow(event)) continue;
        return of_actor(Violation::Kind::events, "impossible event: " + print_event(world, event));
    }
    if (!fresh_.kind) std::erase(followed.belt, ActorMirror::BeltSlot{});
    if (const std::string_view part = followed.difference(fresh_); !part.empty()) {
        return of_actor(Violation::Kind::events, fmt::format("the events and the state disagree about {}", part));
    }
    followed.kind = fresh_.kind;
    followed.trades = fresh_.trades;
    if (depth == Depth::events) return;
    if (const std::string wrong = followed.wrong_grant(world, actor); !wrong.empty()) {
        of_actor(Violation::Kind::grants, wrong + ": not what its equipment grants");
    }
}

void Inspector::frame_ended(Stepper& stepper) {
    if (violation_) return;
    if (twin_frames_left_ > 0) check_twin(stepper);
    if (std::exchange(frame_is_busy_, false) && ++busy_frames_ % every_ == 0) check_world(stepper);
}

void Inspector::check_twin(Stepper& stepper) {
    --twin_frames_left_;
    const FrameLogs& logs = stepper.world().store().latest_logs();
    const bool same = twin_.run_frame(logs.commands.span()) && twin_.world().hash() == stepper.world().hash() &&
                      as_text(twin_.world().store().latest_logs().events.span()) == as_text(logs.events.span());
    if (!same) report(Violation::Kind::snapshot, "a world loaded from a snapshot goes on differently");
}

void Inspector::check_world(Stepper& stepper) {
    if (violation_) return;
    const World& world = stepper.world();
    if (const Status sound = world.check_invariants(); !sound)
        return report(Violation::Kind::state, sound.error().message);
    events_.clear();
    for (const ActorId actor : world.actors()) check_actor(stepper, actor, Depth::grants);
    if (!ledger_.ground_matches(world))
        report(Violation::Kind::events, "the events and the state disagree about the ground");
    if (world.hash() != world.store().hash_from_scratch()) {
        report(Violation::Kind::hash, "the running hash is not the hash from scratch");
    }
    if (twin_frames_left_ > 0) return;
    if (const Status loaded = twin_.load(world.store().save()); !loaded) {
        report(Violation::Kind::snapshot, "the world's own snapshot does not load: " + loaded.error().message);
    } else if (twin_.world().hash() != world.hash()) {
        report(Violation::Kind::snapshot, "the world's own snapshot loads with another hash");
    }
    twin_frames_left_ = twin_frames;
}

}  // namespace lockstow::scenario
