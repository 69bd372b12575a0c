#include <lockstow/sim/rules/actors.hpp>
#include <lockstow/sim/rules/belt/belt.hpp>
#include <lockstow/sim/rules/equipment/equipment.hpp>
#include <lockstow/sim/rules/gate.hpp>
#include <lockstow/sim/rules/inventory/inventory.hpp>
#include <lockstow/sim/rules/text/command_text.hpp>

namespace lockstow::rules {

namespace {

/// Rule G1, and then the command's own rule.
template <class Typed>
Outcome check_and_run(Change& change, const Typed& command) {
    const std::optional<Player> issuer = change.issuer;
    if (issuer && issuer->value >= change.state.settings->players) return Refusal::no_such_player;
    Holder* holder = nullptr;
    if constexpr (requires { command.actor; }) holder = change.holder(command.actor);
    if (issuer && holder != nullptr && holder->row().player != *issuer) return Refusal::not_owner;
    if (issuer && Typed::authority == Authority::game && change.state.settings->cheats == 0)
        return Refusal::not_authority;
    if constexpr (requires { run(*holder, command); }) {
        return holder != nullptr ? run(*holder, command) : Refusal::no_such_actor;
    } else {
        return run(change, command);
    }
}

}  // namespace

Gate::Gate(const World& world, Store& store, ContentPtr content, const WorldSettings& settings)
    : state(store, std::move(content)), world_(world) {
    LOCKSTOW_ASSERT(settings.players >= 1 && settings.players <= max_players);
    state.settings.edit() = {settings.seed, settings.limits, settings.players,
                             static_cast<std::uint16_t>(settings.cheats)};
    state.counters.edit().random = Random::stream(settings.seed, "traits");
    store.add_client(*this);
}

void Gate::begin_questions(const Answers* recorded) {
    change.recorded = recorded;
    change.questions = 0;
    change.answers.overruled.clear();
    change.answers.search_radius.reset();
}

void Gate::fire_timers(const Answers* recorded) {
    const Frame now = state.store.frame();
    due_actors_.clear();
    for (const auto& entry : state.due.of(now)) {
        due_actors_.push_back(entry->actor);
        state.actors.prefetch(entry->actor);
        state.stacks.prefetch(entry->actor);
    }
    for (const ActorId actor : due_actors_) state.stacks.prefetch_children(actor);
    std::sort(due_actors_.begin(), due_actors_.end());  // Ties are the same actor.
    state.due.erase_all(now);

    begin_questions(recorded);
    change.issuer.reset();
    const auto fire = [&](ActorId actor, std::string_view label, void (*ends)(Holder&)) {
        const Savepoint cause(state.store, label);
        change.begin();
        ends(*change.holder(actor));
        LOCKSTOW_ASSERT(change.finish() == Refusal::none);
        timers_fired_ = true;
    };
    for (const ActorId actor : due_actors_) {
        const ActorRow* const row = state.actors.find(actor);
        if (row != nullptr && row->step_ends == now) fire(actor, "end of a reach step", step_ends);
        if (row != nullptr && row->busy_until == now) fire(actor, "end of a move", move_ends);
    }
    if (!change.answers.empty()) write_logged_head(state.store.logs().commands, {}, change.answers, true);
}

void Gate::advance(const Answers* recorded) {
    state.store.begin_frame();
    latest_events = state.store.logs().events.size();
    change.explanations.clear();
    fire_due_timers(recorded);
}

Outcome Gate::execute(std::optional<Player> issuer, const Command& command) {
    change.begin();
    change.issuer = issuer;
    const Outcome outcome = std::visit([&](const auto& typed) { return check_and_run(change, typed); }, command);
    if (!outcome) return outcome.refusal;
    const Refusal refusal = change.finish();
    return refusal == Refusal::none ? outcome : refusal;
}

Outcome Gate::apply(std::optional<Player> issuer, const Command& command, const Answers* recorded, ByteSpan wire) {
    state.store.begin_frame();
    fire_due_timers(nullptr);
    FrameLogs& logs = state.store.logs();
    latest_events = logs.events.size();
    if (change.explaining) change.explanations.clear();
    begin_questions(recorded);

    Savepoint savepoint(state.store, *this);
    const Outcome outcome = execute(issuer, command);
    if (!outcome) savepoint.undo();
    write_logged_head(logs.commands, issuer, change.answers, false);
    wire.empty() ? write_command(logs.commands, command) : logs.commands.bytes(wire);
    logs.outcomes.raw(outcome_byte(outcome));
    return outcome;
}

void Gate::apply_inputs(const Inputs& inputs) {
    advance();
    std::size_t read = 0;
    std::size_t applied = 0;
    const auto apply_next = [&] {
        if (const std::size_t ahead = applied + pending_.size() / 2; ahead < read) {
            state.stacks.prefetch_children(pending_[ahead % pending_.size()].actor);
        }
        const Pending& next = pending_[applied++ % pending_.size()];
        apply(next.player, next.command, nullptr, next.wire);
    };
    const std::uint32_t players = inputs.players();
    std::uint32_t seat = players != 0 ? state.store.frame().value % players : 0;
    for (std::uint32_t turn = 0; turn < players; ++turn, seat = seat + 1 == players ? 0 : seat + 1) {
        const Player player{static_cast<std::uint8_t>(seat)};
        if (!inputs[player].present) continue;
        for (ByteReader in(inputs[player].bytes); !in.rest().empty();) {
            if (read - applied == pending_.size()) apply_next();
            Pending& pending = pending_[read % pending_.size()];
            const ByteSpan rest = in.rest();
            if (!read_command(in, pending.command)) break;
            pending.player = player;
            pending.actor = actor_of(pending.command);
            pending.wire = rest.first(rest.size() - in.rest().size());
            state.actors.prefetch(pending.actor);
            state.stacks.prefetch(pending.actor);
            ++read;
        }
    }
    while (applied < read) apply_next();
}

Gate::Rehearsal::Rehearsal(Gate& gate)
    : gate_(gate),
      savepoint_(gate.state.store),
      latest_events_(gate.latest_events),
      explaining_(std::exchange(gate.change.explaining, false)),
      timers_fired_(gate.timers_fired_) {
    gate.fire_due_timers(nullptr);
}

Gate::Rehearsal::~Rehearsal() {
    savepoint_.undo();
    gate_.latest_events = latest_events_;
    gate_.change.explaining = explaining_;
    gate_.timers_fired_ = timers_fired_;
}

Preview Gate::preview(std::optional<Player> issuer, const Command& command) {
    Preview result;
    const Rehearsal rehearsal(*this);
    begin_questions(nullptr);
    change.preview = &result;
    result.outcome = execute(issuer, command);
    change.preview = nullptr;
    if (!result.outcome) result.reach_size = 0;
    return result;
}

Hash Gate::sum() const {
    return state.settings.sum() + state.counters.sum() + state.actors.sum() + state.stacks.sum() + state.traits.sum() +
           state.tags.sum() + state.active_slots.sum() + state.controllers.sum() + state.ground.sum() +
           state.spawners.sum();
}

void Gate::frame_hashed(Hash hash) {
    FrameLogs& logs = state.store.logs();
    if ((std::exchange(timers_fired_, false) || logs.outcomes.size() != 0) && sum() != hash) logs.rules_hash = sum();
}

void Gate::rebuild_indexes() {
    state.actors.for_each([&](ActorId actor, const ActorRow& row) {
        if (row.step_ends != Frame{}) state.schedule(actor, row.step_ends);
        if (row.busy_until != Frame{}) state.schedule(actor, row.busy_until);
    });
    index_ground_and_spawners(state);
    latest_events = 0;
}

std::string Gate::cause_text(ByteSpan commands) const {
    ByteReader in(commands);
    LoggedCommand logged;
    LOCKSTOW_ASSERT(read_logged(in, logged) && logged.command);
    return text::print_command(text::Vocabulary(world_, text::Vocabulary::ActorNames::as_given), *logged.command);
}

}  // namespace lockstow::rules
