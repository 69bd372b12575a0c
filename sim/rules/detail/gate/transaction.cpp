#include <lockstow/sim/rules/detail/gate/gate.hpp>

// While a transaction is open, its commands go into the frame's logs like any others, and those logs are all that it
// remembers. So a rehearsal or a savepoint inside the body takes back a command together with its refusal. When the
// transaction closes, the outcomes of its commands give way to a single one.

namespace lockstow {

Outcome Transaction::apply(const Command& command) {
    return gate_.apply(authority_of(command) == Authority::player ? player_ : std::nullopt, command);
}

void Transaction::refuse(Refusal reason) { gate_.refuse_transaction(reason); }

bool Transaction::refused() const { return gate_.transaction_refusal() != Refusal::none; }

namespace rules {

namespace {

/// Rule G1.
Refusal check_ownership(const State& state, const TransactionSettings& settings) {
    if (settings.player && settings.player->value >= state.settings->players) return Refusal::no_such_player;
    if (!settings.actor) return Refusal::none;
    const ActorRow* const actor = state.actors.find(settings.actor);
    if (actor == nullptr) return Refusal::no_such_actor;
    return settings.player && actor->player != *settings.player ? Refusal::not_owner : Refusal::none;
}

std::string_view label_of(const TransactionSettings& settings) {
    return settings.label.empty() ? "transaction" : settings.label;
}

}  // namespace

/// Keeps the outermost transaction open. If the body throws, all of it is taken back.
class Gate::OpenTransaction {
public:
    OpenTransaction(Gate& gate, std::string_view label) : gate_(gate), savepoint_(gate.state.store, label) {
        gate.first_step_ = gate.state.store.logs().outcomes.size();
    }
    ~OpenTransaction() {
        if (!kept_) savepoint_.undo();
        gate_.first_step_.reset();
    }
    OpenTransaction(const OpenTransaction&) = delete;
    OpenTransaction& operator=(const OpenTransaction&) = delete;

    void keep() { kept_ = true; }

private:
    Gate& gate_;
    Savepoint savepoint_;
    bool kept_ = false;
};

Refusal Gate::transaction_refusal() const {
    const ByteSpan outcomes = state.store.logs().outcomes.span().subspan(*first_step_);
    return outcomes.empty() ? Refusal::none : outcome_from_byte(outcomes.back())->refusal;
}

void Gate::refuse_transaction(Refusal reason) {
    if (reason == Refusal::none) return;
    const Refusal earlier = transaction_refusal();
    FrameLogs& logs = state.store.logs();
    logs.outcomes.raw(outcome_byte(earlier != Refusal::none ? earlier : reason));
    write_transaction_refusal(logs.commands, reason);
}

Outcome Gate::transact_inside(const TransactionSettings& settings, const TransactionBody& body) {
    const Savepoint cause(state.store, label_of(settings));
    const Refusal refusal = check_ownership(state, settings);
    Transaction transaction(*this, settings.player);
    refusal == Refusal::none ? body(transaction) : transaction.refuse(refusal);
    return transaction_refusal();
}

Outcome Gate::transact(const TransactionSettings& settings, const TransactionBody& body) {
    if (first_step_) return transact_inside(settings, body);
    state.store.begin_frame();
    fire_due_timers(nullptr);
    if (change.explaining) change.explanations.clear();
    FrameLogs& logs = state.store.logs();
    const std::size_t first_event = logs.events.size();
    const std::size_t first_byte = logs.commands.size();
    const ActorId last_actor{state.counters->actors};

    Outcome outcome = check_ownership(state, settings);
    refused_entry_.clear();
    {
        OpenTransaction open(*this, label_of(settings));
        write_transaction_head(logs.commands, settings.player, label_of(settings), settings.actor);
        if (outcome) {
            Transaction transaction(*this, settings.player);
            body(transaction);
            outcome = transaction_refusal();
        }
        write_transaction_end(logs.commands);
        logs.outcomes.truncate(*first_step_);
        outcome ? open.keep() : refused_entry_.bytes(logs.commands.span().subspan(first_byte));
    }
    logs.commands.bytes(refused_entry_.span());
    logs.outcomes.raw(outcome_byte(outcome));
    latest_events = first_event;
    if (state.counters->actors != last_actor.value) outcome.actor = {state.counters->actors};
    return outcome;
}

Outcome Gate::replay_transaction(const LoggedCommand& logged) {
    return transact({logged.transaction->label, logged.player, logged.transaction->actor}, [&](Transaction& whole) {
        for (const LoggedCommand& step : logged.steps) apply(step.player, *step.command, &step.answers);
        whole.refuse(logged.transaction->refusal);
    });
}

Outcome Gate::preview(const TransactionSettings& settings, const TransactionBody& body) {
    const Rehearsal rehearsal(*this);
    return transact(settings, body);
}

}  // namespace rules
}  // namespace lockstow
