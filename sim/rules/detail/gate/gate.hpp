#pragma once

#include <lockstow/sim/rules/detail/gate/change.hpp>

namespace lockstow::rules {

/// The one way into the rules. For each command it checks who is asking, opens a savepoint, runs the rule, undoes the
/// writes if the rule refused, and logs the command with its outcome. Previews and replays take the same path as play,
/// so they cannot disagree with it. `World` is its public face.
class Gate final : public StoreClient, public CommandTrack {
public:
    Gate(const World& world, Store& store, ContentPtr content, const WorldSettings& settings);

    /// Fires the timers that are due, once a frame. `recorded` stands in for the game's predicates.
    void advance(const Answers* recorded = nullptr);
    Outcome apply(std::optional<Player> issuer, const Command& command, const Answers* recorded = nullptr);
    void apply_inputs(const Inputs& inputs);
    Preview preview(std::optional<Player> issuer, const Command& command);
    void rehearse(const std::function<void()>& plan);

    // Transactions, in transaction.cpp.
    using TransactionBody = std::function<void(Transaction&)>;
    Outcome transact(const TransactionSettings& settings, const TransactionBody& body);
    Outcome preview(const TransactionSettings& settings, const TransactionBody& body);
    Outcome replay_transaction(const LoggedCommand& logged);
    /// The first refusal in the open transaction, if any.
    [[nodiscard]] Refusal transaction_refusal() const;
    void refuse_transaction(Refusal reason);

    /// The hash of the rules' tables without the game's, as of the store's latest hashing.
    [[nodiscard]] Hash sum() const;

    State state;
    Change change{state};
    std::size_t latest_events = 0;  ///< offset into the frame's events

private:
    /// A scope whose commands and timers are all undone when it ends.
    class Rehearsal {
    public:
        explicit Rehearsal(Gate& gate);
        ~Rehearsal();
        Rehearsal(const Rehearsal&) = delete;
        Rehearsal& operator=(const Rehearsal&) = delete;

    private:
        Gate& gate_;
        Savepoint savepoint_;
        std::size_t latest_events_;
        bool explaining_;
        bool timers_fired_;
    };

    class OpenTransaction;
    /// A transaction inside another is part of it.
    Outcome transact_inside(const TransactionSettings& settings, const TransactionBody& body);
    /// `pass` inside a transaction.
    Outcome pass_step(std::optional<Player> issuer, const Command& command, const Answers* recorded);

    Status adapt(const LoadOptions& options, bool& changed) override;
    Status validate() override { return check_invariants(state); }
    void rebuild_indexes() override;
    void frame_ending() override { fire_due_timers(nullptr); }
    std::optional<Hash> frame_hash() override;
    [[nodiscard]] std::string command_text(ByteSpan commands) const override;

    void fire_due_timers(const Answers* recorded) {
        if (state.due.size() != 0 && !state.due.of(state.store.frame()).empty()) fire_timers(recorded);
    }
    void fire_timers(const Answers* recorded);
    /// Fires those of the actor's timers that are due.
    void fire_timers_of(ActorId actor);
    void apply_lists(const Inputs& inputs);
    void begin_questions(const Answers* recorded);
    Outcome execute(std::optional<Player> issuer, const Command& command);
    /// Runs a command in a frame that has begun, and logs all but the command itself, which must follow.
    Outcome pass(std::optional<Player> issuer, const Command& command, const Answers* recorded);
    /// Has an actor's rows fetched, while the command or timer before its own runs.
    void prefetch(ActorId actor) const;

    const World& world_;
    std::vector<ActorId> due_actors_;
    CommandReader reader_;
    /// While a transaction is open, where its commands start in the frame's outcomes.
    std::optional<std::size_t> first_step_;
    ByteWriter refused_entry_;  ///< holds a refused transaction's log entry while the rest is undone
    bool timers_fired_ = false;
    /// When the last use ends that was running at the latest load. A patch may have made its item's use instant.
    Frame loaded_uses_end_;
};

}  // namespace lockstow::rules
