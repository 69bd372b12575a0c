#include <lockstow/scenario/detail/stepper.hpp>

namespace lockstow::scenario {
namespace {

RulesSettings scripted_settings(const WorldSettings& settings) { return {true, settings.cheats, 0, settings.limits}; }

}  // namespace

Result<std::unique_ptr<Stepper>> Stepper::open(const StepperSetup& setup) {
    auto stepper = std::make_unique<Stepper>(setup);
    if (!setup.snapshot) return stepper;
    if (const Status loaded = stepper->load(*setup.snapshot); !loaded) return loaded.error();
    return stepper;
}

Stepper::Stepper(const StepperSetup& setup)
    : content_(setup.content),
      game_(content_, MatchSetup{setup.settings.players, setup.settings.seed}, scripted_settings(setup.settings)),
      words_(game_.world()) {
    game_.store().start_as_made();
}

MatchSetup Stepper::match_setup() const {
    const WorldSettings settings = game_.world().settings();
    return {settings.players, settings.seed, content_->to_toml(), scripted_settings(settings).to_bytes()};
}

void Stepper::watch(Watcher& watcher) {
    watchers_.push_back(&watcher);
    watcher.began(*this);
}

void Stepper::begin_frame() {
    if (!in_frame_) run(LoggedCommand{});
}

Outcome Stepper::run(const LoggedCommand& step) {
    if (!step.is_timers()) begin_frame();
    if (!in_frame_) game_.store().begin_frame();
    in_frame_ = true;
    for (Watcher* watcher : watchers_) watcher->before(*this, step);
    const Outcome outcome = apply(step);
    if (outcome.actor) words_->learn_actors();
    for (Watcher* watcher : watchers_) watcher->after(*this, step, outcome);
    return outcome;
}

Outcome Stepper::apply(const LoggedCommand& step) {
    // A step without answers asks the world's predicates, which a scenario may have set.
    if (!step.answers.empty() || step.transaction) return world().apply_logged(step);
    if (step.command) return step.player ? world().apply(*step.player, *step.command) : world().apply(*step.command);
    world().advance();
    return {};
}

Hash Stepper::end_frame() {
    begin_frame();
    in_frame_ = false;
    const Hash hash = world().end_frame();
    for (Watcher* watcher : watchers_) watcher->frame_ended(*this);
    return hash;
}

Status Stepper::run_frame(ByteSpan commands) {
    LoggedCommand step;
    for (ByteReader in(commands); !in.done();) {
        if (!read_logged(in, step))
            return Error{"a command is damaged, or is from a newer version", ErrorCode::damaged};
        run(step);
    }
    end_frame();
    return {};
}

Status Stepper::load(ByteSpan snapshot) {
    if (Status loaded = world().load(snapshot, {.allow_loss = true}); !loaded) return loaded;
    words_.emplace(world());
    words_->learn_actors();
    for (Watcher* watcher : watchers_) watcher->began(*this);
    return {};
}

void Stepper::finish() {
    for (Watcher* watcher : watchers_) watcher->ended(*this);
    watchers_.clear();
}

std::optional<Player> usual_issuer(const World& world, const Command& command) {
    if (authority_of(command) == Authority::game) return std::nullopt;
    const std::optional<ActorView> actor = world.actor(actor_of(command));
    if (!actor || actor->player == nobody) return std::nullopt;
    return actor->player;
}

}  // namespace lockstow::scenario
