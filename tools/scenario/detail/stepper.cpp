#include <lockstow/scenario/detail/stepper.hpp>

namespace lockstow::scenario {
namespace {

RulesSettings scripted_settings(const WorldSettings& settings) { return {true, settings.cheats, 0, settings.limits}; }

TransactionSettings settings_of(const LoggedCommand& step) {
    return {step.transaction->label, step.player, step.transaction->actor};
}

}  // namespace

Result<std::unique_ptr<Stepper>> Stepper::open(const StepperSetup& setup) {
    auto stepper = std::make_unique<Stepper>(setup);
    if (!setup.snapshot) return stepper;
    if (const Status loaded = stepper->load(*setup.snapshot, setup.saved_with); !loaded) return loaded.error();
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
    const Outcome outcome = step.transaction ? run_transaction(step) : apply_step(world(), step);
    if (outcome.actor) words_->learn_actors();
    for (Watcher* watcher : watchers_) watcher->after(*this, step, outcome);
    return outcome;
}

Outcome Stepper::run_transaction(const LoggedCommand& step) {
    return world().transact(settings_of(step), [&](Transaction& whole) {
        for (const LoggedCommand& part : step.steps) {
            for (Watcher* watcher : watchers_) watcher->before_part(*this, part);
            const Outcome outcome = apply_step(world(), part);
            for (Watcher* watcher : watchers_) watcher->after_part(*this, part, outcome);
        }
        whole.refuse(step.transaction->refusal);
    });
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

Status Stepper::load(ByteSpan snapshot, std::string_view saved_with) {
    const LoadOptions options{.allow_loss = true, .report = &load_report_, .saved_with = saved_with};
    if (Status loaded = world().load(snapshot, options); !loaded) return loaded;
    words_.emplace(world());
    words_->learn_actors();
    for (Watcher* watcher : watchers_) watcher->began(*this);
    return {};
}

void Stepper::finish() {
    for (Watcher* watcher : watchers_) watcher->ended(*this);
    watchers_.clear();
}

std::span<const LoggedCommand> commands_in(const LoggedCommand& step) {
    return step.command ? std::span(&step, 1) : step.steps;
}

std::span<LoggedCommand> commands_in(LoggedCommand& step) { return step.command ? std::span(&step, 1) : step.steps; }

Outcome apply_step(World& world, const LoggedCommand& step) {
    if (!step.answers.empty()) return world.apply_logged(step);
    if (step.command) return step.player ? world.apply(*step.player, *step.command) : world.apply(*step.command);
    world.advance();
    return {};
}

std::optional<Outcome> preview_step(World& world, const LoggedCommand& step) {
    if (step.transaction) {
        return world.preview_transaction(settings_of(step), [&](Transaction& whole) {
            for (const LoggedCommand& part : step.steps) apply_step(world, part);
            whole.refuse(step.transaction->refusal);
        });
    }
    if (!step.command || !step.answers.empty()) return {};
    return (step.player ? world.preview(*step.player, *step.command) : world.preview(*step.command)).outcome;
}

std::optional<Player> usual_issuer(const World& world, const Command& command) {
    if (authority_of(command) == Authority::game) return std::nullopt;
    const std::optional<ActorView> actor = world.actor(actor_of(command));
    if (!actor || actor->player == nobody) return std::nullopt;
    return actor->player;
}

}  // namespace lockstow::scenario
