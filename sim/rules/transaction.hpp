#pragma once

#include <lockstow/sim/rules/commands.hpp>
#include <lockstow/sim/rules/outcome.hpp>

namespace lockstow {

namespace rules {
class Gate;
}

/// What a transaction is called, and whom it is for. See `World::transact`.
struct TransactionSettings {
    /// Names it in a trace, and is the cause of all that it writes. It need only last for the call.
    std::string_view label;
    /// The player who asked for it, if one did.
    std::optional<Player> player;
    /// The actor that it is for, if any. It must exist (`no_such_actor`) and be that player's (`not_owner`).
    ActorId actor;
};

/// The transaction that is running, as its body sees it. It lasts until the body returns.
class Transaction {
public:
    Transaction(const Transaction&) = delete;
    Transaction& operator=(const Transaction&) = delete;

    /// Runs a command as part of the transaction. If that is for a player, a player's command runs as theirs and obeys
    /// all that it would alone; an authority command, such as `Give`, runs as the game's. A refusal refuses the whole
    /// transaction, and later commands then do nothing and give that same refusal.
    Outcome apply(const Command& command);
    /// Refuses the transaction for a reason of the game's own. An earlier refusal stands.
    void refuse(Refusal reason = Refusal::vetoed);
    /// Whether anything in it has been refused so far.
    [[nodiscard]] bool refused() const;

private:
    friend class rules::Gate;
    Transaction(rules::Gate& gate, std::optional<Player> player) : gate_(gate), player_(player) {}

    rules::Gate& gate_;
    std::optional<Player> player_;
};

}  // namespace lockstow
