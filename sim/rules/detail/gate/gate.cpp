#include <lockstow/sim/rules/detail/belt/belt.hpp>
#include <lockstow/sim/rules/detail/equipment/equipment.hpp>
#include <lockstow/sim/rules/detail/equipment/stats.hpp>
#include <lockstow/sim/rules/detail/gate/gate.hpp>
#include <lockstow/sim/rules/detail/inventory/access.hpp>
#include <lockstow/sim/rules/detail/inventory/inventory.hpp>
#include <lockstow/sim/rules/detail/loot/loot.hpp>
#include <lockstow/sim/rules/detail/patches/patching.hpp>
#include <lockstow/sim/rules/detail/state/actor_names.hpp>
#include <lockstow/sim/rules/detail/state/actors.hpp>
#include <lockstow/sim/rules/detail/state/container_names.hpp>
#include <lockstow/sim/rules/detail/trade/trade.hpp>
#include <lockstow/sim/rules/text/command_text.hpp>

namespace lockstow::rules {

namespace {

/// A world of up to so many actors stays in the processor's cache, so fetching ahead would only cost time.
constexpr std::size_t actors_in_cache = 256;

/// Rule G1. `editor` is the command's actor, if it has one.
LOCKSTOW_INLINE Refusal check_issuer(const Change& change, const ActorEditor* editor, Authority authority) {
    if (!change.issuer) return Refusal::none;
    const SettingsRow& settings = *change.state.settings;
    if (change.issuer->value >= settings.players) return Refusal::no_such_player;
    if (editor != nullptr && editor->row().player != *change.issuer) return Refusal::not_owner;
    return authority == Authority::game && settings.cheats == 0 ? Refusal::not_authority : Refusal::none;
}

struct IssuerCheck {
    ActorEditor* editor;
    Refusal refusal;
};

LOCKSTOW_NOINLINE LOCKSTOW_FLATTEN IssuerCheck admit(Change& change, ActorId actor, Authority authority) {
    ActorEditor* const editor = change.first_editor(actor);
    change.by_player = change.issuer && authority == Authority::player;
    return {editor, check_issuer(change, editor, authority)};
}

template <class Typed>
Outcome check_and_run(Change& change, const Typed& command) {
    ActorId actor;
    if constexpr (requires { command.actor; }) actor = command.actor;
    const auto [editor, refusal] = admit(change, actor, Typed::authority);
    if (refusal != Refusal::none) return refusal;
    if constexpr (requires(ActorEditor & its) { run(its, command); }) {
        return editor != nullptr ? run(*editor, command) : Refusal::no_such_actor;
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
    state.made_with.insert(0, {state.content->hash()});
    name_settings(state);
    store.add_client(*this);
    store.add_track(*this);
}

LOCKSTOW_INLINE void Gate::prefetch(ActorId actor) const {
    constexpr std::size_t usual_stacks = 21;
    // Asking for memory that is not there is slow: the processor searches its page tables every time.
    if (state.actors.find(actor) == nullptr) return;
    state.actors.prefetch(actor);
    state.stacks.prefetch_children<usual_stacks>(actor);
}

LOCKSTOW_INLINE void Gate::begin_questions(const Answers* recorded) {
    change.recorded = recorded;
    change.questions = change.permissions = 0;
    change.answers.overruled.clear();
    change.answers.search_radius.reset();
}

void Gate::fire_timers_of(ActorId actor) {
    const ActorRow* const row = state.actors.find(actor);
    const Frame now = state.store.frame();
    if (row == nullptr || now == Frame{}) return;
    const auto fire = [&](std::string_view label, Refusal (*ends)(ActorEditor&)) {
        Savepoint cause(state.store, label);
        change.begin();
        change.issuer.reset();
        timers_fired_ = true;
        const bool done = ends(*change.first_editor(actor)) == Refusal::none && change.finish() == Refusal::none;
        if (!done) cause.undo();
        return done;
    };
    // Only a use can fail, when what it leaves would pass a limit.
    if (row->step_ends == now && !fire("end of a reach step", step_ends))
        LOCKSTOW_ASSERT(fire("end of a reach step", step_fails));
    if (row->busy_until == now) LOCKSTOW_ASSERT(fire("end of a move", move_ends));
}

void Gate::fire_timers(const Answers* recorded) {
    const Frame now = state.store.frame();
    due_actors_.clear();
    for (const auto& entry : state.due.of(now)) {
        due_actors_.push_back(entry->actor);
        state.stacks.prefetch(entry->actor);
    }
    std::sort(due_actors_.begin(), due_actors_.end());  // Ties are the same actor.
    prefetch(due_actors_.front());
    state.due.erase_all(now);

    begin_questions(recorded);
    for (const ActorId& actor : due_actors_) {
        if (&actor != &due_actors_.back()) prefetch(*(&actor + 1));
        fire_timers_of(actor);
    }
    if (!change.answers.empty()) write_logged_head(state.store.logs().commands, {}, change.answers, true);
}

void Gate::advance(const Answers* recorded) {
    state.store.begin_frame();
    latest_events = state.store.logs().events.size();
    change.explanations.clear();
    fire_due_timers(recorded);
}

LOCKSTOW_INLINE Outcome Gate::execute(std::optional<Player> issuer, const Command& command) {
    change.begin();
    change.issuer = issuer;
    Outcome outcome = std::visit([&](const auto& typed) { return check_and_run(change, typed); }, command);
    const Refusal refusal = outcome ? change.finish() : outcome.refusal;
    if (refusal != Refusal::none) outcome = refusal;
    return outcome;
}

LOCKSTOW_NOINLINE Outcome Gate::pass_step(std::optional<Player> issuer, const Command& command,
                                          const Answers* recorded) {
    FrameLogs& logs = state.store.logs();
    latest_events = logs.events.size();
    begin_questions(recorded);

    Savepoint savepoint(state.store);
    Outcome outcome = transaction_refusal();
    if (outcome) outcome = execute(issuer, command);
    if (!outcome) savepoint.undo();
    logs.outcomes.raw(outcome_byte(outcome));
    write_logged_head(logs.commands, issuer, change.answers, false);
    return outcome;
}

LOCKSTOW_INLINE Outcome Gate::pass(std::optional<Player> issuer, const Command& command, const Answers* recorded) {
    if (first_step_) [[unlikely]] {
        return pass_step(issuer, command, recorded);
    }
    FrameLogs& logs = state.store.logs();
    latest_events = logs.events.size();
    if (change.explaining) change.explanations.clear();
    begin_questions(recorded);

    Savepoint savepoint(state.store, *this);
    const Outcome outcome = execute(issuer, command);
    if (!outcome) savepoint.undo();
    logs.outcomes.raw(outcome_byte(outcome));
    write_logged_head(logs.commands, issuer, change.answers, false);
    return outcome;
}

Outcome Gate::apply(std::optional<Player> issuer, const Command& command, const Answers* recorded) {
    state.store.begin_frame();
    fire_due_timers(nullptr);
    const Outcome outcome = pass(issuer, command, recorded);
    write_command(state.store.logs().commands, command);
    return outcome;
}

void Gate::apply_inputs(const Inputs& inputs) {
    advance();
    const auto seats = inputs.seats();
    if (std::any_of(seats.begin(), seats.end(), [](const Input& input) { return !input.bytes.empty(); }))
        apply_lists(inputs);
}

LOCKSTOW_NOINLINE void Gate::apply_lists(const Inputs& inputs) {
    const std::uint32_t players = inputs.players();
    std::uint32_t seat = state.store.frame().value % players;
    const auto bytes_of_seat = [&] { return inputs.seats()[seat].present ? inputs.seats()[seat].bytes : ByteSpan(); };
    for (std::uint32_t turn = 0; turn < players; ++turn) {
        const Player player{static_cast<std::uint8_t>(seat)};
        ByteReader in(bytes_of_seat());
        seat = seat + 1 == players ? 0 : seat + 1;
        for (ByteSpan rest = in.rest(); !rest.empty(); rest = in.rest()) {
            const Command* const command = reader_.read(in);
            if (command == nullptr) break;
            if (state.actors.size() > actors_in_cache)
                prefetch(CommandReader::guess_actor(in.rest().empty() ? bytes_of_seat() : in.rest()));
            pass(player, *command, nullptr);
            state.store.logs().commands.short_prefix(rest, rest.size() - in.rest().size());
        }
    }
}

Gate::Rehearsal::Rehearsal(Gate& gate)
    : gate_(gate),
      savepoint_(gate.state.store),
      latest_events_(gate.latest_events),
      explaining_(std::exchange(gate.change.explaining, false)),
      timers_fired_(gate.timers_fired_) {}

Gate::Rehearsal::~Rehearsal() {
    savepoint_.undo();
    gate_.latest_events = latest_events_;
    gate_.change.explaining = explaining_;
    gate_.timers_fired_ = timers_fired_;
}

Preview Gate::preview(std::optional<Player> issuer, const Command& command) {
    Preview result;
    const Rehearsal rehearsal(*this);
    // A timer changes only its own actor, unless a use leaves something: that takes an id, and may fall to the ground.
    if (state.catalogue.uses.timed_leavings || state.store.frame() <= loaded_uses_end_) fire_due_timers(nullptr);
    begin_questions(nullptr);
    for (const ActorId actor : actors_of(command)) fire_timers_of(actor);
    change.preview = &result;
    result.outcome = execute(issuer, command);
    change.preview = nullptr;
    if (!result.outcome) result.reach_size = 0;
    return result;
}

void Gate::rehearse(const std::function<void()>& plan) {
    const Rehearsal rehearsal(*this);
    fire_due_timers(nullptr);
    plan();
}

Hash Gate::sum() const {
    Hash total = 0;
    state.for_each_hashed_table([&](const auto& table, std::uint64_t /*most_rows*/) { total += table.sum(); });
    return total;
}

std::optional<Hash> Gate::frame_hash() {
    const bool written = std::exchange(timers_fired_, false) || state.store.logs().outcomes.size() != 0;
    if (!written) return std::nullopt;
    return sum();
}

Status Gate::adapt(const LoadOptions& options, bool& changed) {
    const ContentRow* const made_with = state.made_with.find(0);
    if (made_with != nullptr && made_with->hash == state.content->hash()) return {};
    changed = true;
    return patch_world(state, options);
}

void Gate::rebuild_indexes() {
    loaded_uses_end_ = {};
    state.actors.for_each([&](ActorId actor, const ActorRow& row) {
        if (is_use(row.reach)) loaded_uses_end_ = std::max(loaded_uses_end_, row.step_ends);
        if (row.step_ends != Frame{}) state.schedule(actor, row.step_ends);
        if (row.busy_until != Frame{}) state.schedule(actor, row.busy_until);
    });
    index_ground_and_spawners(state);
    index_names(state);
    index_openings(state);
    latest_events = 0;
}

std::string Gate::command_text(ByteSpan commands) const {
    ByteReader in(commands);
    LoggedCommand logged;
    LOCKSTOW_ASSERT(read_logged(in, logged) && logged.command);
    return text::print_command(text::Vocabulary(world_, text::Vocabulary::ActorNames::as_given), *logged.command);
}

}  // namespace lockstow::rules
